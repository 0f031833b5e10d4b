import json
from random import Random

import pytest

from newsgraph.core.errors import BadInput

LIST = {"price": ["cost", "expensive"], "battery": ["battery life"], "service": ["staff"]}


def found(graph, text):
    return [(each["aspect"], each["text"], each["sentiment"]) for each in graph.annotate(text).get("aspects", ())]


def test_each_aspect_has_its_own_sentiment(sample):
    assert found(sample, "The battery is superb.") == []
    sample.set_aspects(LIST)
    assert found(sample, "The battery life is superb, but the staff were rude. It is far too expensive.") == [
        ("battery", "battery life", "positive"),
        ("service", "staff", "negative"),
        ("price", "expensive", "negative"),
    ]
    assert found(sample, "The batteries are useless.") == [("battery", "batteries", "negative")]
    assert found(sample, "Agents of the Secret Service arrived.") == []
    sample.set_aspects({})
    assert found(sample, "The battery is superb.") == sample.aspects() == []


def test_words_of_like_meaning_count_unless_exact(sample):
    sample.set_aspects(LIST)
    assert found(sample, "The pricing is outrageous.") == [("price", "pricing", "negative")]
    sample.set_aspects(LIST, exact=True)
    assert found(sample, "The pricing is outrageous.") == []


def test_the_command_counts_stored_articles(sample, file, run):
    run(
        "aspects",
        "--file",
        file("aspects.csv", "Aspect;Seeds\r\nscreen;display, panel\r\nScreen;OLED\r\nkeyboard;\r\n"),
    )
    reviews = [
        {"id": "r1", "title": "Apple has a new laptop", "text": "Apple made it. The display is gorgeous."},
        {"id": "r2", "text": "The screen is terrible."},
    ]
    run("link", file("reviews.jsonl", reviews))
    screen = {"aspect": "screen", "positive": 1, "neutral": 0, "negative": 1, "seeds": ["display", "panel", "OLED"]}
    assert json.loads(run("aspects", "--format", "json").stdout)[0] == screen
    assert sample.aspects("Q312")[0] == screen | {"negative": 0}


@pytest.mark.parametrize(
    ("aspects", "message"),
    [
        ({"": ["cost"]}, "has no word"),
        ({"price": ["?!"]}, "has no word"),
        ({"price": "one two three four five six seven"}, "over 6 words"),
        ({"x" * 101: []}, "100 characters"),
        ({"price": [f"w{n}" for n in range(10_000)]}, "limit is 10,000"),
    ],
)
def test_a_bad_list_leaves_the_old_one(sample, aspects, message):
    sample.set_aspects(LIST)
    with pytest.raises(BadInput, match=message):
        sample.set_aspects(aspects)
    assert {row["aspect"]: row["seeds"] for row in sample.aspects()} == LIST


def test_training_learns_a_trades_words_and_its_terms(sample, file):
    random, senses = Random(0), {"corked": "negative", "structured": "positive", "decanted": "neutral"}
    rows = []
    for bottle in range(150):
        term, (word, label) = random.choice(["claret", "riesling"]), random.choice(list(senses.items()))
        rows.append(
            {"text": f"At table {bottle} the {term} was {word}.", "term": term, "label": label, "aspect": "wine"}
        )
    labels = file("labels.jsonl", rows)
    assert sample.train_aspects(labels).adopted
    assert sample.evaluate(labels, "aspects")["accuracy"] == 100
    assert found(sample, "At table 9 the claret was corked.") == [("wine", "claret", "negative")]
    assert sorted(path.name for path in (sample.folder / "models").iterdir()) == ["aspect-sentiment.npz", "aspects.npz"]
