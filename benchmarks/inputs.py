"""Large inputs for the benchmarks: copies of the real files in the data folder, each copy with ids of its own."""

import csv
import gzip
import io
import json
import re
from itertools import cycle, islice
from pathlib import Path

from xopen import xopen

# The table whose rows each kind of reference points to, as in a whole export. The sample's point to nothing.
_REFERENCES = {"person": "people", "partner": "people", "funding_round": "funding_rounds", "event": "events"}


def _read(path: Path) -> bytes:
    with xopen(path, "rb", threads=0) as file:
        return file.read()


def wikidata(data: Path, out: Path, count: int) -> Path:
    dumps = data / "formats/wikidata/dumps"
    text = _read(dumps / "sample_wikidata_items.json.bz2") + _read(dumps / "wikibase-dump-filter-entities.json.gz")
    lines = [line.rstrip(b",") for line in text.splitlines() if line.startswith(b"{")]
    with out.open("wb") as file:
        for number, line in enumerate(islice(cycle(lines), count), 10**8):
            file.write(re.sub(rb'"id": ?"Q\d+"', b'"id":"Q%d"' % number, line, count=1) + b",\n")
    return out


def _triples(path: Path, out: Path, copies: int, before: bytes, mark: bytes) -> Path:
    text = _read(path)
    with out.open("wb") as file:
        file.writelines(text.replace(before, before + mark % copy) for copy in range(1000, 1000 + copies))
    return out


def dbpedia(data: Path, out: Path, copies: int) -> Path:
    return _triples(data / "formats/rdf/dbpedia-fragment.ttl.gz", out, copies, b"/resource/", b"%d_")


def truthy(data: Path, out: Path, copies: int) -> Path:
    return _triples(data / "formats/wikidata/truthy-derived.nt.gz", out, copies, b"/entity/Q", b"%d")


def crunchbase(data: Path, out: Path, copies: int) -> Path:
    sample = data / "formats/crunchbase/bulk-v4-sample"
    tables = {path.stem: list(csv.DictReader(io.StringIO(path.read_text("utf-8")))) for path in sample.iterdir()}
    # These describe entities that other tables list.
    about = {
        "organization_descriptions": "organizations",
        "org_parents": "organizations",
        "people_descriptions": "people",
    }
    out.mkdir()
    for name, rows in tables.items():
        with (out / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            for copy in range(copies):
                for at, row in enumerate(rows):
                    if name in about:
                        row = row | {key: tables[about[name]][at][key] for key in ("uuid", "name", "permalink")}
                    writer.writerow(_copied(row, copy, copies, at, tables))
    return out


def _copied(
    row: dict[str, str], copy: int, copies: int, at: int, tables: dict[str, list[dict[str, str]]]
) -> dict[str, str]:
    row = row | {
        "uuid": f"{row['uuid'][:-4]}{copy:04x}",
        "permalink": row["permalink"] and f"{row['permalink']}-{copy}",
    }
    for shift, role in enumerate(column.removesuffix("_uuid") for column in list(row) if column.endswith("_uuid")):
        target, other = (
            tables[_REFERENCES.get(role, "organizations")][(at + shift + 1) % 50],
            (copy * 31 + at * 7) % copies,
        )
        row[f"{role}_uuid"] = f"{target['uuid'][:-4]}{other:04x}"
        if f"{role}_cb_url" in row:
            row[f"{role}_cb_url"] = f"{target['cb_url']}-{other}"
    return row


def articles(data: Path, count: int) -> list[dict[str, str]]:
    with gzip.open(data / "news/allsides-tech-business.jsonl.gz") as lines:
        real = [json.loads(line) for line in islice(lines, 500)]
    return [
        {"id": str(n), "title": each["title"], "text": each["text"]}
        for n, each in enumerate(islice(cycle(real), count))
    ]
