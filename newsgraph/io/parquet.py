"""Read Parquet as rows."""

from collections.abc import Iterator
from itertools import chain

from newsgraph.core.errors import BadInput
from newsgraph.io.sources import Source
from newsgraph.io.streams import CHUNK, Stream
from newsgraph.io.table import Row, Table, column_name


def parquet_table(source: Source, stream: Stream) -> Table:
    import pyarrow as pa
    import pyarrow.parquet as pq

    def rows() -> Iterator[Row]:
        try:
            with file:
                batches = (batch.to_pylist() for batch in table.iter_batches(1000, use_threads=False))
                for number, cells in enumerate(chain.from_iterable(batches), 1):
                    source.consumed = (source.size or 0) * number // total
                    if not number % 1000:
                        source.on_read()
                    yield Row(number, cells, cells)
        except (pa.ArrowException, OSError, OverflowError) as error:
            raise BadInput(f"the Parquet file is damaged from here on: {error}") from None

    file = source.seekable(stream)
    try:
        table = pq.ParquetFile(file, buffer_size=CHUNK, pre_buffer=False)
    except (pa.ArrowException, OSError) as error:
        file.close()
        raise BadInput(f"the Parquet file is damaged: {error}") from None
    total = table.metadata.num_rows
    return Table(rows(), columns=[column_name(name) for name in table.schema_arrow.names], unit="row")
