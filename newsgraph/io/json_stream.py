"""JSON of any size and layout, read a value at a time."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from newsgraph.core.errors import BadInput
from newsgraph.core.records import Json
from newsgraph.io.streams import not_utf8

SMALL = 2**21  # characters of a value that is parsed whole; a larger one is taken apart
# An object with one of these fields is a record itself, whatever lists it holds.
OF_A_RECORD = {"id", "uuid", "name", "text", "body", "content", "articleBody", "full_text", "permalink", "source"}
_BLANK = re.compile(r"\s*")


class Document:
    def __init__(self, chunks: Iterable[bytes]) -> None:
        self.chunks, self.text, self.at, self.line = codecs.iterdecode(chunks, "utf-8"), "", 0, 1
        self.envelope: Json = {}  # what stood before the list that is being read
        self._decoder = json.JSONDecoder(strict=False)

    def records(self, lists: list[str]) -> Iterator[Any]:
        """Its values. A list gives its items, as does a large object's list under one of these keys."""
        while self._next():
            yield from self._records(lists)

    def _records(self, lists: list[str]) -> Iterator[Any]:
        if self._next() == "[":
            for _ in self._items("]"):
                yield self._value()
        elif self._next() != "{" or not self._fill(SMALL) or self._ends_soon():
            yield self._value()
        else:
            self.envelope, opened = {}, False
            envelope = self.envelope
            for _ in self._items("}"):
                key = self._value()
                self._expect(":")
                if key in lists and self._next() in "[{" and OF_A_RECORD.isdisjoint(envelope):
                    opened = True
                    yield from self._records(lists)
                else:
                    envelope[str(key)] = self._value()
            if not opened:
                yield envelope

    def _items(self, closing: str) -> Iterator[None]:
        self.at += 1
        while self._next() != closing:
            yield
            if self._next() != closing:
                self._expect(",")
        self.at += 1

    def _ends_soon(self) -> bool:
        try:
            return bool(self._decoder.raw_decode(self.text, self.at))
        except (ValueError, RecursionError):
            return False

    def _value(self) -> Any:
        self._next()
        size = 2**16
        while True:
            more = self._fill(size)
            try:
                value, self.at = self._decoder.raw_decode(self.text, self.at)
                return value
            except json.JSONDecodeError as error:
                cut_short = error.msg.startswith("Unterminated") or error.pos > len(self.text) - 10
                if not (more and cut_short):
                    raise self._broken("it ends early" if cut_short else error.msg.lower(), error.pos) from None
                size = 2 * (len(self.text) - self.at)
            except (ValueError, RecursionError):
                raise self._broken("a value is too long or nested too deep", self.at) from None

    def _expect(self, mark: str) -> None:
        if self._next() != mark:
            raise self._broken(f"expecting {mark!r}" if self._next() else "it ends early", self.at)
        self.at += 1

    def _next(self) -> str:
        """The next character that is not blank, or "" at the end."""
        while self._fill(1):
            self.at = _BLANK.match(self.text, self.at).end()  # type: ignore[union-attr]
            if self.at < len(self.text):
                return self.text[self.at]
        return ""

    def _fill(self, size: int) -> bool:
        """Whether that many characters are left."""
        while len(self.text) - self.at < size:
            try:
                chunk = next(self.chunks, None)
            except UnicodeDecodeError:
                raise not_utf8("the file") from None
            if chunk is None:
                return False
            self.line += self.text.count("\n", 0, self.at)
            self.text, self.at = self.text[self.at :] + chunk, 0
        return True

    def _broken(self, cause: str, at: int) -> BadInput:
        line = self.line + self.text.count("\n", 0, at)
        return BadInput(f"not valid JSON at line {line:,}: {cause}")
