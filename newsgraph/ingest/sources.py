"""Find the files that a user named, and open each as a stream of unpacked bytes."""

import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from xopen import xopen

from newsgraph.errors import BadInput
from newsgraph.graph.ids import STDIN
from newsgraph.graph.store import Store

PathLike = str | os.PathLike[str]
PACKED = (".gz", ".bz2", ".xz", ".zst")


class Source:
    """A file, or standard input."""

    def __init__(self, path: Path | None, encoding: str = "utf-8", name: str = STDIN) -> None:
        self.path = path
        self.encoding = encoding
        self.name = path.name if path else name
        self.size = path.stat().st_size if path and path.is_file() else None  # None for a pipe
        self._raw: IO[bytes] | None = None

    def __str__(self) -> str:
        return str(self.path or self.name)

    @property
    def consumed(self) -> int:
        """Bytes read so far, before unpacking."""
        if not self.size or not self._raw:
            return 0
        return self.size if self._raw.closed else self._raw.tell()

    def is_file(self, path: Path) -> bool:
        """Under any name, and also where it was redirected to standard input."""
        try:
            own = self.path.stat() if self.path else os.fstat(sys.stdin.fileno())
            return path.is_file() and os.path.samestat(own, path.stat())
        except OSError:
            return False

    def seekable(self) -> IO[bytes] | None:
        """The open file itself, unless it is packed or a pipe."""
        return self._raw if self.size and not self.name.endswith(PACKED) else None

    @contextmanager
    def open(self) -> Iterator[io.BufferedReader]:
        with ExitStack() as stack:
            self._raw = stack.enter_context(self.path.open("rb")) if self.path else sys.stdin.buffer
            yield io.BufferedReader(_Unpacked(xopen(self._raw, "rb", threads=0)), 2**20)


class _Unpacked(io.RawIOBase):
    """Hands over what precedes the damage in a packed file, then names the damage the same way for every packer."""

    def __init__(self, stream: Any) -> None:
        self.stream = stream

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            return int(self.stream.readinto1(buffer))
        except EOFError:
            raise BadInput("the packed file ends early: it was cut off, perhaps in the download") from None
        except Exception as error:  # each packer has an error class of its own
            raise BadInput(f"the file is damaged from here on: {error}") from None


def find_sources(paths: Iterable[PathLike], encoding: str = "utf-8") -> list[Source]:
    """Folders give their files in name order, without hidden ones and newsgraph's own."""
    try:
        "".encode(encoding)
    except LookupError:
        raise BadInput(f"--encoding {encoding!r} is not an encoding. Try utf-8, cp1252 or utf-16") from None
    sources = []
    for given in paths:
        path = Path(given)
        if str(given) == "-":
            sources.append(Source(None, encoding))
        elif not path.exists():
            raise BadInput(f"{path}: there is no such file or folder")
        elif not path.is_dir():
            sources.append(Source(path, encoding))
        elif files := list(_walk(path)):
            sources.extend(Source(file, encoding) for file in files)
        else:
            raise BadInput(f"{path}: the folder holds no files")
    return sources


def _walk(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith("."):
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not path.is_symlink() and not Store.exists(path):
            yield from _walk(path)


def share_read(sources: list[Source]) -> float | None:
    """How far a run has come, unless a pipe hides the total."""
    if not sources or any(source.size is None for source in sources):
        return None
    return sum(source.consumed for source in sources) / max(sum(source.size or 0 for source in sources), 1)
