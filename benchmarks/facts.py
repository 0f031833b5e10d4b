"""What it costs to write extracted edges, as one fact gathers evidence.

    python -m benchmarks.facts

The peer is the same writer on the same articles without their statements. No model runs.
"""

import tempfile
import time
from collections.abc import Callable
from itertools import count

import newsgraph
from newsgraph.core.findings import Findings, Statement
from newsgraph.core.records import STATUSES, Article, Entity
from newsgraph.graph.annotations.writer import AnnotatedArticle
from newsgraph.graph.articles.writer import ArticleWriter, RunStamp
from newsgraph.graph.entities.writer import EntityWriter
from newsgraph.queries.facts import fact_page

ENTITIES, BATCH = 1000, 250
_numbers = count()


def article(head: int, tail: int, stated: bool = True) -> AnnotatedArticle:
    number = next(_numbers)
    text = f"Acme bought Bolt, says source {number}."
    mentions = [(1, 0, 4, 1, head, 0.9, head, 1.0), (1, 12, 16, 1, tail, 0.9, tail, 1.0)]
    statement = Statement("ACQUIRED", 0, 1, STATUSES[number % 3], 0.96, 1, 0, len(text))
    given = Article(text, str(number), published=f"2024-{number % 12 + 1:02}-{number % 28 + 1:02}")
    return AnnotatedArticle(given, mentions, Findings(relations=[statement] * stated), "en", 0)


def milliseconds(task: Callable[[], object], times: int = 20) -> float:
    started = time.process_time()
    for _ in range(times):
        task()
    return 1000 * (time.process_time() - started) / times


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, newsgraph.open(folder) as graph:
        EntityWriter(graph.store).write([Entity(str(key), f"Firm {key}") for key in range(1, ENTITIES + 1)], "firms")
        writer, pairs = ArticleWriter(graph.store, RunStamp("", 0, ())), count(3 * ENTITIES)

        def write(size: int, ends: Callable[[], tuple[int, int]], stated: bool = True) -> None:
            writer.write([article(*ends(), stated) for _ in range(size)], "wire")

        def fresh() -> tuple[int, int]:
            head, tail = divmod(next(pairs), ENTITIES)
            return head, tail + 1

        bare, full = (milliseconds(lambda on=on: write(BATCH, fresh, on)) / BATCH for on in (False, True))
        print(f"In batches, a statement of a new fact adds {1000 * (full - bare):.0f} µs to {1000 * bare:.0f} µs.\n")
        print("sentences  one more, ms  without it, ms  page, ms  bytes on the edge")
        sentences = "SELECT sentences FROM extracted WHERE head = 1"
        for size in (100, 10_000, 100_000):
            while (missing := size - (graph.store.value(sentences) or 0)) > 0:
                write(min(missing, 5000), lambda: (1, 2))
            more, peer = (milliseconds(lambda on=on: write(1, lambda: (1, 2), on), 200) for on in (True, False))
            page = milliseconds(lambda: fact_page(graph.store, "1", "ACQUIRED", "2"))
            length = graph.store.value("SELECT length(properties) FROM extracted WHERE head = 1")
            print(f"{size:>9,}  {more:>12.2f}  {peer:>14.2f}  {page:>8.2f}  {length:>17,}")


if __name__ == "__main__":
    main()
