"""How well an empty graph groups names into provisional entities, and the facts that they bring.

    python -m benchmarks.provisional DATA DB [PART...]

DB holds the standard graph, and is not changed. The parts are grouping, facts, lookup and cost; the default is all.
`facts` prints a sample for a reader to judge.
"""

import json
import time
from collections.abc import Sequence
from pathlib import Path
from random import Random

from xopen import xopen

from benchmarks.accuracy import run
from benchmarks.common import b_cubed, copy_of
from benchmarks.extraction import unseen_news
from dev.sparql import items_in, serving
from newsgraph.graph.store.ids import canonical_of
from newsgraph.library import Graph
from newsgraph.training.common.gold import read_gold

SETS, SAMPLE = ("current-events-test", "news-fair"), 100
_MENTIONS = f"""SELECT id, start, end, {canonical_of("source_key")}, entity
    FROM mentions CROSS JOIN articles ON key = article WHERE field = 1"""


def grouping(_: Graph, data: Path, sets: Sequence[str] = SETS) -> None:
    """Over the gold mentions that the tagger finds exactly. One that gets no name is a group of its own."""
    for name in sets:
        with xopen(data / f"linking/gold/{name}.jsonl.gz", "rb", threads=0) as lines:
            documents = list(map(json.loads, lines))
        with copy_of(None) as graph:
            graph.link({"id": str(number), "text": it["text"]} for number, it in enumerate(documents))
            found = {(int(id), start, end): keys for id, start, end, *keys in graph.store.db.execute(_MENTIONS)}
        rows = [
            (*found[place], it["text"][place[1] : place[2]], entity, place)
            for number, it in enumerate(documents)
            for mention in it["mentions"]
            if (entity := mention.get("entity") or mention.get("outside_kb"))
            and (place := (number, mention["start"], mention["end"])) in found
        ]
        for title, own in {"all": rows, "of provisional entities": [row for row in rows if row[1]]}.items():
            print(f"{name}, {len(own):,} mentions ({title})")
            print("    grouped:      ", b_cubed([(group or place, entity) for group, _, _, entity, place in own]))
            print("    by exact name:", b_cubed([(text, entity) for _, _, text, entity, _ in own]))


def facts(standard: Graph, data: Path) -> None:
    """The counts are of all the news. The sample is from the articles that nothing was trained on."""
    unseen = {article["id"] for article in unseen_news(data)}
    for title, base in {"the Dow's 30 companies": None, "the standard graph": standard.folder}.items():
        with copy_of(base) as graph:
            if not base:
                graph.load(data / "timeseries/dow.companies.csv.gz")
            graph.link(data / "news")
            found, loaded = graph.facts(limit=None), graph.facts(limit=None, provisional=False)
        print(f"{title}: {len(found):,} facts, {len(loaded):,} of them without a provisional end")
    own = [it for it in found if it not in loaded and it["evidence"][0]["article"] in unseen]
    own.sort(key=lambda fact: (fact["head"]["id"], fact["relation"], fact["tail"]["id"]))
    for number, fact in enumerate(Random(0).sample(own, SAMPLE), 1):
        print(f"{number}. {fact['head']['name']} {fact['type']} {fact['tail']['name']}, {fact['status']}")
        print("    ", *fact["evidence"][0]["sentence"].split())


def lookup(_: Graph, data: Path, sets: Sequence[str] = SETS) -> None:
    """Link F1 after `lookup` from an empty graph, beside that with the same slice loaded whole."""
    dump = data / "linking/kb/wikidata-slice.json.gz"
    with xopen(dump, "rb", threads=0) as lines, serving(items_in(lines)) as service, copy_of(None) as whole:
        whole.load(dump)
        for name in sets:
            path = data / f"linking/gold/{name}.jsonl.gz"
            with copy_of(None) as graph:
                graph.link({"text": it.text} for it in read_gold(path))
                started, report = time.perf_counter(), graph.lookup(endpoint=service.url)
                print(
                    f"{name}: {len(report.names):,} names, {report.requests} requests, {report.entities:,} entities,",
                    end=" ",
                )
                print(f"{time.perf_counter() - started:.0f} s")
                print(
                    "    F1",
                    graph.evaluate(path)["f1"],
                    "and with the whole slice",
                    whole.evaluate(path)["f1"],
                    flush=True,
                )


def cost(standard: Graph, data: Path) -> None:
    """Processor time of `link` on one core, with them and without."""
    news = [{"id": it.id, "title": it.title, "text": it.text} for it in read_gold(data / "news")]
    standard.annotate("Facebook bought Instagram.")
    for base, effort in (standard.folder, "normal"), (standard.folder, "fast"), (None, "fast"):
        seconds = []
        for on in (False, True):
            with copy_of(base) as graph:
                graph.set_provisional(on)
                started = time.process_time()
                graph.link(news, effort=effort, workers=1)
                seconds.append(time.process_time() - started)
        title, (without, with_them) = "standard" if base else "empty", seconds
        print(f"{title} graph, {effort}: {without:.0f} s without, and {with_them:.0f} s with", flush=True)


if __name__ == "__main__":
    run(__doc__, grouping, facts, lookup, cost)
