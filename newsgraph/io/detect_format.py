"""Tell a file's format from its first bytes, since a pipe has no name and a download's is often wrong."""

import re
from enum import StrEnum

from newsgraph.io.json_rows import ASSIGNMENT
from newsgraph.io.sources import Source
from newsgraph.io.streams import HEAD, Stream


class Syntax(StrEnum):
    parquet = "Parquet"
    warc = "a web archive"
    html = "a web page"
    feed = "a feed"
    sitemap = "a sitemap"
    mediawiki = "a MediaWiki export"
    rdf_xml = "RDF/XML"
    xml = "XML of a kind that newsgraph does not read"
    json_ld = "JSON-LD"
    json = "JSON"
    quads = "N-Triples or N-Quads"
    turtle = "Turtle"
    text = "text"


RDF = (Syntax.quads, Syntax.turtle, Syntax.rdf_xml, Syntax.json_ld)

_ROOTS = {
    "html": Syntax.html,
    "rss": Syntax.feed,
    "feed": Syntax.feed,
    "urlset": Syntax.sitemap,
    "sitemapindex": Syntax.sitemap,
    "mediawiki": Syntax.mediawiki,
    "rdf": Syntax.rdf_xml,
}
_SUFFIXES = {
    **dict.fromkeys([".html", ".htm", ".xhtml"], Syntax.html),
    **dict.fromkeys([".ttl", ".trig", ".n3"], Syntax.turtle),
    **dict.fromkeys([".nt", ".nq"], Syntax.quads),
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], Syntax.json),
}
_ROOT = re.compile(
    r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\])?\s*>)*+<(?:[\w.-]+:)?([\w.-]+)[\s>]", re.S | re.I
)
_COMMENTS = r"(?:\s|#[^\n]*\n)*+"
_TURTLE = re.compile(rf"{_COMMENTS}(@prefix\s|@base\s|PREFIX\s+\S*:\s*<|BASE\s+<)", re.I)
_QUAD = re.compile(rf"{_COMMENTS}(<[^\s>]*>|_:\S+)\s*(<\w+:[^\s>]*[/#:][^\s>]*>|a\s+<\w+:)[^\n]*")
_JSON = re.compile(rf'\s*(\{{|\[\s*(\{{|\]|$))|[^\n]*\n\{{"|{ASSIGNMENT.decode()}')


def syntax_of(source: Source, stream: Stream) -> Syntax:
    head = stream.peek(HEAD)[:HEAD]
    if head.startswith(b"PAR1"):
        return Syntax.parquet
    if head.startswith(b"WARC/"):
        return Syntax.warc
    text = head.decode(source.encoding, "replace").removeprefix("\ufeff")
    named = _SUFFIXES.get(source.suffix)
    if _TURTLE.match(text):
        return Syntax.turtle
    if quad := _QUAD.match(text):
        # A .ttl file may hold either. The Turtle parser reads N-Triples too, but stops at the first fault.
        simple = quad[0].rstrip().endswith(".") and not re.search(r"[;,]\s*\n|> a <|\"\"\"", text)
        return Syntax.quads if named is Syntax.quads or simple else Syntax.turtle
    if root := _ROOT.match(text):
        return _markup(root[1].lower(), text, named)
    if _JSON.match(text):
        return Syntax.json_ld if re.search(r'^[\s\[]*\{[^{]*"@(context|graph|id)"', text) else Syntax.json
    return named or Syntax.text


def _markup(root: str, text: str, named: Syntax | None) -> Syntax:
    if root == "rdf" and "purl.org/rss/1.0/" in text and "<channel" in text:
        return Syntax.feed
    if root in _ROOTS:
        return _ROOTS[root]
    if named is Syntax.html or re.search(r"<!doctype html|<(html|head|body|p|div|article)[\s>]", text, re.I):
        return Syntax.html
    return Syntax.rdf_xml if "22-rdf-syntax-ns#" in text[:2000] else Syntax.xml
