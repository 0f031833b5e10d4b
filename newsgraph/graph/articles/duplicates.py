"""Group the copies of one wire story. Outlets change its headline, dateline and length, but few of its sentences."""

import sqlite3
from zlib import crc32

_SKETCH = 4  # sentences of an article that are indexed: a copy that keeps half of them is found 15 times in 16
_CANDIDATES = 3  # for each, since a line of boilerplate stands in thousands
_SHORTEST = 30  # letters of a sentence that is unlikely to be written twice
_SHARED = 0.55  # of the two texts, by length
_ENDS = bytes.maketrans(b"!?", b"..")
_IGNORED = bytes(code for code in range(128) if not chr(code).isalnum() and chr(code) not in ".!?")
_TYPOGRAPHY = "\N{NO-BREAK SPACE}‘’“”–—"


def join_story(db: sqlite3.Connection, key: int, text: str) -> int:
    """The story of the article with this key and text: that of an earlier copy, or else its own key."""
    own = _sentences(text)
    sketch = sorted(own)[:_SKETCH]
    query = "SELECT article FROM sketches WHERE sentence = ? AND article != ? ORDER BY article DESC LIMIT ?"
    candidates = {article for sentence in sketch for (article,) in db.execute(query, [sentence, key, _CANDIDATES])}
    db.executemany("INSERT OR IGNORE INTO sketches (sentence, article) VALUES (?, ?)", [(it, key) for it in sketch])
    for candidate in sorted(candidates):
        query = "SELECT story, text FROM articles JOIN texts ON article = key WHERE key = ?"
        for story, earlier in db.execute(query, [candidate]):
            other = _sentences(earlier)
            shared = sum(own[sentence] for sentence in own.keys() & other.keys())
            if 2 * shared >= _SHARED * (sum(own.values()) + sum(other.values())):
                return int(story)
    return key


def sketch_of(text: str) -> list[int]:
    return sorted(_sentences(text))[:_SKETCH]


def _sentences(text: str) -> dict[int, int]:
    """The length of each sentence by its hash, whatever its case, spacing and quotation marks."""
    if not text.isascii():
        for mark in _TYPOGRAPHY:
            text = text.replace(mark, "")
    letters = text.replace("。", ".").encode().lower().translate(_ENDS, _IGNORED)
    return {crc32(sentence): len(sentence) for sentence in letters.split(b".") if len(sentence) >= _SHORTEST}
