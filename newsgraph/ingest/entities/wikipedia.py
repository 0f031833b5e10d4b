"""Learn from a Wikipedia dump what its writers call the entities that are loaded, and how often."""

import html
import re
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing

from newsgraph.core.errors import BadInput
from newsgraph.core.records import Alias, SourceRecord
from newsgraph.graph.store.database import Store
from newsgraph.graph.store.ids import CRUNCHBASE, WIKIDATA, WIKIPEDIA
from newsgraph.io.batches import Reader
from newsgraph.io.sources import Source
from newsgraph.io.table import Table, as_parsed, table_of

# A link to a section is about something narrower than the page.
_LINK = re.compile(r"\[\[([^\[\]|#<>{}\n]{1,255})(?:\|([^\[\]<>{}\n|]{1,100}))?\]\]([a-z]*)")
_DISAMBIGUATION = re.compile(r"\{\{\s*(disambig|dab\b|hndis|geodis)", re.IGNORECASE)
_IN_MEMORY = 50_000  # distinct links

_SCRATCH = """PRAGMA journal_mode = OFF;
CREATE TABLE links (title TEXT, text TEXT, count INTEGER);
CREATE TABLE redirects (title TEXT PRIMARY KEY, target TEXT) WITHOUT ROWID;
CREATE TABLE pages (title TEXT PRIMARY KEY, id TEXT, guessed INTEGER, proper INTEGER) WITHOUT ROWID"""

# A title is Wikidata's word for which page an item has. A table has no such thing, so there a name that only one
# entity has must do. CrunchBase is too full of namesakes of the famous for that.
_PAGES = """SELECT json_extract(properties, '$.wikipedia') AS title, id, 0, 0
    FROM profiles CROSS JOIN ids ON key = source_key WHERE json_type(properties, '$.wikipedia') = 'text'
    UNION ALL SELECT name, min(id), 1, type IN ('person', 'organization', 'product')
    FROM profiles CROSS JOIN ids ON key = entity
    WHERE origin NOT IN (SELECT key FROM origins WHERE name IN (?, ?))
    GROUP BY name HAVING count(DISTINCT entity) = 1"""

# A page that is mostly linked in small letters is about a fruit, not about the company of that name.
_USES = """CREATE TABLE uses AS SELECT id, text, sum(count) AS count, guessed AND proper AS unsure
    FROM links LEFT JOIN redirects USING (title) CROSS JOIN pages ON pages.title = coalesce(target, links.title)
    GROUP BY id, text;
DELETE FROM uses WHERE id IN (
    SELECT id FROM uses WHERE unsure GROUP BY id HAVING 2 * sum(count * (text = lower(text))) > sum(count))"""


def wikipedia_reader(source: Source, pages: Table, store: Store) -> Reader[SourceRecord]:
    def aliases() -> Iterator[Alias]:
        with closing(sqlite3.connect("")) as scratch:
            scratch.executescript(_SCRATCH)
            known = store.db.execute(_PAGES, [WIKIDATA, CRUNCHBASE])
            insert = "INSERT OR IGNORE INTO pages VALUES (?, ?, ?, ?)"
            if scratch.executemany(insert, ((_title(title), *rest) for title, *rest in known)).rowcount < 1:
                raise BadInput("a Wikipedia dump adds names and counts to entities that are loaded. Load those first")
            _count_links(pages, scratch)
            scratch.executescript(_USES)
            yield from (Alias(*use) for use in scratch.execute("SELECT id, text, count FROM uses"))

    return Reader(source, table_of(aliases(), "link"), as_parsed, WIKIPEDIA)


def _count_links(pages: Table, scratch: sqlite3.Connection) -> None:
    links: Counter[tuple[str, str, str]] = Counter()

    def flush() -> None:
        texts = ((title, _plain((shown or title) + tail), count) for (title, shown, tail), count in links.items())
        rows = ((_title(title), text, count) for title, text, count in texts if text)
        scratch.executemany("INSERT INTO links VALUES (?, ?, ?)", rows)
        links.clear()

    for page in map(pages.cells, pages.rows):
        if not page["redirect"]:
            links.update(_LINK.findall(page["text"]))
            if _DISAMBIGUATION.search(page["text"]):
                scratch.execute("DELETE FROM pages WHERE title = ? AND guessed", [page["title"]])
        elif _LINK.search(page["text"]):
            scratch.execute("REPLACE INTO redirects VALUES (?, ?)", [page["title"], page["redirect"]])
            scratch.execute("INSERT INTO links VALUES (?1, ?1, 0)", [page["title"]])
        if len(links) > _IN_MEMORY:
            flush()
    flush()


def _plain(text: str) -> str:
    return " ".join(html.unescape(text).replace("'''", "").replace("''", "").replace("_", " ").split())


def _title(written: str) -> str:
    title = _plain(written)
    return title[:1].upper() + title[1:]
