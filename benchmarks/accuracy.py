"""Score names, links and relevance on the test sets, on the standard graph and on others made from it.

    python -m benchmarks.accuracy DATA DB [PART...]

DB holds the standard graph, or the rich one. The parts are everyday, links, buried, names, languages, graphs,
watch_list, crunchbase and relevance; the default is all.
"""

import argparse
import gzip
import json
import re
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from itertools import chain, compress, product
from pathlib import Path

import numpy as np
from msgspec.structs import replace

import newsgraph
from newsgraph.core.records import EFFORTS
from newsgraph.graph.index.build import build_index
from newsgraph.graph.index.layout import MISSING, NAME
from newsgraph.graph.index.source import GraphArrays, read_graph_arrays
from newsgraph.library import Graph
from newsgraph.linking.effort_levels import LinkingModels
from newsgraph.models import write_model
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.text.alphabet import TEXT_VERSION
from newsgraph.training.common.batches import predict
from newsgraph.training.common.everyday_news import Excerpt, read_excerpts
from newsgraph.training.common.gold import Gold, read_gold
from newsgraph.training.common.metrics import summarise
from newsgraph.training.linking import graph_augmentation
from newsgraph.training.linking.evaluate import count_links, count_relevance
from newsgraph.training.ner.evaluate import count_names

LINK_SETS = ("news-fair", "rss-500", "tweeki", "current-events-test")
ENGLISH_SETS = ("worldwide", "uner-en_pud", "wnut17", "btc")
OTHER_SETS = (
    *("germeval14", "uner-de_pud", "uner-da_ddt", "uner-sv_talbanken"),
    *("norne-nob", "turku", "uner-pt_bosque", "uner-zh_gsdsimp"),
    *(f"wikineural-{language}" for language in ("es", "fr", "it", "nl", "pl", "ru")),
)


def show(name: str, counts: Iterable) -> None:
    line = "{f1:5.1f} ({f1_low}-{f1_high})  precision {precision}  recall {recall}  of {gold:,}"
    print(f"{name:<52}{line.format(**summarise(counts))}", flush=True)


def records_of(pipeline: Pipeline, documents: list, stage: str = "links") -> list[dict]:
    return list(predict(pipeline, (gold.article() for gold in documents), stage))


def scored(pipeline: Pipeline, count: Callable, documents: list[Gold]) -> list:
    return list(map(count, documents, records_of(pipeline, documents)))


def link_sets(data: Path) -> dict[str, list[Gold]]:
    return {name: read_gold(data / f"linking/gold/{name}.jsonl.gz") for name in LINK_SETS}


def show_links(title: str, pipeline: Pipeline, data: Path) -> None:
    counts = {name: scored(pipeline, count_links, documents) for name, documents in link_sets(data).items()}
    for name, own in (counts | {"pooled": chain(*counts.values())}).items():
        show(f"{title}: {name}", own)


def on(pipeline: Pipeline, entities: GraphArrays) -> Pipeline:
    other = copy(pipeline)
    other.index = build_index(entities)
    other.linking = LinkingModels(other.models, other.index)
    return other


@contextmanager
def with_models(pipeline: Pipeline, models: dict) -> Iterator[Pipeline]:
    """On the same graph, with these arrays, by name, in place of the shipped ones."""
    with tempfile.TemporaryDirectory() as folder:
        for name, arrays in models.items():
            write_model(Path(folder, f"{name}.npz"), arrays, TEXT_VERSION)
        yield Pipeline(pipeline.folders[0], Path(folder))


def everyday(graph: Graph, data: Path) -> None:
    """The model-labelled passages that nothing was trained or tuned on."""
    excerpts = list(read_excerpts(data, "report"))
    for effort, read in product(EFFORTS, (Excerpt.in_article, Excerpt.alone)):
        counts = scored(graph.pipeline().at(effort), count_links, list(map(read, excerpts)))
        show(f"{effort}, {read.__name__}", counts)
        for subject in sorted({each.subject for each in excerpts}):
            show(f"    {subject}", compress(counts, (each.subject == subject for each in excerpts)))


def name_set(data: Path, name: str) -> list[Gold]:
    return read_gold(data / f"labelled/ner/{name}.test.jsonl.gz")


def names(graph: Graph, data: Path) -> None:
    for effort, name in product(EFFORTS, ENGLISH_SETS):
        show(f"{effort}: {name}", scored(graph.pipeline().at(effort), count_names, name_set(data, name)))


def languages(graph: Graph, data: Path) -> None:
    for name in OTHER_SETS:
        show(name, scored(graph.pipeline(), count_names, name_set(data, name)))


def links(graph: Graph, data: Path) -> None:
    sets, pipeline = link_sets(data), graph.pipeline()
    for effort in EFFORTS:
        show_links(effort, pipeline.at(effort), data)
    for path in sorted((data / "linking/peers").iterdir()):
        peer, name, *_ = path.name.split(".")
        answers = {record["id"]: record for record in map(json.loads, gzip.decompress(path.read_bytes()).splitlines())}
        if name in sets:
            records = [answers.get(gold.id, {"mentions": []}) for gold in sets[name]]
            show(f"{peer}: {name}", map(count_links, sets[name], records))
    documents = list(chain(*sets.values()))
    records = records_of(pipeline, documents)
    for low, high in ((0.9, 1.01), (0.7, 0.9), (0.5, 0.7)):
        within = ({"mentions": [m for m in record["mentions"] if low <= m["score"] < high]} for record in records)
        right, judged, _ = np.sum(list(map(count_links, documents, within)), axis=0)
        print(f"links scored from {low} to under {high}: {right:,} of {judged:,} right ({right / max(judged, 1):.1%})")


def buried(graph: Graph, data: Path) -> None:
    """The encoder reads all of a short text. Here each stands in the middle of an article, which it reads in part."""
    articles = [gold.text for gold in read_gold(data / "news/bbc-2004-2005.jsonl.gz")]
    for name in ("rss-500", "tweeki"):
        documents = []
        for gold, before, after in zip(link_sets(data)[name], articles, articles[::-1], strict=False):
            start, text = len(before) + 2, f"{before}\n\n{gold.text}\n\n{after}"
            whole = replace(gold, text=text, mentions=[mention.moved(start) for mention in gold.mentions])
            documents.append(Excerpt(whole, start, start + len(gold.text), name).in_article())
        for effort in EFFORTS:
            show(f"{effort}: {name}, buried", scored(graph.pipeline().at(effort), count_links, documents))


def graphs(graph: Graph, data: Path) -> None:
    pipeline, entities = graph.pipeline(), read_graph_arrays(graph.store)
    documents = [gold for each in link_sets(data).values() for gold in each]
    show_links("10 namesakes a name", on(pipeline, graph_augmentation.crowded(entities, documents, 10)), data)
    unlisted = on(pipeline, graph_augmentation.with_names(entities, entities.usual == 0))
    passages = [each.in_article() for each in read_excerpts(data, "report")]
    show("without usual meanings: everyday news", scored(unlisted, count_links, passages))


def watch_list(graph: Graph, data: Path) -> None:
    """Names and types alone: under Wikidata's ids, which bring the table of usual meanings, and under a user's own."""
    entities, documents = read_graph_arrays(graph.store), list(chain(*link_sets(data).values()))
    named = sorted({mention.entity for gold in documents for mention in gold.mentions if mention.entity})
    watched = set(np.random.default_rng(0).permutation(named)[:2000].tolist())
    listed = graph_augmentation.only(entities, np.array([id in watched for id in entities.id]))
    listed = listed._replace(
        description=[""] * len(entities.id),
        popularity_pct=np.full_like(entities.popularity_pct, MISSING),
        head=entities.head[:0],
        tail=entities.tail[:0],
    )
    news = [each.in_article() for each in read_excerpts(data, "report")]
    for mention in (mention for gold in documents + news for mention in gold.mentions if mention.entity not in watched):
        mention.entity = None
    own = listed.flags == NAME
    for ids, kept in (("Wikidata's", own | (listed.usual > 0)), ("its own", own)):
        pipeline = on(graph.pipeline(), graph_augmentation.with_names(listed, kept))
        for (name, texts), effort in product({"public sets": documents, "everyday news": news}.items(), EFFORTS):
            show(f"under {ids} ids, {name}, {effort}", scored(pipeline.at(effort), count_links, texts))


def crunchbase(standard: Graph, data: Path) -> None:
    """The companies are listed by string search, without the linker."""
    articles = read_gold(data / "news/bbc-2004-2005.jsonl.gz")
    small = Counter(word for gold in articles for word in re.findall(r"\b[a-z]+\b", gold.text))
    naming: dict[str, set[int]] = {}  # each run of capitalised words within a sentence, and its articles
    for number, gold in enumerate(articles):
        for run in re.findall(r"(?<=[a-z,] )[a-z]?[A-Z][\w&-]+(?: [A-Z][\w&-]+)*", gold.text):
            naming.setdefault(run, set()).add(number)

    def is_company(name: str) -> bool:
        """No ordinary word, and no place, person or month that a start-up is called after."""
        best_known = standard.entities(name, 1)
        kind = best_known[0]["type"] if best_known else None
        return small[name.lower()] < 3 and kind in ("organization", "product")

    with tempfile.TemporaryDirectory() as scratch, newsgraph.open(scratch) as graph:
        graph.load(data / "crunchbase")
        ids: dict[str, set[str]] = {}
        for id, name in graph.store.db.execute("SELECT id, name FROM entities WHERE type = 'organization'"):
            ids.setdefault(re.sub(r",? (Inc|Corp|Corporation|Ltd|Group|Company)\.?$|^The |!$", "", name), set()).add(id)
        by_articles = sorted(ids.keys() & naming, key=lambda name: (-len(naming[name]), name))
        companies = list(filter(is_company, by_articles))[:100]
        records = records_of(graph.pipeline(), articles)
    linked = [{entity["id"] for entity in record["entities"]} for record in records]
    missed = Counter(name for name in companies for number in naming[name] if not ids[name] & linked[number])
    total = sum(len(naming[name]) for name in companies)
    print(f"{len(companies)} companies: linked in {1 - missed.total() / total:.1%} of {total:,} cases; missed {missed}")
    spelled = Counter(mention["text"] for record in records for mention in record["mentions"] if mention["entity"])
    calendar = re.compile(r"\w+day|January|February|March|April|May|June|July|August|\w+ember|October")
    words = {text: count for text, count in spelled.items() if small[text.lower()] >= 3 or calendar.fullmatch(text)}
    print(f"of {spelled.total():,} links, these are on words that may be ordinary ones: {words}")


def relevance(graph: Graph, data: Path) -> None:
    documents = read_gold(data / "linking/gold/sel-wikinews-test.jsonl.gz")
    records = records_of(graph.pipeline(), documents, "relevance")

    def leading(gold: Gold, mentions: list[dict]) -> set[str]:
        end = re.match(r"(?s).*?\n+.*?([a-z0-9)\"]\.\s|\n|$)", gold.text + "\n").end()
        return {mention["entity"] for mention in mentions if "field" in mention or mention["start"] < end}

    def most_named(_: Gold, mentions: list[dict]) -> set[str]:
        return {id for id, _ in Counter(m["entity"] for m in mentions if m["entity"]).most_common(3)}

    show("relevance", map(count_relevance, documents, records))
    for name, rule in (("in the title or first sentence", leading), ("the three most named", most_named)):
        by_rule = [
            {"entities": [{"id": id, "relevant": True} for id in rule(gold, record["mentions"])]}
            for gold, record in zip(documents, records, strict=True)
        ]
        show(name, map(count_relevance, documents, by_rule))


def run(description: str, *functions: Callable[[Graph, Path], None]) -> None:
    """The command line `DATA DB [PART...]`, in which a part is one of the functions."""
    parts, parser = {each.__name__: each for each in functions}, argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path)
    parser.add_argument("db", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts))
    arguments = parser.parse_args()
    with newsgraph.open(arguments.db, create=False) as graph:
        for part in arguments.parts:
            parts[part](graph, arguments.data)


if __name__ == "__main__":
    run(__doc__, everyday, links, buried, names, languages, graphs, watch_list, crunchbase, relevance)
