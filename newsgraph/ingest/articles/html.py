"""Take the article out of a web page, and the text out of a piece of HTML."""

import re
import warnings
from email.message import Message

from newsgraph.core.errors import BadInput
from newsgraph.core.records import MAX_ARTICLE_BYTES, Article
from newsgraph.io.streams import not_utf8
from newsgraph.io.value_parser import date_or_none

MAX_PAGE_BYTES = 2 * MAX_ARTICLE_BYTES

_DECLARED = re.compile(rb"""<meta[^>]+charset\s*=\s*["']?\s*([\w-]+)|^<\?xml[^>]+encoding=["']([\w-]+)""", re.I)
_BLOCKS = ("p", "div", "br", "li", "tr", "blockquote", "figcaption", "h1", "h2", "h3", "h4", "h5", "h6")
# A year in a footer or a number in the text is not the day of publication.
_STATED_DATES_ONLY = {"extensive_search": False, "original_date": True}


def decoded(content: bytes, encoding: str) -> str:
    try:
        text = content.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise BadInput(f"it declares the unknown encoding {encoding!r}") from None
    except UnicodeError:
        raise not_utf8("the text") if encoding.lower() == "utf-8" else BadInput(f"the text is not {encoding}") from None
    if "\0" in text[:100]:
        raise not_utf8("the text")
    return text


def page_article(
    content: bytes, url: str | None = None, content_type: str = "", encoding: str = "utf-8"
) -> Article | None:
    """None for a page without one."""
    return read_page(content, url, content_type, encoding)[0]


def read_page(content: bytes, url: str | None, content_type: str, encoding: str) -> tuple[Article | None, str | None]:
    """Its article and the address of its lead picture. A declared encoding comes before `encoding`."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of a proxy library that it would like for downloads, which it makes none of
        import trafilatura

    if len(content) > MAX_PAGE_BYTES:
        raise BadInput(f"the page has more than {MAX_PAGE_BYTES // 10**6} MB")
    found = trafilatura.bare_extraction(
        decoded(content, _declared(content, content_type) or encoding),
        url=url,
        include_comments=False,
        favor_precision=True,
        with_metadata=True,
        date_extraction_params=dict(_STATED_DATES_ONLY),
    )
    if not found or isinstance(found, dict) or not found.text:
        return None, None
    published, source = date_or_none(found.date), found.sitename or found.hostname
    return Article(found.text, "", found.title, url or found.url, published, found.author, source), found.image


def _declared(content: bytes, content_type: str) -> str | None:
    header = Message()
    header["Content-Type"] = content_type
    in_page = _DECLARED.search(content[: 2**16])
    name = header.get_content_charset() or (in_page and (in_page[1] or in_page[2]).decode().lower())
    return "cp1252" if name in ("iso-8859-1", "latin1", "us-ascii") else name or None  # as the HTML standard has it


def plain_text(fragment: str) -> str:
    """Paragraphs stay apart."""
    from lxml import etree, html

    try:
        root = html.fragment_fromstring(re.sub(r"[\s\x00-\x1f]+", " ", fragment), create_parent=True)
    except (etree.LxmlError, ValueError, AssertionError):
        return ""
    etree.strip_elements(root, "script", "style", with_tail=False)
    for block in root.iter(*_BLOCKS):
        block.text, block.tail = f"\n{block.text or ''}", f"\n{block.tail or ''}"
    return "\n".join(filter(None, map(str.strip, root.text_content().split("\n"))))
