"""A series as a Parquet file."""

import io
from collections.abc import Mapping, Sequence

import pyarrow as pa
import pyarrow.parquet as pq

_TYPES = {"entity": pa.string(), "name": pa.string(), "date": pa.date32(), "outside": pa.bool_()}
_TYPES |= dict.fromkeys(["articles", "stories", "low", "high"], pa.int64())


def series_file(rows: Sequence[Mapping[str, object]], columns: Sequence[str]) -> bytes:
    """Each column has its type, even if it is empty."""
    arrays = {name: pa.array([row[name] for row in rows]).cast(_TYPES.get(name, pa.float64())) for name in columns}
    pq.write_table(pa.table(arrays), file := io.BytesIO())
    return file.getvalue()
