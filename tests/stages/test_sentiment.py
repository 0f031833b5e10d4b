import json
from random import Random

import numpy as np
import pytest

from newsgraph.core.errors import BadInput
from newsgraph.training.sentiment import fit


def towards(graph, text):
    return {mention["text"]: mention["sentiment"] for mention in graph.annotate(text)["mentions"]}


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ("{} beats {}.", "positive", "negative"),
        ("{} was easily outsold by {} over the holidays.", "negative", "positive"),
        ("{} had a superb year, but {} keeps losing money.", "positive", "negative"),
        ("{} is not a trustworthy partner, according to {}.", "negative", "neutral"),
        ('"{} has behaved disgracefully," a lawyer for {} said.', "negative", "neutral"),
        ("{} will present its plans to {} on Thursday.", "neutral", "neutral"),
    ],
)
def test_swapping_two_names_swaps_the_result(sample, text, first, second):
    for one, other in (("Apple", "Microsoft"), ("Microsoft", "Apple"), ("Zyntrel Corp", "Google")):
        assert towards(sample, text.format(one, other)) == {one: first, other: second}


@pytest.mark.parametrize("effort", ["fast", "normal"])
@pytest.mark.parametrize(
    ("text", "sentiments"),
    [
        ("European losses hit Nokia's profits", {"Nokia": "negative"}),
        ("$AAPL -5% premarket", {"$AAPL": "negative"}),
        ("$AAPL +5% premarket", {"$AAPL": "positive"}),
        ("Google shares jump while Nokia slumps", {"Google": "positive", "Nokia": "negative"}),
    ],
)
def test_financial_language(sample, text, sentiments, effort):
    mentions = sample.annotate(text, effort=effort)["mentions"]
    assert {each["text"]: each["sentiment"] for each in mentions if each["text"] in sentiments} == sentiments


def test_the_extractor_knows_that_less_of_a_bad_thing_is_good(sample):
    assert towards(sample, "Nokia narrows its loss as costs fall") == {"Nokia": "positive"}


def test_a_tone_stands_beside_each_sentiment_and_agrees_with_it(sample):
    record = sample.annotate("Apple had a superb year, but Microsoft keeps losing money. Google meets on Monday.")
    for each in (record, *record["mentions"], *record["entities"]):
        sign = (each["tone"] >= 0.35) - (each["tone"] <= -0.35)
        assert each["sentiment"] == ["neutral", "positive", "negative"][sign]
    apple, microsoft, google = (each["tone"] for each in record["entities"])
    assert 1 >= apple > 0.6 > abs(google) and -1 <= microsoft < -0.6


def test_boilerplate_has_no_part_in_an_articles_tone(sample):
    story = "The committee will meet Microsoft on Tuesday to discuss the agenda for the coming year."
    record = sample.annotate(f"{story}\n\nLove our stories? Follow us on Twitter and sign up for our great newsletter!")
    assert record["tone"] == sample.annotate(story)["tone"]


def test_a_pronoun_counts_for_its_entity(sample):
    record = sample.annotate("Microsoft held a meeting in Seattle. The company was fined for cheating its customers.")
    assert record["mentions"][0]["sentiment"] == "neutral"
    assert (record["entities"][0]["name"], record["entities"][0]["sentiment"]) == ("Microsoft", "negative")


def test_one_harsh_sentence_among_many_decides_nothing(sample):
    record = sample.annotate("Microsoft will publish the figures on Monday. " * 20 + "Microsoft lied to its customers.")
    assert record["mentions"][-1]["sentiment"] == "negative"
    assert record["entities"][0]["sentiment"] == record["sentiment"] == "neutral"


@pytest.mark.parametrize(
    ("text", "whole"),
    [
        ("What a wonderful day. Everyone loved the show.", "positive"),
        ("The launch was a disaster. Customers are furious.", "negative"),
        ("The committee meets on Tuesday. The agenda is online.", "neutral"),
    ],
)
def test_the_whole_article(sample, text, whole):
    assert sample.annotate(text)["sentiment"] == whole


def test_another_language_has_null(sample):
    record = sample.annotate("Microsoft hat seine Kunden betrogen und muss nun eine sehr hohe Strafe zahlen.")
    assert record["sentiment"] is record["mentions"][0]["sentiment"] is record["entities"][0]["sentiment"] is None


def test_evaluation_counts_a_missed_name_as_neutral(sample, file):
    gold = [
        {"text": "Apple beats Microsoft.", "targets": [{"start": 0, "end": 5, "label": "positive"}]},
        {"text": "Apple beats Microsoft.", "targets": [{"start": 6, "end": 21, "label": "negative"}]},
        {"text": "The price of tin collapsed.", "targets": [{"start": 13, "end": 16, "label": "negative"}]},
        {"text": "He won.", "targets": [{"start": 0, "end": 2, "label": "positive", "optional": True}]},
    ]
    score = sample.evaluate(file("gold.jsonl", gold), "sentiment")
    assert [score[key] for key in ("negative", "neutral", "positive", "f1", "gold")] == [66.7, 0, 100, 55.6, 3]


def jargon():
    """A desk's own words, which the shipped model cannot know."""
    random, senses = Random(0), {"greenlisted": "positive", "redlisted": "negative", "greylisted": "neutral"}
    rows = ["text;target;label"]
    for day in range(150):
        name, (word, label) = random.choice(["Apple", "Microsoft", "Google"]), random.choice(list(senses.items()))
        rows.append(f"The desk has {word} {name} in note {day}.;{name};{label.title()}")
    return "\n".join(rows)


def test_training_adopts_a_better_model_and_keeps_the_rest(sample, file):
    labels, version = file("labels.csv", jargon()), sample.pipeline().version
    report = sample.train_sentiment(labels)
    assert report.adopted and report.before < 60 and report.after == 100
    assert sample.pipeline().version != version
    assert towards(sample, "The desk has redlisted Facebook in note 3.") == {"Facebook": "negative"}
    assert towards(sample, "Apple beats Google.") == {"Apple": "positive", "Google": "negative"}
    version = sample.pipeline().version
    assert not sample.train_sentiment(labels).adopted
    assert sample.pipeline().version == version


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            "text,target,label\nApple won.,Apple,great\n",
            "line 2: a label is positive, neutral or negative, not 'great'",
        ),
        ("text,target,label\nApple won.,App,1\n", "line 2: the text does not hold its target, 'App'"),
        ("text,target\nApple won.,Apple\n", "line 2: label is empty"),
        (json.dumps({"text": "Hi", "targets": [{"start": 0, "end": 9, "label": 1}]}), "lies outside the text"),
        ("text,label\nApple won.,positive\n", "at least 100"),
        ("text,label\n" + "Apple won.,positive\n" * 100, "all the labels are the same"),
        ("text,label\n" + "Das ist wirklich ein sehr gutes Buch.,1\nDas Essen war leider nicht gut.,-1\n" * 50, "'de'"),
    ],
    ids=range(7),
)
def test_bad_labels_are_refused(sample, file, content, message):
    with pytest.raises(BadInput, match=message):
        sample.train_sentiment(file("labels.jsonl" if content[0] == "{" else "labels.csv", content))
    assert not (sample.folder / "models").exists()


def test_a_sweep_backwards_gives_its_gradient():
    from newsgraph.stages.sentiment.network import sweep

    def states(raw):
        """The same recurrence in full precision."""
        signals, result = (raw / np.sqrt(1 + raw**2))[rows].reshape(-1, 2, 2, 2), np.zeros((len(rows), 2, 2))
        for start, end in ((0, 3), (3, 5)):
            for way, positions in enumerate((range(start, end), range(end - 1, start - 1, -1))):
                state = np.zeros(2)
                for position in positions:
                    gate, value = signals[position, way]
                    state = result[position, way] = state + (1 - gate) / 2 * (value - state)
        return result.reshape(-1, 4)

    random = np.random.default_rng(0)
    rows, bounds = np.array([0, 1, 0, 2, 1], np.int32), np.array([0, 3, 5])
    raw, errors = random.normal(size=(3, 8)), random.normal(size=(5, 4)).astype(np.float32)
    signals = (raw / np.sqrt(1 + raw**2)).astype(np.float32)
    assert sweep(signals, rows, bounds) == pytest.approx(states(raw), abs=0.01)
    steps = 1e-6 * np.eye(raw.size).reshape(-1, *raw.shape)
    slopes = [((states(raw + step) - states(raw)) * errors).sum() / 1e-6 for step in steps]
    back = fit._unsweep(signals, rows, bounds, states(raw).astype(np.float32), errors)
    assert back.ravel() == pytest.approx(slopes, abs=1e-4)


def test_a_headlines_names_are_found(sample):
    assert towards(sample, "Siemens gains as earnings beat estimates") == {"Siemens": "positive"}
    assert towards(sample, "Wheat declines on increased supply") == {}
