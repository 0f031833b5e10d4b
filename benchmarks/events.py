"""What it costs to write events, as one entity gathers reports.

    python -m benchmarks.events

Each article reports the entity's one deal and its earnings, on a day drawn from ten years. The peer is the same writer
on such an article without its reports. No model runs.
"""

import random
import tempfile
from datetime import date, timedelta
from itertools import count

import newsgraph
from benchmarks.facts import milliseconds
from newsgraph.core.findings import Event, Party
from newsgraph.core.records import EVENT_STATUSES, Article, Entity
from newsgraph.graph.annotations.writer import AnnotatedArticle
from newsgraph.graph.articles.writer import ArticleWriter, RunStamp
from newsgraph.graph.entities.writer import EntityWriter

DAYS, BATCH = 3650, 2000
_numbers = count()


def article(day: int, reported: bool = True) -> AnnotatedArticle:
    number = next(_numbers)
    text = f"Acme bought Bolt and made a profit, says source {number}."
    mentions = [(1, 0, 4, 1, 1, 0.9, 1, 1.0), (1, 12, 16, 1, 2, 0.9, 2, 1.0)]
    status, rest = EVENT_STATUSES[number % 3], (0.96, 1, 0, len(text), 1e9, "USD", None, {})
    events = [Event("acquisition", status, 0, (Party("target", 1),), *rest), Event("earnings", status, 0, (), *rest)]
    given = Article(text, str(number), published=(date(2015, 1, 1) + timedelta(day)).isoformat())
    return AnnotatedArticle(given, mentions, {"events": events * reported}, "en", 0)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, newsgraph.open(folder) as graph:
        EntityWriter(graph.store).write([Entity("acme", "Acme"), Entity("bolt", "Bolt")], "firms")
        writer, chance, later = ArticleWriter(graph.store, RunStamp("", 0, ())), random.Random(0), count(DAYS)

        def write(size: int, day: int | None = None, reported: bool = True) -> None:
            writer.write([article(day or chance.randrange(DAYS), reported) for _ in range(size)], "wire")

        print("articles  one more, ms  on a new day, ms  without reports, ms")
        for size in (100, 10_000, 100_000):
            while (missing := size - (graph.store.value("SELECT max(sentences) FROM events") or 0)) > 0:
                write(min(missing, BATCH))
            tasks = lambda: write(1, DAYS - 1), lambda: write(1, next(later)), lambda: write(1, reported=False)
            more, new, peer = (milliseconds(task, 100) for task in tasks)
            print(f"{size:>8,}  {more:>12.2f}  {new:>16.2f}  {peer:>19.2f}")


if __name__ == "__main__":
    main()
