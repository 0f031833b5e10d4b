"""Settings of the process that suit work in batches."""

import ctypes
import gc
import platform
from collections.abc import Iterator
from contextlib import contextmanager

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # as malloc.h numbers them


def keep_freed_memory() -> None:
    """glibc would hand a batch's arrays back to the system, and fault their pages in again: a tenth of the time."""
    if platform.system() == "Linux" and (set_option := getattr(ctypes.CDLL(None), "mallopt", None)):
        set_option(_MMAP_THRESHOLD, 2**25)  # its most
        set_option(_TRIM_THRESHOLD, 2**28)


@contextmanager
def rare_collections() -> Iterator[None]:
    """A batch is a great many small lists and no cycles, and searching it for cycles took a tenth of the time."""
    thresholds = gc.get_threshold()
    gc.set_threshold(200_000, *thresholds[1:])
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
