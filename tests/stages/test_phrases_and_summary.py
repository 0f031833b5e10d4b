import json

import pytest

from newsgraph.core.records import Article
from newsgraph.training.phrases.shipped import count_keywords

STORY = """Zyntrel has recalled 40,000 electric scooters after a battery fault caused several fires.

Advertisement

The weather in the city was mild on the day. The recall covers electric scooters that Zyntrel sold since last spring.
"We are very sorry," said Maria Okafor. Safety regulators traced the fires to a battery fault in the scooters.
It was lunchtime when the doors opened. Owners of electric scooters can ask Zyntrel for a refund or a new battery.
Zyntrel has recalled 40,000 electric scooters after a battery fault caused fires."""


def test_phrases_are_what_the_story_dwells_on(sample):
    phrases = sample.annotate(STORY)["phrases"]
    assert {"Zyntrel", "electric scooters", "battery fault"} <= set(phrases[:4])
    assert not {"scooters", "fault", "Advertisement", "recalled", "several"} & set(phrases)
    assert len(phrases) == len(set(phrases)) <= 10


def test_a_phrase_keeps_its_hyphen_and_loses_a_headlines_capitals(sample, file):
    text = "The zero-tolerance policy split families. Critics of the zero-tolerance policy marched. The families sued."
    sample.link(file("a.jsonl", [{"id": "z", "title": "Judges Weigh Claims Of The Families", "text": text}]))
    query = "SELECT phrases FROM article_analysis JOIN articles ON key = article WHERE id = 'z'"
    phrases = json.loads(sample.store.db.execute(query).fetchone()[0])
    assert {"zero-tolerance policy", "families"} <= set(phrases)
    assert not any(phrase.startswith("tolerance") for phrase in phrases)


def test_the_summary_has_the_point_once_and_in_order(sample):
    summary = sample.annotate(STORY)["summary"]
    texts = [sentence["text"] for sentence in summary]
    assert len(texts) == 3
    assert sum("40,000" in text for text in texts) == 1
    assert not any(word in text for text in texts for word in ("weather", "lunchtime", "sorry"))
    assert [sentence["start"] for sentence in summary] == sorted(sentence["start"] for sentence in summary)
    assert all(STORY[sentence["start"] : sentence["end"]] == sentence["text"] for sentence in summary)


def test_another_language_has_null(sample):
    record = sample.annotate(
        "Die Regierung hat am Montag ein neues Gesetz gegen hohe Mieten in den Städten beschlossen."
    )
    assert (record["language"], record["phrases"], record["summary"]) == ("de", None, None)


@pytest.mark.parametrize(
    "text",
    ["?", "-", "a-", "x" * 5000, "oil-" * 9000, " ".join(f"w{n}x" for n in range(20_000)), "Oil price rises. " * 900],
    ids=range(7),
)
def test_odd_texts_give_bounded_phrases_and_summaries(sample, text):
    record = sample.annotate(text)
    assert len(record["phrases"] or ()) <= 10
    assert all(len(phrase) <= 80 for phrase in record["phrases"] or ())
    assert len(record["summary"] or ()) <= 1


def test_findings_do_not_depend_on_the_batch(sample):
    pipeline = sample.pipeline()
    texts = [text for (text,) in sample.store.db.execute("SELECT text FROM texts")]
    articles = [Article(text) for text in [STORY, "", *texts, "A scooter is no fire.", STORY * 9]]
    together = pipeline.annotate(articles).findings
    assert together == [pipeline.annotate([article]).findings[0] for article in articles]


def test_keywords_are_counted_from_plain_text():
    from newsgraph.stages.keywords import HEAD, MODIFIER, KeywordModel
    from newsgraph.text.tokens import tokenise

    dwelt_on = ["They will inspect the reactor. We saw a nuclear reactor, and the reactor was cold."] * 12
    passing = ["It is a matter of luck."] * 12 + ["So it goes."] * 200
    words = KeywordModel(count_keywords(dwelt_on + passing)).describe(tokenise(["reactor nuclear inspect matter the"]))
    assert words.role[1:].tolist() == [HEAD | MODIFIER, MODIFIER, 0, HEAD | MODIFIER, 0]
    assert words.weight[1] > words.weight[4] > words.weight[5] == 0
