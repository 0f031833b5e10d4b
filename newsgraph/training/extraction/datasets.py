"""What the extractor learns from, with other sets' relations restated in newsgraph's."""

import gzip
import random
import re
from collections.abc import Iterable, Iterator
from itertools import chain, product
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from newsgraph.core.errors import BadInput
from newsgraph.core.records import Article, Json
from newsgraph.io.sources import find_sources
from newsgraph.stages.extraction.labels import RELATION_TYPES
from newsgraph.training.common.augment import filled, written_lines
from newsgraph.training.common.datasets import WORLD_NEWS, DataFolder
from newsgraph.training.common.everyday_news import read_articles, split_of
from newsgraph.training.common.gold import Gold
from newsgraph.training.extraction.labels import GoldExtraction, read_excerpts, read_written
from newsgraph.training.relations.labels import Pair, Relation, Span, relations_of
from newsgraph.training.sentiment.files import read_labels
from newsgraph.training.sentiment.labels import GoldSentiment, template_sentences

# Sentences of the data folder, by document and offset, with the relations that a language model read in them.
MODEL_LABELS = Path(__file__).with_name("relations.jsonl.gz")

# A source's label is one of our types; after "<", with head and tail swapped. After "?" it leaves the type open.
_KNOWLEDGENET = {
    "SUBSIDIARY_OF": "SUBSIDIARY_OF",
    "HEADQUARTERS": "HEADQUARTERED_IN",
    "CEO": "<CEO_OF",
    "PLACE_OF_BIRTH": "BORN_IN",
    "EDUCATED_AT": "EDUCATED_AT",
    "EMPLOYEE_OR_MEMBER_OF": "WORKS_FOR",
    "SPOUSE": "SPOUSE_OF",
    "FOUNDED_BY": "FOUNDED_BY",
}
_CORE = {
    "shareholder_of": "INVESTED_IN",
    "competitor_of": "COMPETES_WITH",
    "product_or_service_of": "PRODUCT_OF",
    "collaboration": "PARTNERS_WITH",
    "acquired_by": "<ACQUIRED",
    "subsidiary_of": "SUBSIDIARY_OF",
    "brand_of": "?PRODUCT_OF ?SUBSIDIARY_OF",
}
_FIRE = {
    "ActionBuy": "ACQUIRED",
    "Subsidiaryof": "SUBSIDIARY_OF",
    "Employeeof": "WORKS_FOR",
    "Productof": "?PRODUCT_OF",
}
_WIKIDATA = {
    "place of birth": "BORN_IN",
    "educated at": "EDUCATED_AT",
    "founded by": "FOUNDED_BY",
    "headquarters location": "HEADQUARTERED_IN",
    "spouse": "SPOUSE_OF",
    "parent organization": "SUBSIDIARY_OF",
    "subsidiary": "<SUBSIDIARY_OF",
    "employer": "WORKS_FOR",
    "member of sports team": "?WORKS_FOR",
    "member of": "?WORKS_FOR",
    "chairperson": "?WORKS_FOR",
    "owned by": "?SUBSIDIARY_OF",
    "location of formation": "?HEADQUARTERED_IN",
}
_PRODUCTS = {"manufacturer": "PRODUCT_OF", "developer": "PRODUCT_OF"}
# By a slot's letter: the relation, and the end of it, whose names can fill it.
_FILLERS = {
    "o": ("CEO_OF", "tail"),
    "p": ("CEO_OF", "head"),
    "l": ("HEADQUARTERED_IN", "tail"),
    "d": ("PRODUCT_OF", "head"),
}
_CHANCES = {"news": 0.5, "core": 1.3}  # of the sets whose relations alone a model labelled
_PLAIN_SETS = {  # only their texts are used
    "business": "timeseries/dow.news.train",
    "posts": "events/fintweets.train",
    "world": f"labelled/ner/{WORLD_NEWS}",
}
_SLOTS = 9  # of one letter in a sentence, at most

Labelled = TypeVar("Labelled", GoldExtraction, GoldSentiment)


class LabelledSet(NamedTuple):
    name: str
    documents: list[GoldExtraction]
    chance: float = 1.0  # how often a sentence is drawn in an epoch
    weight: float = 1.0  # of its relations and events
    tone_weight: float = 1.0
    pronouns: bool = True  # whether its labellers took them for ends


def labelled_sets(data: DataFolder) -> list[LabelledSet]:
    def restated(labels: dict[str, str], *files: str, one_pair: bool = False) -> list[GoldExtraction]:
        return [_restated(row, labels, one_pair) for file in files for row in data.relations(file)]

    labelled = list(_model_labelled(data, {it.id: it for it in restated(_CORE, "core.train", one_pair=True)}))
    wiki = restated(_WIKIDATA | _PRODUCTS, "wiki80.dev", "wiki80.train_10pct", "fewrel.val_wiki", one_pair=True)
    return [
        LabelledSet("news", _untested(data, read_excerpts(data.folder, "train")), 1.0, tone_weight=0.5),
        LabelledSet("written", read_written(), 1.5, tone_weight=0.5),
        *labelled,
        LabelledSet("written relations", list(_written(labelled[0].documents))),
        LabelledSet("knowledgenet", restated(_KNOWLEDGENET, "knowledgenet.train")),
        LabelledSet("fire", restated(_FIRE, "fire.dev", "fire.train_2023draft"), 0.7, pronouns=False),
        LabelledSet("redocred", restated(_WIKIDATA, "redocred.dev"), 0.5, 0.5, pronouns=False),
        LabelledSet("fewrel", [each for each in wiki if each.relations], 0.3, 0.6),
        LabelledSet("acquisitions", list(_headlines(data)), 0.15, 0.5),
        *targeted_sets(data),
        LabelledSet("posts", _of_tone(sentiment_labels(data, "doc-tweeteval.val")), 0.5),
        LabelledSet("templates", _of_tone(template_sentences(each=25)), 0.7),
    ]


def targeted_sets(data: DataFolder) -> list[LabelledSet]:
    """In which people labelled the tone towards a name."""
    return [
        LabelledSet("politics", _of_tone(sentiment_labels(data, "newsmtsc.train")), 0.7, tone_weight=1.5),
        LabelledSet("finance", _of_tone(sentiment_labels(data, "sentfin.train"))),
    ]


def sentiment_labels(data: DataFolder, name: str) -> list[GoldSentiment]:
    return _untested(data, read_labels(find_sources([data.sentiment_file(name)])))


def tone_labels(data: DataFolder) -> list[GoldSentiment]:
    """Of the sentences that a model labelled or wrote."""
    labelled = [*_untested(data, read_excerpts(data.folder, "train")), *read_written()]
    return [GoldSentiment(each.text, each.targets) for each in labelled]


def unlabelled_texts(data: DataFolder) -> dict[str, list[Article]]:
    """By kind."""
    texts = {"news": [gold for gold in data.news if split_of(gold) == "train"]}
    for kind, file in _PLAIN_SETS.items():
        every = data.without_test_sentences(read_articles(data.folder / f"{file}.jsonl.gz"))
        texts[kind] = list({gold.text[:30]: gold for gold in every}.values())  # many follow a template
    return {kind: [gold.article() for gold in own] for kind, own in texts.items()}


def _untested(data: DataFolder, documents: Iterable[Labelled]) -> list[Labelled]:
    return [each for each in documents if data.without_test_sentences([Gold(each.text)])]


def _of_tone(labelled: Iterable[GoldSentiment]) -> list[GoldExtraction]:
    return [GoldExtraction(each.text, [], [], targets=each.targets) for each in labelled]


def _restated(row: Json, labels: dict[str, str], one_pair: bool) -> GoldExtraction:
    spans = {entity["id"]: msgspec.convert(entity["mentions"], list[Span]) for entity in row["entities"]}
    looked_for = [labels[label] for label in row.get("annotated", labels) if label in labels]
    facts = []
    for relation in row["relations"]:
        head, tail = spans[relation["head"]], spans[relation["tail"]]
        for type in labels.get(relation["type"], "").split():
            if type[0] == "?":
                facts += [Relation(head, tail, type[1:], optional=True), Relation(tail, head, type[1:], optional=True)]
            else:
                facts.append(Relation(tail, head, type[1:]) if type[0] == "<" else Relation(head, tail, type))
    judged = sorted({type.lstrip("<") for type in looked_for if type[0] != "?"})
    pair = Pair(*spans.values()) if one_pair else None
    return GoldExtraction(row["text"], judged, facts, row.get("doc") or row["id"], pair)


def _headlines(data: DataFolder) -> Iterator[GoldExtraction]:
    """Each names its two companies without saying where."""
    for row in data.relations("acquisition-headlines.train"):
        for fact in row["facts"]:
            found = (re.finditer(re.escape(fact[end]), row["text"], re.IGNORECASE) for end in ("head", "tail"))
            head, tail = ([Span(*match.span()) for match in matches] for matches in found)
            if head and tail:
                stated = [Relation(head, tail, fact["type"])]
                yield GoldExtraction(row["text"], RELATION_TYPES, stated, row["id"], Pair(head, tail))


def _model_labelled(data: DataFolder, core: dict[str | int, GoldExtraction]) -> Iterator[LabelledSet]:
    """CORE's people judged one pair a text, and their relation is added to the model's."""
    open_sets = {
        "core": ["core.train"],
        "headlines": ["acquisition-headlines.train"],
        "fire": ["fire.dev", "fire.train_2023draft"],
        "redocred": ["redocred.dev"],
    }
    texts: dict[str, dict[str | int, str | None]] = {
        "news": {gold.id: gold.text for gold in data.news + data.names(WORLD_NEWS)},
        "titles": {gold.id: gold.title for gold in data.news},
    }
    for source, files in open_sets.items():
        texts[source] = {row["id"]: row["text"] for file in files for row in data.relations(file)}
    sets: dict[str, list[GoldExtraction]] = {source: [] for source in texts}
    for line in gzip.decompress(MODEL_LABELS.read_bytes()).splitlines():
        row = msgspec.json.decode(line)
        if text := texts[row["source"]].get(row["id"]):
            marks = [Span(*mark) for mark in row["marks"]]
            facts = [
                fact
                for type, head, tail, status in row["relations"]
                for fact in relations_of([marks[at] for at in head], [marks[at] for at in tail], type, status)
            ]
            if row["source"] == "core":
                facts += core.pop(row["id"]).relations if row["id"] in core else []
            sets[row["source"]].append(GoldExtraction(text, RELATION_TYPES, facts, row["id"], judged_spans=marks))
    sets["news"] += sets.pop("titles")
    sets["core"] += core.values()
    return (
        LabelledSet(f"{source}, model-labelled", documents, _CHANCES.get(source, 0.7))
        for source, documents in sets.items()
    )


def _written(labelled: list[GoldExtraction]) -> Iterator[GoldExtraction]:
    """Model-written sentences, for wordings that the sets lack, with names drawn from some labelled documents."""
    draw, names = random.Random(0), {letter: _names(labelled, *end) for letter, end in _FILLERS.items()}
    for number, (sentence, listed) in enumerate(written_lines()):
        text, slots = filled(sentence, {letter: draw.sample(pool, _SLOTS) for letter, pool in names.items()})
        spans = {slot: [Span(*span) for span in own] for slot, own in slots.items()}
        facts = [
            fact
            for type, heads, tails, *status in map(str.split, filter(str.strip, listed.split(";")))
            for head, tail in product(heads.split(","), tails.split(","))
            for fact in relations_of(spans[head], spans[tail], type, *status or ["current"])
        ]
        yield GoldExtraction(text, RELATION_TYPES, facts, number, judged_spans=list(chain(*spans.values())))


def _names(documents: list[GoldExtraction], type: str, end: str) -> list[str]:
    ends = ((each.text, getattr(one, end)) for each in documents for one in each.relations if one.type == type)
    written = {text[span.start : span.end] for text, spans in ends for span in spans}
    names = sorted(name for name in written if re.fullmatch(r"(?!The )[A-Z][\w -]{3,}", name))
    if len(names) < _SLOTS:
        raise BadInput("the data folder lacks the news in which relations were model-labelled")
    return names
