import io
import json

import pyarrow.parquet as pq
import pytest

from newsgraph import NewsgraphError
from newsgraph.cli.commands.demo import SAMPLE
from newsgraph.ingest import parquet_output
from newsgraph.ingest.articles import batches


def filled(value):
    """Parquet has a null where a record has no key."""
    if isinstance(value, dict):
        return {key: filled(each) for key, each in value.items() if each is not None}
    return list(map(filled, value)) if isinstance(value, list) else value


def test_parquet_holds_every_field_of_the_records(sample, tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "BATCH", 2000)
    monkeypatch.setattr(parquet_output, "_HELD", 20_000)
    lines = io.BytesIO()
    for out in (lines, tmp_path / "out.parquet"):
        sample.link(SAMPLE / "articles.jsonl", out=out, store=False, explain=True, workers=1)
    rows = pq.read_table(tmp_path / "out.parquet").drop_columns(["published", "month"]).to_pylist()
    records = map(json.loads, lines.getvalue().splitlines())
    assert len(rows) == 20
    assert all(any(row[key] for row in rows) for key in ("events", "quotes", "tone"))
    assert {row["id"]: filled(row) for row in rows} == {record["id"]: filled(record) for record in records}


def test_partitions_are_months_and_are_never_overwritten(sample, tmp_path):
    given = [{"text": "Google grew.", "published": "2024-03-09"}, {"text": ""}]
    sample.link(given, out=(out := tmp_path / "out.parquet"), store=False)
    assert sorted(path.name for path in out.iterdir()) == ["month=2024-03", "month=unknown"]
    with pytest.raises(NewsgraphError, match="is not empty"):
        sample.link(given, out=out, store=False)
    assert pq.read_table(out).num_rows == 2
