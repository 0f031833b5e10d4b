"""`@kernel`: a hot loop, compiled by numba once and kept in the user's cache folder."""

import ast
import logging
import os
import re
from collections.abc import Callable
from functools import cache
from hashlib import blake2b
from importlib.util import resolve_name
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core import event
from numba.core.registry import CPUDispatcher

F = TypeVar("F", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parents[1]
CACHE = Path(os.environ.get("NEWSGRAPH_CACHE") or platformdirs.user_cache_path("newsgraph")) / "kernels"
# A module's own import statements. Parsing these alone keeps the start quick.
_IMPORT = re.compile(rb"^(?:from [\w.]+ import (?:\([^)]*\)|.*)|import [\w.]+(?:,| as |\r?$).*)", re.MULTILINE)


def kernel(function: F) -> F:
    return _compiled(function)


def no_alloc(function: F) -> F:
    """A kernel that makes no array, and so counts no references: in an inner loop that costs more than the work."""
    return _compiled(function, _nrt=False)


def inlined(function: F) -> F:
    """A `no_alloc` kernel so small that a call would cost more than its body."""
    return _compiled(function, _nrt=False, forceinline=True)


class _Callee(CPUDispatcher):  # type: ignore[misc]
    """A kernel as others call it. numba would compile it again for each constant that it is given."""

    def get_call_template(self, args: tuple[Any, ...], kws: dict[str, Any]) -> Any:
        return super().get_call_template(tuple(map(numba.types.unliteral, args)), kws)


class _Kernel(CPUDispatcher):  # type: ignore[misc]
    """A kernel as Python calls it. Only this one unpacks arguments, which takes more code than most kernels."""

    callee: _Callee

    @property
    def _numba_type_(self) -> Any:
        return numba.types.Dispatcher(self.callee)


def _compiled(function: F, **options: Any) -> F:
    # Only "contract": sums keep their order, so a result does not depend on its position in a batch.
    options |= {"nopython": True, "error_model": "numpy", "fastmath": {"contract"}, "no_cfunc_wrapper": True}
    compiled = _Kernel(function, targetoptions=options | {"nogil": True})
    compiled.callee = _Callee(function, targetoptions=options | {"no_cpython_wrapper": True})
    # numba notices a change in a kernel's own file but not in one that it calls, so the folder is named for both.
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(CACHE / _fingerprint(function.__module__))
    try:
        if os.access(next(folder for folder in CACHE.parents if folder.exists()), os.W_OK):
            compiled.enable_caching()
    finally:
        numba.config.CACHE_DIR = theirs
    return cast(F, compiled)


@cache
def _fingerprint(module: str) -> str:
    """Of a module's source and that of every module of ours that it imports, directly or not."""
    found, waiting = {}, [module]
    while waiting:
        if (name := waiting.pop()) not in found:
            found[name], imported = _source_and_imports(name)
            waiting += imported
    return blake2b(b"".join(found[name] for name in sorted(found)), digest_size=8).hexdigest()


@cache
def _source_and_imports(module: str) -> tuple[bytes, list[str]]:
    """Nothing for a name that is not a module of ours: `from a import b` may name a module, or something in one."""
    path = _PACKAGE.parent.joinpath(*module.split("."))
    path, package = (
        (path / "__init__.py", module) if path.is_dir() else (path.with_suffix(".py"), module.rpartition(".")[0])
    )
    if not path.is_relative_to(_PACKAGE) or not path.is_file():
        return b"", []
    source = path.read_bytes()
    imported = []
    for statement in ast.parse(b"\n".join(_IMPORT.findall(source))).body:
        if isinstance(statement, ast.ImportFrom):
            base = resolve_name("." * statement.level + (statement.module or ""), package)
            imported += [base, *(f"{base}.{alias.name}" for alias in statement.names)]
        elif isinstance(statement, ast.Import):
            imported += [alias.name for alias in statement.names]
    return source, imported


class _Notice(event.Listener):  # type: ignore[misc]
    """Says why the first run is slow."""

    given = False

    def on_start(self, compilation: Any) -> None:
        if not self.given and compilation.data["dispatcher"].py_func.__module__.startswith("newsgraph."):
            self.given = True
            logging.getLogger("newsgraph").info("Compiling for this machine. It takes about half a minute, once.")

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _Notice())
