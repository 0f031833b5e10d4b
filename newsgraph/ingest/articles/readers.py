"""Find the reader for a file that was given to `link`."""

import re
from collections.abc import Callable, Iterator

from newsgraph.core.errors import BadInput
from newsgraph.core.records import MAX_ARTICLE_BYTES, Article
from newsgraph.ingest.articles import fields
from newsgraph.ingest.articles.feeds import read_feed
from newsgraph.ingest.articles.html import MAX_PAGE_BYTES, decoded, page_article
from newsgraph.ingest.articles.warc import warc_articles, warc_table
from newsgraph.ingest.articles.wiki import wiki_articles
from newsgraph.ingest.options import ReadOptions, columns_example
from newsgraph.ingest.table_kinds import table_kind
from newsgraph.io.batches import NothingToRead, Reader
from newsgraph.io.column_types import ColumnTypes
from newsgraph.io.delimited import DELIMITERS
from newsgraph.io.detect_format import RDF, Syntax, syntax_of
from newsgraph.io.rows import read_table
from newsgraph.io.sources import Source
from newsgraph.io.streams import HEAD, Stream
from newsgraph.io.table import Row, Table, as_parsed, column_name, table_of
from newsgraph.io.xml import wiki_pages

_PROSE = (".txt", ".text", ".md", "")
_MAX_FEED_BYTES = 10**8


def article_reader(source: Source, stream: Stream, options: ReadOptions) -> Reader[Article]:
    syntax = syntax_of(source, stream)
    # A folder of single articles is one origin, not thousands.
    single = syntax in (Syntax.html, Syntax.json_ld) or source.suffix in (".json", *_PROSE)
    origin = options.origin or (single and source.collection) or source.name

    def reader(table: Table, read: Callable[[Row], list[Article]] = as_parsed) -> Reader[Article]:
        return Reader(source, table, lambda row: [_prefixed(each, options.id_prefix) for each in read(row)], origin)

    if syntax is Syntax.html:
        return reader(table_of([_page(source, stream)], "article"))
    if syntax is Syntax.feed:
        return reader(table_of(_items(source, stream)))
    if syntax is Syntax.warc:
        return reader(warc_table(stream), lambda row: warc_articles(row, source.encoding))
    if syntax is Syntax.mediawiki:
        return reader(wiki_pages(stream), lambda row: wiki_articles(row.parsed))
    if syntax is Syntax.text and source.suffix in _PROSE and not _is_table(source, stream, options):
        return reader(table_of([_prose(source, stream)], "article"))
    if syntax in (Syntax.xml, Syntax.sitemap) or (syntax in RDF and syntax is not Syntax.json_ld):
        advice = {Syntax.xml: "", Syntax.sitemap: ", whose pages `watch` fetches"}
        raise BadInput(f"this is {syntax}" + advice.get(syntax, ", which goes in with `load`"))
    if not (table := read_table(source, stream, lambda columns: fields.holds_articles(options.renamed(columns)))):
        raise NothingToRead("it is empty")
    return _table_reader(source, table, options, origin)


def _table_reader(source: Source, table: Table, options: ReadOptions, origin: str) -> Reader[Article]:
    if not fields.holds_articles(options.renamed(table.columns)):
        if kind := table_kind(table.columns):
            raise BadInput(f"this is a table of {kind}, which go in with `load`. Articles need a column named text")
        raise BadInput(
            f"there is no text among its columns: {', '.join(table.columns)[:150]!r}. "
            f"Say which holds it with {columns_example('text', 'Story')}"
        )
    if table.delimiter:
        options.check_columns(table.columns, fields.SYNONYMS)
    types = ColumnTypes(source, table)
    return types.typed(fields.fields_reader(source, types.table, options, origin))


def _prefixed(article: Article, prefix: str) -> Article:
    article.id = prefix + article.id
    return article


def _page(source: Source, stream: Stream) -> Article:
    if not (article := page_article(stream.read(MAX_PAGE_BYTES + 1), encoding=source.encoding)):
        raise BadInput("the page holds no article")
    return article if article.url else _prefixed(article, f"{source.name}#")


def _prose(source: Source, stream: Stream) -> Article:
    """Its id starts with the file's name, so that a record can be traced to it."""
    content = stream.read(MAX_PAGE_BYTES + 1)
    if len(content) > MAX_PAGE_BYTES:
        raise BadInput(
            f"the text has more than {MAX_ARTICLE_BYTES // 10**6} MB, which is the limit. Split it into parts"
        )
    if not content.strip():
        raise NothingToRead("it is empty")
    return _prefixed(Article(decoded(content, source.encoding)), f"{source.name}#")


def _is_table(source: Source, stream: Stream, options: ReadOptions) -> bool:
    """A pipe or a .txt file may hold either. A table starts with a row of short names."""
    lines = stream.peek(HEAD)[:HEAD].decode(source.encoding, "replace").lstrip("\ufeff\r\n").splitlines()[:5]
    for mark in DELIMITERS if len(lines) > 1 else ():
        for line in lines[:-1]:
            names = [column_name(name.strip('"')) for name in line.split(mark)]
            may_be_header = len(names) > 1 or (names == ["text"] and line is lines[0])
            if may_be_header and fields.holds_articles(options.renamed(names)):
                return all(len(name) < 40 for name in names)
        if re.fullmatch(rf"\w+({re.escape(mark)}\w+)+", lines[0]):
            return True
    return False


def _items(source: Source, stream: Stream) -> Iterator[Article]:
    if len(content := stream.read(_MAX_FEED_BYTES + 1)) > _MAX_FEED_BYTES:
        raise BadInput(f"the feed has more than {_MAX_FEED_BYTES // 10**6} MB")
    feed = read_feed(content, encoding=source.encoding)
    yield from (item.article for item in feed.items)
    if feed.fault:
        raise BadInput(feed.fault)
