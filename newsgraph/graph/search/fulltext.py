"""Keep the search index of `schema/search.sql` in step with the articles."""

import re
import sqlite3
import unicodedata
from collections.abc import Collection
from datetime import datetime
from enum import StrEnum

from newsgraph.core.records import EVENT_TYPES
from newsgraph.graph.store.database import Transaction

KEY_BITS = 32  # of a sort key, which has the minute of publication above the key of the article
KEY_MASK = 2**KEY_BITS - 1
MINUTES = 1440  # of a day

_COLUMNS = "title, text, author, tags"
_DOC_COLUMNS = "article, sort_key, story, article_tags, entity_tags, entities"
# Thai, Lao, Myanmar, Khmer, kana and Han. SQLite would take a whole clause of these for one word.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff]")


class Tag(StrEnum):
    """What a tag begins with. The view `fresh_search_docs` writes them."""

    every = "x0"
    sentiment = "s"  # then 0, 1 or 2
    language = "l"  # then its text in small letters, in hexadecimal
    source = "o"
    picture = "i"
    topic = "t"  # then a key
    named = "m"
    about = "a"
    positive = "p"
    negative = "n"
    quoted = "q"
    event = "e"  # then a type, and in a second tag the key of a party too


_LIKE_A_TAG = re.compile(
    rf".*\d.*|{Tag.event}({'|'.join(EVENT_TYPES)})|[{Tag.language}{Tag.source}{Tag.picture}][a-f]+"
)


def may_be_tag(word: str) -> bool:
    return bool(_LIKE_A_TAG.fullmatch(folded(word)))


def sort_key_at(moment: datetime) -> int:
    """The lowest sort key of an article of that minute, in UTC."""
    return min(moment.toordinal() * MINUTES + moment.hour * 60 + moment.minute, 2**31 - 1) << KEY_BITS


def day_of(sort_key: int) -> int:
    return (sort_key >> KEY_BITS) // MINUTES


def spaced(text: str | None) -> str | None:
    """With each character of a script without spaces as a word. None if it has none."""
    return _UNSPACED.sub(r" \g<0> ", text) if text and not text.isascii() and _UNSPACED.search(text) else None


class _Folding(dict[int, str]):
    def __missing__(self, code: int) -> str:
        self[code] = unicodedata.normalize("NFD", chr(code))[0].lower()[0]
        return self[code]


_FOLDING = _Folding()


def folded(text: str) -> str:
    """Without capitals and accents, as the index has it, and as long as before."""
    return text.lower() if text.isascii() else text.translate(_FOLDING)


def before_delete(transaction: Transaction, articles: Collection[int]) -> None:
    """No search finds them afterwards, but their words stay in the index's segments until `erase`."""
    transaction.among(
        f"""INSERT OR FAIL INTO search (search, rowid, {_COLUMNS})
        SELECT 'delete', sort_key, {_COLUMNS} FROM searched WHERE article {{}} ORDER BY sort_key""",
        articles,
    )
    transaction.among("DELETE FROM search_docs WHERE article {}", articles)


def after_write(transaction: Transaction, articles: Collection[int]) -> None:
    transaction.db.create_function("spaced", 1, spaced, deterministic=True)
    transaction.among(
        f"""INSERT OR FAIL INTO search_docs ({_DOC_COLUMNS}, title, text) SELECT doc.*, spaced(title), spaced(text)
        FROM json_each(?1) CROSS JOIN fresh_search_docs AS doc ON doc.article = value
        CROSS JOIN articles ON articles.key = value CROSS JOIN texts ON texts.article = value""",
        articles,
    )
    # FTS5 starts a segment whenever a row id is lower than the one before.
    transaction.among(
        f"""INSERT OR FAIL INTO search (rowid, {_COLUMNS})
        SELECT sort_key, {_COLUMNS} FROM searched WHERE article {{}} ORDER BY sort_key""",
        articles,
    )


def erase(transaction: Transaction) -> None:
    """Rewrite the index as one segment, which has no word of a deleted article. It takes as long as a copy of it.

    The old segments' pages are freed, and `PRAGMA secure_delete` or `VACUUM` takes their bytes out of the file.
    """
    # 'optimize' leaves an index of one segment as it is, so a row that comes and goes makes a second.
    transaction.db.execute("INSERT INTO search (rowid, tags) VALUES (0, ?)", [Tag.every])
    transaction.db.execute("INSERT INTO search (search, rowid, tags) VALUES ('delete', 0, ?)", [Tag.every])
    transaction.db.execute("INSERT INTO search (search) VALUES ('optimize')")


def verify(transaction: Transaction) -> list[str]:
    """What is wrong. Nothing is changed, but FTS5 runs its check as a write."""
    kept, fresh = f"SELECT {_DOC_COLUMNS} FROM search_docs", "SELECT * FROM fresh_search_docs"
    query = f"""SELECT count(*) FROM (
        SELECT article FROM ({kept} EXCEPT {fresh}) UNION SELECT article FROM ({fresh} EXCEPT {kept}))"""
    (wrong,) = transaction.db.execute(query).fetchone()
    faults = [f"the search documents of {wrong:,} articles are wrong or missing"] if wrong else []
    try:
        transaction.db.execute("INSERT INTO search (search, rank) VALUES ('integrity-check', 1)")
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_CORRUPT_VTAB:
            raise
        faults.append("the search index does not match the articles")
    return faults


def rebuild(transaction: Transaction) -> None:
    transaction.db.execute("INSERT INTO search (search) VALUES ('delete-all')")
    transaction.db.execute("DELETE FROM search_docs")
    keys = transaction.db.execute("SELECT key FROM articles ORDER BY published")
    while batch := keys.fetchmany(2000):
        after_write(transaction, [key for (key,) in batch])
