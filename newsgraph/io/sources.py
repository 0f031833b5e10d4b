"""Find the files that a user named, and open each as a stream of decompressed bytes."""

import io
import os
import re
import shutil
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path, PurePath
from typing import IO

from xopen import xopen

from newsgraph.core.errors import BadInput, option
from newsgraph.core.records import OnProgress, Progress
from newsgraph.graph.store.database import Store
from newsgraph.graph.store.ids import STDIN
from newsgraph.io.streams import CHUNK, HEAD, Stream, chunks_of, stream_of

PathLike = str | os.PathLike[str]
COMPRESSED = (".gz", ".bz2", ".xz", ".zst")
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
MAX_RATIO = 200  # of decompressed to compressed bytes. Dumps reach about 40
_ANY_RATIO_UP_TO = 2**25  # bytes
_REPORT_EVERY = 1.0  # seconds

# Files that others refer to. Any order gives the same graph, but this one is the quickest.
_READ_FIRST = re.compile(r"(.*[-_])?(organizations|people|companies|entities|objects|events)\.", re.IGNORECASE)


class Source:
    """A file, or standard input."""

    def __init__(self, path: Path | None, encoding: str = "utf-8", name: str = STDIN, collection: str = "") -> None:
        self.path = path
        self.encoding = encoding
        self.name = _printable(path.name) if path else name
        self.collection = collection  # the name of the folder or archive that it was found in
        self.size = path.stat().st_size if path and path.is_file() else None  # None for a pipe
        self.modified = path.stat().st_mtime_ns if path else 0
        self.root, self.depth = self, 0  # the file on disk, and how many archives deep this lies in it
        self.may_be_notes = False  # a sheet beside a table, of which it is no fault if it is not understood
        self.consumed = 0  # bytes read so far, before decompression
        self.on_read: Callable[[], None] = lambda: None
        self._unpacked: Counter[int] = Counter()  # bytes, by depth

    def __str__(self) -> str:
        return _printable(str(self.path or self.name))

    @property
    def location(self) -> str | None:
        """The same whenever it is this file, from whichever folder it is named. None for a pipe or a download."""
        root = self.root
        if not root.path or root.size is None:
            return None
        return _printable(str(root.path.parent.resolve() / root.path.name)) + str(self).removeprefix(str(root))

    @property
    def suffix(self) -> str:
        """In small letters, and without that of its compression."""
        name = PurePath(self.name.lower())
        return (name.with_suffix("") if name.suffix in COMPRESSED else name).suffix

    def is_file(self, path: Path) -> bool:
        """Under any name, and also where it was redirected to standard input."""
        try:
            own = self.path.stat() if self.path else os.fstat(sys.stdin.fileno())
            return path.is_file() and os.path.samestat(own, path.stat())
        except OSError:
            return False

    @contextmanager
    def open(self) -> Iterator[Stream]:
        self.consumed = 0
        self._unpacked.clear()
        with self._raw() as raw:
            yield stream_of(self._unpack(stream_of(self._counted(raw))))

    def seekable(self, stream: Stream) -> IO[bytes]:
        """For formats that are read from their end: the file itself, or a copy where it is compressed or a pipe."""
        if self.path and self.size:
            with self.path.open("rb") as file:
                if stream.peek(4).startswith(file.read(4)):
                    return self.path.open("rb")
        copy = tempfile.TemporaryFile()  # noqa: SIM115
        shutil.copyfileobj(stream, copy)
        copy.seek(0)
        return copy

    def _raw(self) -> AbstractContextManager[IO[bytes]]:
        return self.path.open("rb") if self.path else nullcontext(sys.stdin.buffer)

    def _counted(self, raw: IO[bytes]) -> Iterator[bytes]:
        for chunk in chunks_of(raw, 4 * HEAD):
            self.consumed += len(chunk)
            self.root.on_read()
            yield chunk

    def _unpack(self, packed: Stream) -> Iterator[bytes]:
        """Names damage the same way for every codec."""
        root = self.root
        try:
            unpacked = xopen(packed, "rb", threads=0)
            # In small steps, since a codec gives up the whole step in which it meets damage.
            for chunk in chunks_of(unpacked, CHUNK if unpacked is packed else 2**14):
                root._unpacked[self.depth] += len(chunk)
                check_ratio(root._unpacked[self.depth], root.consumed)
                yield chunk
        except BadInput:
            raise
        except EOFError:
            raise BadInput("the packed file ends early: it was cut off, perhaps in the download") from None
        except Exception as error:  # each codec has an error class of its own
            raise BadInput(f"the file is damaged from here on: {error}") from None


class Member(Source):
    """A file in an archive, or a sheet of a workbook."""

    def __init__(self, archive: Source, name: str, content: IO[bytes]) -> None:
        super().__init__(None, archive.encoding, _printable(PurePath(name).name), archive.collection or archive.name)
        self.root, self.depth = archive.root, archive.depth + 1
        self._label, self._content = f"{archive}/{_printable(name)}", content

    def __str__(self) -> str:
        return self._label

    def _raw(self) -> AbstractContextManager[IO[bytes]]:
        return self._content


class Download(Source):
    def __init__(self, url: str, content: bytes, encoding: str) -> None:
        super().__init__(None, encoding, url)
        self._content = content

    def _raw(self) -> AbstractContextManager[IO[bytes]]:
        return io.BytesIO(self._content)


class DecompressionBomb(BadInput):
    """Ends the reading of a whole archive, not only of one member."""


def check_ratio(unpacked: int, packed: int) -> None:
    if unpacked > max(_ANY_RATIO_UP_TO, MAX_RATIO * packed):
        raise DecompressionBomb(
            f"it unpacks to more than {MAX_RATIO} times its size. If it is sound, unpack it yourself"
        )


def find_sources(paths: Iterable[PathLike], encoding: str = "utf-8") -> list[Source]:
    """Folders give their files without hidden ones and newsgraph's own."""
    try:
        "".encode(encoding)
    except LookupError:
        raise BadInput(f"{option('encoding')} {encoding!r} is not an encoding. Try utf-8, cp1252 or utf-16") from None
    sources = []
    for given in paths:
        path = Path(given)
        if str(given) == "-":
            sources.append(Source(None, encoding))
        elif not path.exists():
            raise BadInput(f"{path}: there is no such file or folder")
        elif not path.is_dir():
            sources.append(Source(path, encoding))
        elif found := sources_in(path, encoding):
            sources += found
        else:
            raise BadInput(f"{path}: the folder holds no files")
    return sources


def sources_in(folder: Path, encoding: str) -> list[Source]:
    return [Source(file, encoding, collection=_printable(folder.resolve().name)) for file in _walk(folder, set())]


def reading_order(path: PurePath) -> tuple[bool, PurePath]:
    return not _READ_FIRST.match(path.name), path


def is_hidden(path: PurePath) -> bool:
    """Also what a Mac or an open spreadsheet leaves beside a file."""
    return any(part.startswith((".", "~$", "__MACOSX")) and part != ".." for part in path.parts)


def _walk(folder: Path, walked: set[Path]) -> Iterator[Path]:
    walked.add(folder.resolve())
    for path in sorted(folder.iterdir(), key=reading_order):
        if is_hidden(PurePath(path.name)):
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and path.resolve() not in walked and not Store.exists(path):
            yield from _walk(path, walked)


def _printable(name: str) -> str:
    """A file's name need not be UTF-8, but what the store keeps must."""
    return name.encode("utf-8", "replace").decode()


def share_read(sources: list[Source]) -> float | None:
    """How far a run has come, unless a pipe hides the total."""
    if not sources or any(source.size is None for source in sources):
        return None
    return min(sum(source.consumed for source in sources) / max(sum(source.size or 0 for source in sources), 1), 1)


class Meter:
    """Tells how far a task has come through its sources, also while a reader has nothing to show for it yet."""

    def __init__(self, task: str, unit: str, sources: list[Source], progress: OnProgress) -> None:
        self.task, self.unit, self.sources, self.progress = task, unit, sources, progress
        self.done, self._due = 0, 0.0
        for source in sources:
            source.on_read = self._reading
        self.advance(0)

    def advance(self, done: int) -> None:
        self.done, self._due = self.done + done, time.monotonic() + _REPORT_EVERY
        self.progress(Progress(self.task, self.done, self.unit, share_read(self.sources)))

    def _reading(self) -> None:
        if time.monotonic() > self._due:
            self.advance(0)
