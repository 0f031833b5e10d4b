"""Read XML an element at a time. Nothing that it refers to is fetched."""

from collections.abc import Iterator
from typing import IO, Any

from newsgraph.core.errors import BadInput
from newsgraph.io.table import Row, Table


def elements(stream: IO[bytes], *names: str) -> Iterator[Any]:
    """Those with these names in any namespace. Each is dropped once the next is asked for."""
    from lxml import etree

    tags = [f"{{*}}{name}" for name in names]
    try:
        for _, element in etree.iterparse(stream, tag=tags, resolve_entities="internal", no_network=True):
            yield element
            element.clear()
            while element.getprevious() is not None and element.getparent() is not None:
                del element.getparent()[0]
    except etree.XMLSyntaxError as error:
        raise BadInput(f"not valid XML: {error}") from None


def wiki_pages(stream: IO[bytes]) -> Table:
    """The articles and redirects of a MediaWiki export, each with its latest text."""

    def rows() -> Iterator[Row]:
        base, revision = "", {}
        for element in elements(stream, "siteinfo", "revision", "page"):
            if element.tag.endswith("siteinfo"):
                base = (element.findtext("{*}base") or "").rpartition("/")[0]
            elif element.tag.endswith("revision"):
                page, redirect = element.getparent(), element.getparent().find("{*}redirect")
                if title := page.findtext("{*}title"):  # gone once the first revision is dropped
                    revision = {"title": title, "ns": page.findtext("{*}ns") or "0", "base": base}
                    revision["redirect"] = redirect.get("title", "") if redirect is not None else ""
                revision |= {"text": element.findtext("{*}text") or "", "date": element.findtext("{*}timestamp") or ""}
            elif revision:
                if revision["ns"] == "0":
                    yield Row(element.sourceline, parsed=revision)
                revision = {}

    return Table(rows())
