"""JSON that cannot steer a terminal."""

import re
from typing import TextIO

_CONTROL = re.compile(rb"\x7f|\xc2[\x80-\x9f]")  # JSON always escapes the others


def json_for(stream: TextIO, encoded: bytes) -> bytes:
    """The same value."""
    return _CONTROL.sub(lambda found: b"\\u%04x" % found[0][-1], encoded) if stream.isatty() else encoded
