"""The optional packages that some training needs."""

from importlib.util import find_spec

from newsgraph.core.errors import NewsgraphError

_MODULES = {"train": ["lightgbm"], "teacher": ["torch", "transformers", "onnx"]}


def require(extra: str) -> None:
    if missing := [module for module in _MODULES[extra] if not find_spec(module)]:
        raise NewsgraphError(f"this training needs {missing[0]}. Install newsgraph with its `{extra}` extra")
