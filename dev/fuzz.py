"""Feed random text to the kernels, with their bounds checks on, and damaged files to the readers.

    python -m dev.fuzz tokens texts files --rounds 2000 [--seeds FOLDER]

The kernels are compiled again for this, into a cache of their own. The files that it damages are a few small ones of
each format, and those under --seeds. A failure names the round, which is the seed that repeats it.
"""

import argparse
import gzip
import json
import logging
import os
import random
import re
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

import newsgraph
from newsgraph.cli.commands.demo import SAMPLE

if TYPE_CHECKING:
    from newsgraph.library import Graph

_NEWS = [json.loads(line)["text"] for line in (SAMPLE / "articles.jsonl").read_text().splitlines()]
_WORDS = " ".join(_NEWS).split()
_ODD = [
    *"aB7.'’\"“”#@$€%_:/-–—,;()&+?!… \t\n\r\0\x85\xa0\u0301\u200d\u202e\ufeff\uffff😀北京のا İßǅﬁ\U0010ffff",
    *("http://", "www.", "Inc.", "'s", "\r\n", "\n\n", "$3.5bn", "1,000", "2024", "he", "the company", "not", "and"),
]
_SYNTAX = [
    *(
        b'"',
        b"'",
        b",",
        b";",
        b"\t",
        b"\n",
        b"\r",
        b"\0",
        b"\xff",
        b"\xef\xbb\xbf",
        b"\\",
        b"\\ud800",
        b"|",
        b"<",
        b">",
    ),
    *(b"{", b"}", b"[", b"]", b"[[", b"{{", b"&#x0;", b"-1", b"1e999", b"9" * 30, b"NaN", b"0000-00-00"),
]
_VALUES = [b"null", b"[]", b"{}", b'""', b"0", b"-1e30", b"true", b'[[1], {"a": null}]', b'"\\u0000"', b"9" * 30]
_VALUE = re.compile(rb'(?<=[:\[]) ?("[^"\n]*"|[\d.]+|\{[^{}]*\}|\[[^\[\]]*\])')
_LARGEST = 60_000  # bytes of a seed

SEEDS = {
    "entities.csv": b'id,name,type,aliases,popularity\nz,Zyntrel,organization,ZT|"Zyn",1.5\ny,"Voss, H",person,,\n',
    "edges.tsv": b"source\ttype\ttarget\tstatus\tdate\nz\tFOUNDED_BY\ty\tpast\t2020-01-02\n",
    "aliases.jsonl": b'{"id": "z", "alias": "Zyn", "count": 3}\n{"id": "y", "alias": "Voss"}\n',
    "follows.csv": b"follower,followed,network\nann,bob,twitter\n",
    "dump.json": b'[\n{"type":"item","id":"Q9","labels":{"en":{"language":"en","value":"Zyn"}},"aliases":[],"claims":'
    b'{"P112":[{"mainsnak":{"snaktype":"value","datavalue":{"value":{"numeric-id":5}}},"rank":"normal"}]}}\n]\n',
    "graph.ttl": b"@prefix s: <https://schema.org/> .\n"
    b'<urn:z> a s:Organization ; s:name "Zyn"@en ; s:founder <urn:y> .\n',
    "news.csv": b'id,title,text,published,author\n1,Deal,"Facebook bought\nInstagram.",2024-03-01T10:00Z,Ann Lee\n',
    "news.json": b'[{"text": "Facebook bought Instagram.", "published": 1700000000, "url": "https://example.org/a"}]',
    "feed.xml": b'<?xml version="1.0"?><rss version="2.0"><channel><item><title>Deal</title>'
    b"<description>Facebook bought &lt;b&gt;Instagram&lt;/b&gt;.</description>"
    b"<pubDate>Fri, 01 Mar 2024 10:00:00 GMT</pubDate></item></channel></rss>",
}


def random_text(chance: random.Random) -> str:
    """News, its words in any order, or neither, with odd characters strewn in."""
    words = chance.choice([chance.choice(_NEWS).split(), chance.choices(_WORDS, k=chance.randrange(80)), []])
    pieces = [f"{word} " for word in words]
    for _ in range(chance.choice([0, 3, 30])):
        odd = chance.choice([*_ODD, chr(chance.randrange(0xD800))]) * chance.choices([1, 2, 300], [30, 3, 1])[0]
        pieces.insert(chance.randint(0, len(pieces)), odd)
    text = chance.choices([str, str.upper, str.lower, str.title], [7, 1, 1, 1])[0]("".join(pieces))
    return text[: chance.choice([None, chance.randint(0, len(text))])]


def random_articles(chance: random.Random, count: int) -> list[dict[str, str | None]]:
    return [
        {
            "id": str(number),
            "title": chance.choice([None, random_text(chance)[:90].strip()]),
            "text": random_text(chance),
            "language": chance.choices([None, "en", "de", "zh", "sw"], [5, 5, 1, 1, 1])[0],
        }
        for number in range(count)
    ]


def damaged(content: bytes, chance: random.Random) -> bytes:
    for _ in range(chance.choice([1, 1, 2, 8])):
        start = chance.randint(0, len(content))
        end = start + chance.choice([0, 1, 5, 50])
        new = chance.choice([b"", chance.choice(_SYNTAX), chance.randbytes(1), content[start:end] * 2])
        if chance.random() < 0.5 and (values := list(_VALUE.finditer(content))):  # still JSON, of another shape
            (start, end), new = chance.choice(values).span(), chance.choice(_VALUES)
        content = content[:start] + new + content[end:]
    return content[: chance.randint(0, len(content))] if chance.random() < 0.1 else content


def spans_in(part: object) -> Iterator[dict[str, object]]:
    if isinstance(part, dict) and "start" in part:
        yield part
    for inner in part.values() if isinstance(part, dict) else part if isinstance(part, list) else ():
        yield from spans_in(inner)


def fuzz_tokens(chance: random.Random) -> None:
    from newsgraph.text.tokens import tokenise

    texts = [random_text(chance) for _ in range(chance.randint(1, 5))]
    batch = tokenise(texts)
    for number, text in enumerate(texts):
        own, origin = slice(*batch.first_token[number : number + 2]), batch.first_character[number]
        edges = [
            at - origin for span in zip(batch.tokens.start[own], batch.tokens.end[own], strict=True) for at in span
        ]
        assert [0, *edges, len(text)] == sorted([0, *edges, len(text)]), text


def fuzz_texts(graph: "Graph", chance: random.Random) -> None:
    """Every span of a record lies in its field, and holds the text that the record gives."""
    for article in random_articles(chance, 3):
        for span in spans_in(graph.annotate(article)):
            field = article[span.get("field", "text")]
            assert 0 <= span["start"] < span["end"] <= len(field), (span, article)
            assert span.get("text") in (None, field[span["start"] : span["end"]]), (span, article)


def fuzz_files(graph: "Graph", chance: random.Random, seeds: dict[str, bytes] = SEEDS) -> None:
    """A reader may refuse a file or its rows, in its own words, and nothing else."""
    name = chance.choice(sorted(seeds))
    (path := graph.folder.parent / name).write_bytes(damaged(seeds[name], chance))
    for read in (graph.load, graph.link):
        with suppress(newsgraph.NewsgraphError):
            read(path, update=True)


def seeds_under(folder: Path) -> dict[str, bytes]:
    """A few of each folder, unpacked. A long one is cut at a line's end."""
    seeds = {}
    for home in sorted({path.parent for path in folder.rglob("*") if path.is_file()}):
        for path in sorted(filter(Path.is_file, home.iterdir()))[:20]:
            with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
                content = file.read(_LARGEST)
            whole = len(content) < _LARGEST
            seeds[f"{home.name}-{path.name.removesuffix('.gz')}"] = content if whole else content.rpartition(b"\n")[0]
    return seeds


def failures(name: str, fuzz: Callable[[random.Random], None], rounds: range) -> int:
    """Each line of the code that fails is shown once."""
    frames = set()
    for seed in rounds:
        try:
            fuzz(random.Random(seed))
        except Exception as error:
            if (frame := traceback.format_tb(error.__traceback__)[-1]) not in frames:
                print(f"{name}, round {seed}:", "".join(traceback.format_exception(error, limit=-5))[-2500:])
            frames.add(frame)
    print(f"{name}: {len(rounds):,} rounds, {len(frames)} faults", flush=True)
    return len(frames)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("targets", nargs="+", choices=["tokens", "texts", "files"])
    parser.add_argument("--rounds", type=int, default=2000)
    parser.add_argument("--first", type=int, default=0, help="round")
    parser.add_argument("--seeds", type=Path)
    options = parser.parse_args()
    cache = Path(os.environ.get("NEWSGRAPH_CACHE") or platformdirs.user_cache_path("newsgraph"))
    os.environ |= {"NUMBA_BOUNDSCHECK": "1", "NEWSGRAPH_CACHE": str(cache / "checked")}  # before numba is imported
    logging.disable(logging.WARNING)
    seeds = SEEDS | (seeds_under(options.seeds) if options.seeds else {})
    with tempfile.TemporaryDirectory() as scratch, newsgraph.open(Path(scratch, "db")) as graph:
        graph.neo4j = None
        if options.targets != ["tokens"]:
            graph.load(SAMPLE / "entities.csv", SAMPLE / "edges.csv")
        targets = {
            "tokens": fuzz_tokens,
            "texts": lambda chance: fuzz_texts(graph, chance),
            "files": lambda chance: fuzz_files(graph, chance, seeds),
        }
        rounds = range(options.first, options.first + options.rounds)
        found = sum(failures(name, targets[name], rounds) for name in options.targets)
        faulty = [finding for finding in graph.check(dry_run=True) if finding.faults]
    sys.exit(f"{found} faults. The store: {faulty or 'sound'}" if found or faulty else 0)


if __name__ == "__main__":
    main()
