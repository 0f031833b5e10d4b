import numpy as np
import pytest

from newsgraph.core.records import Article
from newsgraph.linking.batch import locate
from newsgraph.linking.boilerplate import MODEL, Detector
from newsgraph.models import SHIPPED, Models
from newsgraph.pipeline.pipeline import texts_of
from newsgraph.text.alphabet import TEXT_VERSION
from newsgraph.text.articles import fields_of
from newsgraph.text.lexicon import Lexicon

LEAD = "Acme agreed on Monday to buy Bolt for $3 billion, its largest deal so far."
END = "Ann Lee, who runs Acme, said that the two firms would keep their factories."
BOILERPLATE = [
    "Photo: Bo Marsh/Getty Images",
    "Ann Lee speaks at a conference in Oslo, March 4, 2021. (Bo Marsh/Reuters)",
    "By Bo Marsh",
    "Bo Marsh is a senior writer at The Oslo Post.",
    "Follow us on Twitter and Facebook.",
    "Sign up for our daily newsletter.",
    "Related: Cork buys a rival in Spain",
    "RELATED: Cork buys Bolt for $7 billion",
    "See also: Cork buys Bolt for $7 billion",
    "Read more: Why Cork is cutting jobs",
    "Bo Marsh contributed to this report.",
    "Copyright 2021 The Associated Press. All rights reserved.",
]


@pytest.fixture(scope="module")
def flagged():
    """The text of each flagged sentence."""
    models = Models(SHIPPED, TEXT_VERSION)
    detector, lexicon = Detector.from_arrays(models.read(MODEL)), Lexicon(models.read("lexicon"))

    def find(*articles, english=True):
        texts, fields = texts_of(articles), fields_of(articles)
        bounds = np.flatnonzero(texts.tokens.opens)
        found = detector.find(texts, lexicon.describe(texts), np.full(len(articles), english))
        spans = zip(*locate(texts, bounds[:-1][found], bounds[1:][found]), strict=True)
        return [fields[text][start:end] for text, start, end in spans]

    return find


def article(*lines, title=None):
    return Article("\n\n".join(lines), "-", title)


@pytest.mark.parametrize("line", BOILERPLATE)
def test_a_line_of_boilerplate_is_flagged_and_the_story_is_not(flagged, line):
    assert " ".join(flagged(article(LEAD, END, line))) == line


@pytest.mark.parametrize(
    "line",
    [
        "She wrote on Twitter that the deal was done.",
        "Getty Images bought a rival in 2021.",
        "High prices contributed to the loss.",
        "Acme has 4 million subscribers.",
    ],
)
def test_prose_with_the_same_words_is_not(flagged, line):
    assert flagged(article(LEAD, line, END)) == []


def test_a_title_a_post_and_a_list_of_headlines_are_never_flagged(flagged):
    assert flagged(article(LEAD, title="Photo: Bo Marsh/Getty Images")) == []
    assert flagged(*map(article, BOILERPLATE)) == []
    assert flagged(article("ACME BUYS BOLT FOR $3 BILLION", "Read more: Why Cork is cutting jobs")) == []


def test_a_headline_that_opens_the_text_is_not_flagged(flagged):
    assert flagged(article("Acme to buy Bolt for $3 billion", LEAD, END)) == []


def test_only_english_is_judged(flagged):
    assert flagged(article(LEAD, END, BOILERPLATE[0]), english=False) == []


def test_the_batch_makes_no_difference(flagged):
    articles = [article(), *(article(line, LEAD, line, END, line) for line in BOILERPLATE), article()]
    assert flagged(*articles) == [sentence for each in articles for sentence in flagged(each)]


STORY = [
    "Microsoft said on Monday that it would cut prices for cloud storage.",
    "The price of cloud storage has halved in five years, and Microsoft expects it to fall further.",
]
AROUND = [
    "Mark Zuckerberg speaks about virtual reality in Paris, May 4, 2018. (Bo Marsh/Reuters)",
    "Related: Facebook and Microsoft bet on virtual reality",
    "Follow us on Facebook for more on virtual reality.",
]


def test_boilerplate_keeps_its_links_and_counts_for_nothing(sample):
    plain = sample.annotate("\n\n".join(STORY))
    padded = sample.annotate("\n\n".join([AROUND[0], STORY[0], AROUND[1], STORY[1], AROUND[2]]))
    relevance = {entity["name"]: entity["relevance"] for entity in padded["entities"]}
    assert relevance["Facebook"] == relevance["Mark Zuckerberg"] == 0
    assert relevance["Microsoft"] == plain["entities"][0]["relevance"] > 0.5
    assert [each["text"] for each in padded["summary"]] == [each["text"] for each in plain["summary"]] != []
    assert sorted(padded["phrases"]) == sorted(plain["phrases"])


@pytest.mark.parametrize("dateline", ["(Facebook) ", "Paris (Facebook) ", "PARIS (Facebook) - "])
def test_an_article_is_not_about_the_agency_of_its_dateline(sample, dateline):
    entities = sample.annotate(dateline + "\n\n".join(STORY))["entities"]
    assert {entity["name"]: entity["relevance"] for entity in entities}["Facebook"] == 0
