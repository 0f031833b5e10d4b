"""Read the pages of a web archive (WARC), or their extracted texts (WET)."""

from collections.abc import Iterator
from typing import Any

from newsgraph.core.errors import BadInput
from newsgraph.core.records import Article
from newsgraph.ingest.articles.html import MAX_PAGE_BYTES, decoded, page_article
from newsgraph.io.streams import Stream
from newsgraph.io.table import Row, Table


def warc_table(stream: Stream) -> Table:
    from warcio.archiveiterator import ArchiveIterator
    from warcio.exceptions import ArchiveLoadFailed

    def rows() -> Iterator[Row]:
        try:
            for number, record in enumerate(records := ArchiveIterator(stream), 1):
                if not record.rec_type:
                    raise ArchiveLoadFailed("a record has no WARC-Type. Its line ends may have been changed")
                if record.rec_type in ("response", "resource", "conversion"):
                    capture, faults = _capture(record), records.err_count
                    records.read_to_end()
                    yield Row(number, parsed=capture and (*capture, records.err_count == faults))
        except ArchiveLoadFailed as error:
            raise BadInput(f"the web archive is damaged from here on: {error}") from None

    return Table(rows(), unit="record")


def _capture(record: Any) -> tuple[str, str, bytes] | None:
    http = record.http_headers
    content_type = (http or record.rec_headers).get_header("Content-Type") or ""
    wanted = "html" in content_type.lower() or record.rec_type == "conversion"
    if not wanted or (http and http.get_statuscode() != "200"):
        return None
    content = record.content_stream().read(MAX_PAGE_BYTES + 1)
    if len(content) <= MAX_PAGE_BYTES and not record.raw_stream.read(1) and getattr(record.raw_stream, "limit", None):
        raise BadInput("the web archive ends early: it was cut off, perhaps in the download")
    return record.rec_headers.get_header("WARC-Target-URI"), content_type, content


def warc_articles(row: Row, encoding: str) -> list[Article]:
    """The day of the crawl is not the day of publication, and is not taken for it."""
    if not row.parsed:
        return []
    url, content_type, content, whole = row.parsed
    if not whole:
        raise BadInput("it is longer than its Content-Length says. The archive may have been edited as text")
    if "html" in content_type.lower():
        return [page] if (page := page_article(content, url, content_type, encoding)) else []
    title, _, text = decoded(content, "utf-8").partition("\n")
    title = title.removesuffix("\r")
    return [Article(text, title=title, url=url) if text.strip() else Article(title, url=url)]
