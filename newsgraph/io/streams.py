"""Streams made of chunks, so that decompressing, counting and recoding are plain generators."""

import codecs
import io
from collections.abc import Iterator
from typing import IO, Any

from newsgraph.core.errors import BadInput, option

HEAD = 2**16  # bytes that a first `peek` is sure to show
CHUNK = 2**20

Stream = io.BufferedReader


def stream_of(chunks: Iterator[bytes]) -> Stream:
    return io.BufferedReader(_Chunks(_with_whole_head(chunks)), CHUNK)


def chunks_of(stream: Any, most: int = CHUNK) -> Iterator[bytes]:
    """As they come, so that what precedes the damage in a file is not lost with it."""
    return iter(lambda: stream.read1(most), b"")


def as_utf8(stream: IO[bytes], encoding: str) -> Stream:
    """Without a byte order mark. Bytes that are not of the encoding stay, for the reader of their row to refuse."""

    def recoded() -> Iterator[bytes]:
        try:
            for text in codecs.iterdecode(chunks_of(stream), encoding, "surrogateescape"):
                yield text.encode("utf-8", "surrogateescape")
        except UnicodeError as error:
            raise BadInput(f"the file is not {encoding} ({error}). Check {option('encoding')}") from None

    utf8 = stream if isinstance(stream, Stream) and codecs.lookup(encoding).name == "utf-8" else stream_of(recoded())
    if utf8.peek(3).startswith(codecs.BOM_UTF8):
        utf8.read(3)
    return utf8


def not_utf8(where: str) -> BadInput:
    remedy = f"Name the file's encoding with {option('encoding')}, such as cp1252, mac-roman or utf-16"
    return BadInput(f"{where} is not UTF-8. {remedy}")


def _with_whole_head(chunks: Iterator[bytes]) -> Iterator[bytes]:
    head = b""
    try:
        while len(head) < HEAD and (chunk := next(chunks, None)) is not None:
            head += chunk
    except BadInput:
        yield head
        raise
    yield head
    yield from chunks


class _Chunks(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self.chunks, self.rest = filter(None, chunks), memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self.rest = self.rest or memoryview(next(self.chunks, b""))
        size = min(len(buffer), len(self.rest))
        buffer[:size], self.rest = self.rest[:size], self.rest[size:]
        return size
