"""The hashes by which an article is found again under another id. They are stored, so a change needs a migration."""

import re
import sqlite3
from collections.abc import Iterable
from hashlib import blake2b

from newsgraph.graph.store.likeness import letters

ID_DIGITS = 24  # with which an id ends that was made from an article's content

_MADE = re.compile(rf"[0-9a-f]{{{ID_DIGITS}}}")
_URL = re.compile(r"(?:[a-z][a-z0-9+.-]*:)?//(?:www\.)?([^/?#]+)([^?#]*)\??([^#]*)(.*)", re.I | re.S)
_TRACKING = re.compile(
    r"(utm_\w+|(at|ns|mc)_\w+|(fb|g|d|ms|y)clid|igshid|[io]cid|cmp(id)?|smid|smtyp|xtor|ref(_src|errer)?)=", re.I
)


def page_of(url: str | None) -> str | None:
    """The same for all the URLs of a page. None for a front page or a placeholder, which many articles have."""
    if not url or not (parts := _URL.match(url)):
        return None
    host, path, query, fragment = parts.groups()
    query = query and "&".join(each for each in query.split("&") if not _TRACKING.match(each))
    return f"{host.lower()}{path.rstrip('/')}?{query}{fragment}" if path.strip("/") or query else None


def may_be_made(id: str) -> bool:
    return bool(_MADE.fullmatch(id[-ID_DIGITS:]))


def of_page(url: str | None) -> int | None:
    return _hashed(b"page", page.encode()) if (page := page_of(url)) else None


def of_text(title: str | None, text: str) -> int | None:
    return _hashed(b"text", plain) if (plain := letters(text or title or "")) else None


def of_file(path: str | None) -> int | None:
    return _hashed(b"file", path.encode()) if path else None


def of_file_name(origin: str, id: str) -> int | None:
    """Format 1 kept no paths. It has only the file's name, with which the id starts."""
    name = id[:-ID_DIGITS]
    return _hashed(b"name", f"{origin}/{name}".encode()) if name.endswith("#") else None


def add(db: sqlite3.Connection, article: int, hashes: Iterable[int | None]) -> None:
    for each in filter(None, hashes):
        db.execute("INSERT OR IGNORE INTO fingerprints (hash, article) VALUES (?, ?)", [each, article])


def _hashed(kind: bytes, content: bytes) -> int:
    return int.from_bytes(blake2b(content, digest_size=8, person=kind).digest(), "little", signed=True)
