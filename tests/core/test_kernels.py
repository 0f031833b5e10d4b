"""A cached kernel is compiled again when anything that it imports has changed."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import newsgraph
from newsgraph.core import kernels

KERNEL = """
from {module} import kernel
{statement}

@kernel
def answer():
    return {value}

print(answer(), sum(answer.stats.cache_hits.values()))
"""


@pytest.mark.parametrize(
    ("statement", "value"),
    [
        ("from newsgraph.trial import constants", "constants.VALUE"),
        ("from newsgraph.trial import (\n    relay,\n    constants as renamed,\n)", "renamed.VALUE"),
        ("import newsgraph.trial.constants", "newsgraph.trial.constants.VALUE"),
        ("from .relay import VALUE", "VALUE"),
    ],
)
def test_an_edit_to_an_imported_module_reaches_the_kernel(tmp_path, statement, value):
    ignored = shutil.ignore_patterns("*.npz", "*.onnx", "__pycache__")
    trial = shutil.copytree(Path(newsgraph.__file__).parent, tmp_path / "newsgraph", ignore=ignored) / "trial"
    trial.mkdir()
    (trial / "__init__.py").touch()
    (trial / "relay.py").write_text("from newsgraph.trial.constants import VALUE\n")
    (trial / "main.py").write_text(KERNEL.format(module=kernels.__name__, statement=statement, value=value))

    def answer_and_cache_hits(constant):
        (trial / "constants.py").write_text(f"VALUE = {constant}\n")
        code = "import newsgraph.trial.main"
        environment = os.environ | {"NEWSGRAPH_CACHE": str(tmp_path / "cache")}
        return subprocess.check_output([sys.executable, "-Bc", code], cwd=tmp_path, env=environment, text=True).split()

    assert answer_and_cache_hits(1) == ["1", "0"]
    assert answer_and_cache_hits(1) == ["1", "1"]
    assert answer_and_cache_hits(2) == ["2", "0"]
