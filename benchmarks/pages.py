"""Time the server on loopback, beside the same entity page from Cypher on Neo4j.

    python -m benchmarks.pages LARGE SMALL NEWS [latency] [briefings] [throughput] [linking] [stalls]

LARGE and SMALL are database folders from `benchmarks.archive`, of 1,000,000 and 10,000 articles. NEWS is a JSON Lines
file of real articles. `throughput` needs wrk, the jars that `make test-neo4j` fetches, and a NEO4J_PAGE_CACHE that
holds the graph. The figures marked CPU are the server's own, and hold on a busy machine too.
"""

import argparse
import json
import os
import random
import re
import resource
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import date, timedelta
from functools import partial
from http.client import HTTPConnection
from itertools import cycle, islice
from pathlib import Path
from urllib.parse import quote, urlencode

import neo4j
import numpy as np
from xopen import xopen

import newsgraph
from benchmarks.cypher_page import CYPHER, encoded
from dev.neo4j.local import LocalNeo4j
from newsgraph.graph.neo4j.settings import Settings
from newsgraph.queries.clusters.blocks import FOLDER as CLUSTERS

SECONDS, CLIENTS = 15, 8


def cpu_of(pid: int) -> float:
    """Seconds, of a process with its threads and children. Linux only."""
    seconds = 0.0
    for task in Path(f"/proc/{pid}/task").iterdir():
        with suppress(FileNotFoundError, ProcessLookupError):
            seconds += int((task / "schedstat").read_text().split()[0]) / 1e9
            seconds += sum(cpu_of(int(child)) for child in (task / "children").read_text().split())
    return seconds


class Served:
    def __init__(self, port: int, pid: int) -> None:
        self.port, self.pid, self.connection = port, pid, HTTPConnection("127.0.0.1", port)
        self.headers: dict[str, str] = {}

    def ask(self, path: str, body: bytes | None = None) -> bytes:
        self.connection.request("POST" if body else "GET", path, body, self.headers)
        reply = self.connection.getresponse()
        content = reply.read()
        assert reply.status == 200, (path, content)
        return content

    def time(self, what: str, requests: list[str] | list[tuple[str, bytes]]) -> None:
        self.connection.close()
        wall, cpu = [], []
        for request in requests:
            used, started = cpu_of(self.pid), time.perf_counter()
            self.ask(*([request] if isinstance(request, str) else request))
            wall.append(time.perf_counter() - started)
            cpu.append(cpu_of(self.pid) - used)
        median, p95, cpu_median, cpu_p95 = 1000 * np.percentile([wall, cpu], [50, 95], axis=1).T.ravel()
        show(what, f"median {median:6.1f}  p95 {p95:6.1f} ms   CPU {cpu_median:6.1f} {cpu_p95:6.1f}")


def served(folder: Path, workers: int = 1) -> AbstractContextManager[Served]:
    return running(["newsgraph", "serve", "--db", str(folder)], workers)


@contextmanager
def running(module: list[str], workers: int, **environment: str) -> Iterator[Served]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    line = [sys.executable, "-m", *module, "--port", str(port), "--workers", str(workers)]
    with subprocess.Popen(line, stderr=subprocess.DEVNULL, env=os.environ | environment) as process:
        try:
            while process.poll() is None:
                with suppress(OSError):
                    Served(port, process.pid).ask("/healthz")
                    break
                time.sleep(0.5)
            time.sleep(10 * (workers - 1))  # for the others to start
            yield Served(port, process.pid)
        finally:
            process.terminate()


def show(what: str, figures: str) -> None:
    print(f"{what:<52}{figures:<62}load {os.getloadavg()[0]:.1f}", flush=True)


def in_the_news(folder: Path) -> list[tuple[str, str, int]]:
    """Ids, names and numbers of articles, the most-named first."""
    query = """SELECT id, name, named FROM (SELECT entity, sum(articles) AS named FROM rollups GROUP BY entity)
        CROSS JOIN entities ON key = entity ORDER BY named DESC"""
    with newsgraph.open(folder, create=False) as graph:
        return graph.store.db.execute(query).fetchall()


def ordinary(entities: list[tuple[str, str, int]], count: int) -> list[str]:
    """Drawn evenly from all that an article names."""
    return [id for id, _, _ in random.Random(0).choices(entities, k=count)]


def page(id: str) -> str:
    return f"/api/entities/{quote(id)}"


def searches(news: Path, ids: list[str]) -> dict[str, list[dict[str, str]]]:
    """Words come from real headlines, so the common ones come often."""
    chance = random.Random(0)
    titles = [words for each in read(news, 400) if len(words := re.findall(r"[a-z]{3,}", each["title"].lower())) > 3]

    def each(make: object) -> list[dict[str, str]]:
        return [make(*words[chance.randrange(len(words) - 2) :][:3]) for words in chance.sample(titles, 60)]

    return {
        "a word": each(lambda a, b, c: {"q": a}),
        "a phrase": each(lambda a, b, c: {"q": f'"{a} {b}"'}),
        "AND, OR and NOT": each(lambda a, b, c: {"q": f"({a} OR {b}) NOT {c}"}),
        "a word and an entity": each(lambda a, b, c: {"q": a, "entity": chance.choice(ids)}),
        "words, a year and a sentiment": each(
            lambda a, b, c: {"q": f"{a} {b}", "since": "2020", "until": "2020", "sentiment": "negative"}
        ),
        "two words, by relevance": each(lambda a, b, c: {"q": f"{a} {c}", "order": "relevance"}),
        "a start of a word": each(lambda a, b, c: {"q": f"{max(a, b, key=len)[:6]}*"}),
    }


def read(news: Path, count: int) -> list[dict[str, str]]:
    with xopen(news, threads=0) as lines:
        return [{key: json.loads(line)[key] for key in ("title", "text")} for line in islice(lines, count)]


def latency(large: Path, small: Path, news: Path) -> None:
    for folder in (small, large):
        entities, chance = in_the_news(folder), random.Random(0)
        with served(folder) as server:
            server.time(f"{folder.name}: ordinary entity", list(map(page, ordinary(entities, 500))))
            server.time(f"{folder.name}: the most-named, in {entities[0][2]:,}", [page(entities[0][0])] * 100)
            if folder == small:
                continue
            ids, names, weights = zip(*entities, strict=True)
            popular = chance.choices(ids, weights, k=200)
            server.time("entity, drawn by its number of articles", list(map(page, popular)))
            server.time("the same as HTML", [page(id).removeprefix("/api") for id in popular])
            typed = [name[: chance.randint(1, len(name))] for name in chance.sample(names, 300)]
            typed += [name[:2] + name[3:] for name in chance.sample(names, 100)]
            server.time("entity search", [f"/api/entities?q={quote(name)}" for name in typed])
            kinds = searches(news, popular)
            for kind, some in kinds.items():
                server.time(f"article search: {kind}", [f"/api/articles?{urlencode(each)}" for each in some])
            mixed = [urlencode(each) for some in kinds.values() for each in some]
            server.time("article search: all of those", [f"/api/articles?{query}" for query in mixed])
            for route in ("/api/timeline", "/api/breakdown", "/search"):
                server.time(route, [f"{route}?{query}" for query in mixed[::10] if "order" not in query])
            latest = [each["id"] for each in json.loads(server.ask("/api/articles"))["articles"]]
            server.time("/api/similar", [f"/api/similar?article={id}" for id in latest])
            server.time(
                "/api/paths",
                [
                    "/api/paths?" + urlencode({"from": a, "to": b})
                    for a, b in zip(popular, ordinary(entities, 20), strict=False)
                ],
            )
            for route in ("/api/trends", "/"):
                server.time(route, [route] * 10)


def briefings(folder: Path) -> None:
    """For 30 entities, drawn by their numbers of articles. A week is asked for once, so its days are not yet clustered.

    It adds 1,000 readers with 200 reads each to the folder, and takes them out again.
    """
    ids, _, weights = zip(*in_the_news(folder), strict=True)
    chance, token = random.Random(0), "a-token-for-the-benchmark"
    shutil.rmtree(folder / "derived" / CLUSTERS, ignore_errors=True)
    with newsgraph.open(folder, create=False) as graph:
        recent = graph.search(limit=5000, copies=True)["articles"]
        reads = ((reader, it) for reader in range(1000) for it in chance.sample(recent, 200))
        graph.add_reads({"reader": reader, "article": it["id"], "time": it["published"]} for reader, it in reads)

    def asked(route: str, periods: list[tuple[object, object]], **more: object) -> list[str]:
        lists = (list(dict.fromkeys(chance.choices(ids, weights, k=60)))[:30] for _ in periods)
        given = (
            {"entity": it, "since": since, "until": until} for it, (since, until) in zip(lists, periods, strict=True)
        )
        return [f"{route}?{urlencode(each | more, doseq=True)}" for each in given]

    years = [(year, year) for year in range(2016, 2026)]
    weeks = [(day := date(2017, 1, 2) + timedelta(70 * n), day + timedelta(6)) for n in range(41)]
    with running(["newsgraph", "serve", "--db", str(folder)], 1, NEWSGRAPH_TOKEN=token) as server:
        server.headers = {"authorization": f"Bearer {token}"}
        first, *digests = asked("/api/digest", weeks)
        server.ask(first)  # which loads the libraries
        server.time("a year's series", asked("/api/series", years * 4))
        server.time(
            "the same by New York's close", asked("/api/series", years, time_zone="America/New_York", day_ends=16)
        )
        server.time("a week's briefing", digests)
        server.time("the same again", digests)
        server.time("a year's comparison", asked("/api/compare", years))
        server.time(
            "a week's clusters",
            [f"/api/clusters?since={it[0] + timedelta(30)}&until={it[1] + timedelta(30)}" for it in weeks],
        )
        server.time("recommendations", [f"/api/recommendations?reader={reader}" for reader in range(200)])
    with newsgraph.open(folder, create=False) as graph:
        graph.remove(origin="reads")


def throughput(folder: Path) -> None:
    """Ours, and then Neo4j's: straight from its driver, and behind the same web server."""
    ids = ordinary(in_the_news(folder), 20_000)
    with served(folder, workers=2) as server:
        _under_load(f"{folder.name}: entity pages", server, ids)
    with copied_to_neo4j(folder) as local:
        shares = [ids[number::CLIENTS] for number in range(CLIENTS)]
        with ProcessPoolExecutor(CLIENTS) as clients:
            for _ in range(6):  # the last one counts: Java needs that long to warm
                used = cpu_of(local._process.pid)
                pages, cpu = map(sum, zip(*clients.map(partial(_ask_neo4j, local.settings), shares), strict=True))
        _show_rate("  from Neo4j's driver, with no web server", pages, cpu + cpu_of(local._process.pid) - used)
        peer = ["uvicorn", "benchmarks.cypher_page:application", "--factory", "--no-access-log"]
        with running(peer, 2, **local.environment) as server:
            _under_load("  from Neo4j, behind the same web server", server, ids, local._process.pid)


@contextmanager
def copied_to_neo4j(folder: Path) -> Iterator[LocalNeo4j]:
    with tempfile.TemporaryDirectory() as home:
        local = LocalNeo4j(Path(home, "neo4j"))
        with newsgraph.open(folder, create=False) as graph:
            graph.export(files := Path(home, "import"), "neo4j-admin")
        local.admin("dbms", "set-initial-password", local.settings.password, folder=files)
        local.admin("database", "import", "full", "neo4j", "@import.args", folder=files)
        local.start()
        try:
            local.run("CREATE INDEX FOR (e:Entity) ON (e.id)")
            local.run("CALL db.awaitIndexes(600)")
            yield local
        finally:
            local.kill()


def _under_load(what: str, server: Served, ids: list[str], *helpers: int) -> None:
    with tempfile.NamedTemporaryFile("w") as script:
        script.write(f"paths = {{{json.dumps(list(map(page, ids)))[1:-1]}}}; at = 0\n")
        script.write('request = function() at = at % #paths + 1; return wrk.format("GET", paths[at]) end\n')
        script.flush()
        options = f"-t1 -c32 -d{SECONDS}s --timeout=10s -s {script.name} http://127.0.0.1:{server.port}"
        runs = []
        for _ in range(5):  # the best counts: one worker may happen to accept nearly all the connections
            used = sum(map(cpu_of, pids := [server.pid, *helpers]))
            report = subprocess.run(["wrk", *options.split()], check=True, capture_output=True, text=True).stdout
            assert "Non-2xx" not in report, report
            runs.append((int(re.search(r"(\d+) requests in", report)[1]), sum(map(cpu_of, pids)) - used))
    _show_rate(what, *max(runs))


def _show_rate(what: str, pages: int, cpu: float) -> None:
    show(
        what,
        f"{pages / SECONDS:,.0f} a second   CPU {1000 * cpu / pages:.2f} ms, or {2 * pages / cpu:,.0f} on two cores",
    )


def _ask_neo4j(settings: Settings, ids: list[str]) -> tuple[int, float]:
    count, used, end = 0, time.process_time(), time.monotonic() + SECONDS
    with (
        neo4j.GraphDatabase.driver(settings.uri, auth=("neo4j", settings.password)) as driver,
        driver.session() as session,
    ):
        for id in cycle(ids):
            encoded(session.run(CYPHER, id=id).single(strict=True))
            count += 1
            if time.monotonic() > end:
                break
    return count, time.process_time() - used


def linking(small: Path, news: Path) -> None:
    """The command line's start is taken off, as the server has had its own."""

    def command(path: str) -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        options = ["--db", small, "--no-store", "--out", os.devnull, "--workers", "1", "--effort", "fast"]
        subprocess.run([sys.executable, "-m", "newsgraph", "link", path, *options], check=True, capture_output=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    articles = read(news, 3000)
    with served(small) as server, tempfile.TemporaryDirectory() as scratch:
        words = np.median([len(each["text"].split()) for each in articles[:200]])
        for query in ("?effort=fast", "?effort=fast&only=links"):
            server.time(
                f"POST /api/link{query}, {words:.0f} words",
                [(f"/api/link{query}", json.dumps(each).encode()) for each in articles[:200]],
            )
        for name, some in (("one", articles[:1]), ("all", articles)):
            Path(scratch, f"{name}.jsonl").write_text("".join(json.dumps(each) + "\n" for each in some))
        bodies = [json.dumps(articles[at : at + 500]).encode() for at in range(0, len(articles), 500)]
        server.ask("/api/link?effort=fast", bodies[0])
        server.ask("/api/link?effort=fast", bodies[0])
        used = cpu_of(server.pid)
        for body in bodies:
            server.ask("/api/link?effort=fast", body)
        batch, own = cpu_of(server.pid) - used, command(f"{scratch}/all.jsonl") - command(f"{scratch}/one.jsonl")
        show("batches of 500 over HTTP", f"CPU {batch:.1f} s, {batch / own:.2f} times the command line's {own:.1f} s")


def stalls(folder: Path, news: Path) -> None:
    pages = list(map(page, ordinary(in_the_news(folder), 300)))
    heavy = {
        "a batch of 3,000": ("/api/link?effort=fast", json.dumps(read(news, 3000)).encode()),
        "the broadest searches": ("/api/timeline?" + urlencode({"q": '"of the" OR "in the" OR con*'}), None),
    }
    with served(folder) as server, ThreadPoolExecutor(1) as pool:
        server.time("ordinary entity, alone", pages)
        for name, request in heavy.items():
            done: list[bool] = []

            def keep_busy(request: tuple[str, bytes | None] = request, done: list[bool] = done) -> None:
                while not done:
                    Served(server.port, server.pid).ask(*request)

            busy = pool.submit(keep_busy)
            time.sleep(5)
            server.time(f"ordinary entity, beside {name}", pages)
            done.append(True)
            busy.result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("large", "small", "news"):
        parser.add_argument(name, type=Path)
    parser.add_argument("parts", nargs="*")
    given = parser.parse_args()
    parts = {
        "latency": lambda: latency(given.large, given.small, given.news),
        "briefings": lambda: briefings(given.large),
        "throughput": lambda: throughput(given.large),
        "linking": lambda: linking(given.small, given.news),
        "stalls": lambda: stalls(given.large, given.news),
    }
    for part in given.parts or parts:
        parts[part]()


if __name__ == "__main__":
    main()
