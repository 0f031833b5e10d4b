import ast
import re
from pathlib import Path

import pytest

import newsgraph
from newsgraph.core import errors
from newsgraph.core.errors import option

PACKAGE = Path(newsgraph.__file__).parent
FLAG = re.compile(r"(?<![\w<!-])--[a-z][a-z-]+")
COMMAND_LINE = re.compile(r"`(newsgraph|neo4j-admin) [^`]*`")
ALLOWED = (
    "cli/",
    "api/security.py",  # flags of `serve`, for whoever starts the server
    "graph/export/neo4j_admin.py",  # writes the command line of neo4j-admin
)


@pytest.mark.parametrize(
    ("arguments", "in_python", "on_the_command_line"),
    [
        (["dry_run"], "`dry_run`", "--dry-run"),
        (["force", True], "force=True", "--force"),
        (["workers", 1], "workers=1", "--workers 1"),
    ],
)
def test_an_option_is_named_as_its_caller_writes_it(monkeypatch, arguments, in_python, on_the_command_line):
    assert option(*arguments) == in_python
    monkeypatch.setattr(errors, "_shows_flags", True)
    assert option(*arguments) == on_the_command_line


def flags_in(node):
    """In its string literals, other than docstrings and what `option` is given."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield from FLAG.findall(COMMAND_LINE.sub("", node.value))
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    if not is_docstring and not (isinstance(node, ast.Call) and ast.unparse(node.func) == "option"):
        for child in ast.iter_child_nodes(node):
            yield from flags_in(child)


def test_only_the_command_line_spells_out_flags():
    modules = {path.relative_to(PACKAGE).as_posix(): path for path in PACKAGE.rglob("*.py")}
    found = [
        f"{name}: {flag}"
        for name, path in modules.items()
        if not name.startswith(ALLOWED)
        for flag in flags_in(ast.parse(path.read_bytes()))
    ]
    assert found == []
    assert list(flags_in(ast.parse('raise BadInput(f"{name} needs --origin")'))) == ["--origin"]
