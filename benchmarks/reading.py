"""The readers' memory at ten times the input, and the article bodies found in web pages.

python -m benchmarks.reading DATA [memory|bodies]
"""

import csv
import gzip
import io
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from xml.sax.saxutils import escape

from benchmarks import inputs
from newsgraph.graph.store.database import Store
from newsgraph.ingest import load
from newsgraph.ingest.articles import batches
from newsgraph.ingest.articles.html import page_article
from newsgraph.ingest.entities.readers import Recogniser
from newsgraph.ingest.entities.wikidata.items import ItemReader
from newsgraph.ingest.options import LoadOptions, ReadOptions
from newsgraph.ingest.resume import Checkpoints
from newsgraph.io.batches import batches_of, readers_of
from newsgraph.io.rejects import Rejects
from newsgraph.io.sources import find_sources


def bodies(data: Path) -> None:
    scores = []
    for id, truth in json.loads((data / "formats/html/ground-truth.json").read_text("utf-8")).items():
        article = page_article(gzip.decompress((data / f"formats/html/pages/{id}.html.gz").read_bytes()))
        found, meant = (
            Counter(re.findall(r"\w+", text)) for text in (article.text if article else "", truth["articleBody"])
        )
        scores.append(2 * (found & meant).total() / max(found.total() + meant.total(), 1))
    print(f"bodies: mean word F1 {sum(scores) / len(scores):.3f} on {len(scores)} pages (target: 0.96)")


def write(format: str, data: Path, out: Path, scale: int) -> str:
    """Returns the command that reads it."""
    if format in ("wikidata", "dbpedia", "crunchbase"):
        getattr(inputs, format)(data, out, scale * {"wikidata": 600, "dbpedia": 5, "crunchbase": 250}[format])
    elif format in ("turtle", "rdf/xml", "json-ld"):
        import pyoxigraph as ox

        triples = ox.parse(path=inputs.dbpedia(data, out.with_suffix(".nt"), 5 * scale), format=ox.RdfFormat.N_TRIPLES)
        named = (each for each in triples if re.search(r"/[A-Za-z]\w*$", each.predicate.value, re.ASCII))
        syntax = {"turtle": ox.RdfFormat.TURTLE, "rdf/xml": ox.RdfFormat.RDF_XML, "json-ld": ox.RdfFormat.JSON_LD}[
            format
        ]
        ox.serialize(named, out, syntax, prefixes={"p": "http://dbpedia.org/property/"})
    else:
        _write_articles(format, inputs.articles(data, (100 if format == "mediawiki" else 1500) * scale), out)
        return "link"
    return "load"


def _write_articles(format: str, rows: list[dict[str, str]], out: Path) -> None:
    if format == "parquet":
        import pyarrow as pa
        import pyarrow.parquet as pq

        pq.write_table(pa.Table.from_pylist(rows), out, row_group_size=1000)
    elif format == "wet":
        from warcio.warcwriter import WARCWriter

        with out.open("wb") as file:
            writer = WARCWriter(file)
            for row in rows:
                text, url = row["text"].encode(), f"https://a.example/{row['id']}"
                writer.write_record(
                    writer.create_warc_record(
                        url, "conversion", io.BytesIO(text), len(text), warc_content_type="text/plain"
                    )
                )
    else:
        with out.open("w", newline="", encoding="utf-8") as text_file:
            if format == "csv":
                csv.writer(text_file).writerows([rows[0], *(row.values() for row in rows)])
            elif format == "jsonl":
                text_file.writelines(json.dumps(row) + "\n" for row in rows)
            elif format == "json":
                json.dump({"articles": rows}, text_file, indent=1)
            else:
                page = "<page><title>{id}</title><revision><text>{}</text></revision></page>"
                text_file.write(
                    f"<mediawiki>{''.join(page.format(escape(row['text']), id=row['id']) for row in rows)}</mediawiki>"
                )


def read(command: str, path: str) -> None:
    """Reads it all, stores nothing, and prints this process's peak."""
    with tempfile.TemporaryDirectory() as folder:
        rejects, sources = Rejects(Path(folder)), find_sources([path])
        store, items = Store(Path(folder), create=True), ItemReader(["en"], lambda _: True)
        recognise = Recogniser(store, Checkpoints(store, LoadOptions()), items, rejects)
        records = batches_of(readers_of(sources, recognise, rejects), load.weight, load.BATCH, rejects)
        assert sum(
            len(batch.items)
            for batch in (records if command == "load" else batches.read_articles(sources, ReadOptions(), rejects))
        )
        assert not rejects.count, rejects.first_causes
    print(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def memory(data: Path) -> None:
    formats = "wikidata dbpedia turtle rdf/xml json-ld crunchbase csv jsonl json parquet wet mediawiki"
    for format in formats.split():
        peaks = []
        for scale in (1, 10):
            with tempfile.TemporaryDirectory() as scratch:
                command = write(format, data, path := Path(scratch, "input"), scale)
                peaks.append(
                    int(subprocess.check_output([sys.executable, "-m", "benchmarks.reading", path, command])) / 2**10
                )
        print(
            f"{format}: {peaks[0]:.0f} MB, then {peaks[1]:.0f} MB: {peaks[1] / peaks[0]:.2f} times (target: 1.5)",
            flush=True,
        )


if __name__ == "__main__":
    if sys.argv[2:] in (["load"], ["link"]):
        read(sys.argv[2], sys.argv[1])
    else:
        for name in sys.argv[2:] or ["bodies", "memory"]:
            {"bodies": bodies, "memory": memory}[name](Path(sys.argv[1]))
