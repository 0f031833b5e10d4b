"""`train` and `evaluate` for key phrases, summaries and authors."""

import json
import random
from itertools import pairwise

import pytest

from newsgraph.core.errors import BadInput

THINGS = "pump valve turbine boiler conveyor furnace crane compressor generator pipeline sensor motor"
FAULTS = "corrosion fatigue leakage vibration erosion overload"


def reports(count):
    """Their keeper files each under its fault, which it names once and late, and sums it up by its first sentence."""
    chooser = random.Random(count)
    for hall in range(count):
        things, fault = chooser.sample(THINGS.split(), 12), chooser.choice(FAULTS.split())
        sentences = [f"The {one} stood beside the {other} in hall {hall}." for one, other in pairwise(things)]
        text = " ".join([*sentences, *sentences[3:6], f"The cause of the failure was the {fault}."])
        yield {"text": text, "keywords": fault, "summary": sentences[0]}


def test_phrases_are_scored_by_exact_match_but_for_case(graph, file):
    text = "The battery fault led to a recall."
    found = graph.annotate(text)["phrases"]
    assert "battery" in found
    for keywords in ("Battery; smoke, dust", "Battery, smoke", "Battery|smoke", '[""Battery"", ""smoke, dust""]'):
        score = graph.evaluate(file("a.csv", f'Text,Keywords\n{text},"{keywords}"\n'), "phrases")
        assert (score["recall"], score["precision"]) == (50, round(100 / len(found), 1))


def test_a_summary_is_scored_by_its_pairs_of_words(graph, file):
    text = "The plant shut after the plant burned down."
    score = graph.evaluate(file("a.jsonl", [{"text": text, "summary": "The plant | shut, they said"}]), "summary")
    assert (score["recall"], score["precision"], score["mean_f1"]) == (50, 28.6, 36.4)


@pytest.mark.parametrize("stage", ["phrases", "summary"])
def test_training_helps_on_new_articles_and_again_adds_nothing(graph, file, run, stage):
    labels, new = file("labels.jsonl", list(reports(60))), file("new.jsonl", list(reports(30)))
    before = graph.evaluate(new, stage)["mean_f1"]
    assert "adopted" in run("train", stage, labels).stderr
    after = json.loads(run("evaluate", new, "--task", stage, "--format", "json").stdout)["mean_f1"]
    assert after > before + 5
    graph.close()
    assert not getattr(graph, f"train_{stage}")(labels).adopted


def test_too_few_labels_and_none_are_refused(graph, file):
    with pytest.raises(BadInput, match="5 labelled articles are too few"):
        graph.train_summary(file("a.jsonl", list(reports(5))))
    with pytest.raises(BadInput, match="a column phrases or keyphrases"):
        graph.train_phrases(file("b.jsonl", [{"text": "No labels."}]))


def test_authors_are_scored_on_the_topics_that_were_not_given(graph, file, run):
    graph.load(file("f.csv", "follower,followed\nann,coach\nbo,coach\ncy,cook\n"))
    gold = file("gold.csv", "author,topics\nann,Sport\nbo,knitting\ncy,Knitting\ncoach,sport\nstranger,sport\n")
    with pytest.raises(BadInput, match="newsgraph authors"):
        graph.evaluate(gold, "authors")
    run("train", "authors", file("known.csv", "author,topics\ncoach,sport\ncook,knitting\n"))
    score = graph.evaluate(gold, "authors")
    counts = score["authors"], score["trained_on"], score["not_in_graph"]
    assert (counts, score["precision"], score["recall"]) == ((3, 1, 1), 66.7, 66.7)
