"""Ctrl-C, raised only where Python can carry the exception."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile
from traceback import walk_stack
from types import FrameType
from typing import Any, NoReturn

# Python code that C code calls. numba crashes on an exception from it, LLVM and finalizers print and ignore one, and
# an extension that is being imported turns it into another error.
_CALLBACKS = ("numba.core.serialize", "numba.core.typing.typeof", "namedtuple_", "llvmlite", "importlib._", "weakref")


class Interrupts:
    """A handler of SIGINT."""

    happened = False

    def __init__(self, outermost: FrameType) -> None:
        self.outermost = outermost  # whatever called it, such as an import, may never end

    def __call__(self, _: int, frame: FrameType | None) -> None:
        self.happened = True
        stack = takewhile(lambda each: each is not self.outermost, (each for each, _ in walk_stack(frame)))
        callers = [each.f_back for each in stack if each.f_back and _is_callback(each)]
        if not callers:
            raise KeyboardInterrupt
        # A trace function runs at the caller's next instruction, and its own exception unsets it.
        callers[-1].f_trace, callers[-1].f_trace_opcodes = _interrupt, True
        sys.settrace(lambda *_: None)


@contextmanager
def safe_interrupts() -> Iterator[Interrupts]:
    """A program's own handler stays in place."""
    handler, usual = Interrupts(sys._getframe(2)), signal.default_int_handler
    if is_ours := threading.current_thread() is threading.main_thread() and signal.getsignal(signal.SIGINT) is usual:
        signal.signal(signal.SIGINT, handler)
    try:
        yield handler
    finally:
        if is_ours:
            signal.signal(signal.SIGINT, usual)


def _is_callback(frame: FrameType) -> bool:
    return frame.f_code.co_name == "__del__" or str(frame.f_globals.get("__name__")).startswith(_CALLBACKS)


def _interrupt(*_: Any) -> NoReturn:
    raise KeyboardInterrupt
