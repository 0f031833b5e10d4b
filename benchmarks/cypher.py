"""Time the embedded database and the writes to Neo4j, each beside its peer.

    python -m benchmarks.cypher DB NEWS [embedded] [write] [follow] [--tenth]

DB is a loaded and linked database folder, which is copied and not changed. NEWS is a JSON Lines file of 1,000 or more
articles. `write` and `follow` need the jars that `make test-neo4j` fetches.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from statistics import median

from xopen import xopen

import newsgraph
from dev.neo4j.local import LocalNeo4j
from newsgraph.graph.neo4j.server import Server
from newsgraph.graph.projection import items
from newsgraph.graph.projection.kinds import EDGES, NODES, EdgeKind, NodeKind
from newsgraph.library import Graph

NEW = "benchmark"  # the origin of the 1,000 new articles
QUERY = """MATCH (e:Entity {name: 'Google'})<-[:MENTIONS]-(a:Article)-[:MENTIONS]->(other:Entity)
RETURN other.name, count(a) AS articles ORDER BY articles DESC LIMIT 10"""


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def show(what: str, figure: str) -> None:
    print(f"{what:<62}{figure:<34}load {os.getloadavg()[0]:.1f}", flush=True)


def size(graph: Graph) -> tuple[int, int]:
    nodes = sum(1 for kind in NODES for _ in items.node_ids(graph.store, kind))
    return nodes, sum(graph.store.value(f"SELECT count(*) FROM (SELECT 1 FROM {rows})") for rows in _EDGE_ROWS)


_EDGE_ROWS = "relations", "links GROUP BY article, entity", "articles WHERE author NOT NULL"


def after_new_articles(graph: Graph, catch_up: Callable[[], object], runs: int) -> list[float]:
    """The same 1,000 articles arrive for each run."""
    times = []
    for _ in range(runs):
        graph.remove(origin=NEW, undo=True)
        times.append(seconds(catch_up))
        graph.remove(origin=NEW)
        catch_up()
    return times


def embedded(graph: Graph) -> None:
    def ask() -> None:
        command = [sys.executable, "-m", "newsgraph", "query", "--db", graph.folder, QUERY]
        subprocess.run(command, check=True, capture_output=True)

    show("embedded: the very first query", f"{seconds(ask):.1f} s")
    show("embedded: first query after 1,000 new articles", f"{median(after_new_articles(graph, ask, 3)):.2f} s")
    show("embedded: later ones", f"{median(seconds(ask) for _ in range(7)):.2f} s")


@contextmanager
def fresh_server() -> Iterator[LocalNeo4j]:
    with tempfile.TemporaryDirectory() as home:
        local = LocalNeo4j(Path(home))
        local.start()
        try:
            yield local
        finally:
            local.kill()


def sync(graph: Graph, local: LocalNeo4j) -> None:
    graph.neo4j = local.settings
    graph.sync()
    graph.neo4j = None


def merge_node(kind: NodeKind) -> str:
    return f"MERGE (n:{kind.label} {{id: row.id}}) SET n += row"


def merge_edge(kind: EdgeKind, type: str) -> str:
    return f"""MATCH (a:{kind.head.kind.label} {{id: row[0]}}), (b:{kind.tail.kind.label} {{id: row[2]}})
        MERGE (a)-[r:{type}]->(b) SET r += row[3]"""


@contextmanager
def peer() -> Iterator[Callable[..., object]]:
    """Runs a statement in a transaction of its own, on a fresh server with a constraint on each id."""
    with fresh_server() as local, closing(Server(local.settings)) as server, server.session() as session:
        for kind in NODES:
            server.run(f"CREATE CONSTRAINT FOR (n:{kind.label}) REQUIRE n.id IS UNIQUE")
        yield lambda text, **parameters: session.run(text, parameters).consume()


def unwind_and_merge(graph: Graph, run: Callable[..., object]) -> None:
    for node in NODES:
        for nodes in items.batches(items.nodes(graph.store, node), 1000):
            run(f"UNWIND $rows AS row {merge_node(node)}", rows=[each.properties for each in nodes])
    for edge in EDGES:
        for many in items.batches(items.arcs(graph.store, edge), 100_000):
            for type, alike in items.grouped(many, lambda arc: arc.type).items():
                for arcs in items.batches(alike, 1000):
                    run(f"UNWIND $rows AS row {merge_edge(edge, type)}", rows=list(map(tuple, arcs)))


def merge_each(graph: Graph, run: Callable[..., object], nodes: int, edges: int) -> float:
    """Seconds for the whole graph, from the rates on 4,000 edges and their ends. The first half only warms up."""
    entity, relation = NODES[0], EDGES[0]
    arcs = list(islice(items.arcs(graph.store, relation), 4000))
    ends = items.nodes(graph.store, entity, {id for arc in arcs for id in (arc.head, arc.tail)})
    total = 0.0
    for count, statements in (
        (nodes, [(merge_node(entity), node.properties) for node in ends]),
        (edges, [(merge_edge(relation, arc.type), tuple(arc)) for arc in arcs]),
    ):
        times = [seconds(lambda s=text, r=row: run(f"WITH $row AS row {s}", row=r)) for text, row in statements]
        timed = times[len(times) // 2 :]
        total += count * sum(timed) / len(timed)
    return total


def on_neo4j(graph: Graph, parts: list[str]) -> float | None:
    """Returns the time of a sync after the new articles."""
    (nodes, edges), following = size(graph), None
    with fresh_server() as local:
        ours = seconds(lambda: sync(graph, local))
        show(f"first write of {nodes:,} nodes and {edges:,} edges", f"{ours:.1f} s")
        if "follow" in parts:
            following = median(after_new_articles(graph, lambda: sync(graph, local), 9)[4:])  # once the JVM is warm
            show("  sync after 1,000 new articles", f"{following:.2f} s")
    if "write" in parts:
        with peer() as run:
            theirs = seconds(lambda: unwind_and_merge(graph, run))
        show("  UNWIND of 1,000 with MERGE", f"{theirs:.1f} s, {theirs / ours:.2f} times ours")
        with peer() as run:
            theirs = merge_each(graph, run, nodes, edges)
        show("  one MERGE a row, from a sample", f"{theirs:.0f} s, {theirs / ours:.1f} times ours")
    return following


def shrink(graph: Graph) -> None:
    """To a tenth, keeping every entity that the new articles name, so that they make the same change."""
    with graph.store.write() as transaction:
        for statement in (
            """DELETE FROM profiles WHERE entity % 12
            AND entity NOT IN (SELECT entity FROM removed_mentions WHERE entity NOT NULL)""",
            "DELETE FROM edges WHERE key NOT IN (SELECT key FROM relations LIMIT (SELECT count(*) / 10 FROM edges))",
            "DELETE FROM articles WHERE key % 10",
            "DELETE FROM mentions WHERE article % 10",
        ):
            transaction.db.execute(statement)
        transaction.changes.rebuild = True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("db", type=Path)
    parser.add_argument("news", type=Path)
    parser.add_argument("parts", nargs="*", default=["embedded", "write", "follow"])
    parser.add_argument("--tenth", action="store_true", help="a quick run, on a tenth of the graph")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, newsgraph.open(shutil.copytree(given.db, f"{scratch}/db")) as graph:
        graph.neo4j = None
        os.environ.pop("NEWSGRAPH_NEO4J_URI", None)
        with xopen(given.news) as lines:
            graph.link(map(json.loads, islice(lines, 1000)), origin=NEW, id_prefix="new:", workers=1, effort="fast")
        graph.remove(origin=NEW)
        if given.tenth:
            shrink(graph)
        if "embedded" in given.parts:
            embedded(graph)
        if {"write", "follow"} & set(given.parts) and (large := on_neo4j(graph, given.parts)) and not given.tenth:
            shrink(graph)
            show("  the large graph's sync over the small one's", f"{large / (on_neo4j(graph, ['follow']) or 0):.2f}")


if __name__ == "__main__":
    main()
