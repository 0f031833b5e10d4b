"""The optional packages that some work needs."""

from importlib.util import find_spec

from newsgraph.core.errors import NotFound

_MODULES = {
    "train": ["lightgbm"],
    "teacher": ["torch", "transformers", "onnx"],
    "images": ["PIL", "torch", "transformers"],
}


def require(extra: str) -> None:
    if missing := [module for module in _MODULES[extra] if not find_spec(module)]:
        raise NotFound(f"this needs {missing[0]}. Install newsgraph with its `{extra}` extra")
