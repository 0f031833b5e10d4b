import pytest

from newsgraph.core.atomic import atomic_write


def test_a_file_is_replaced_only_once_it_is_whole(tmp_path, file):
    target = file("model", "old")
    with pytest.raises(OSError, match="full"), atomic_write(target) as draft:
        draft.write_text("ne")
        raise OSError("the disk is full")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
    with atomic_write(target) as draft:
        draft.write_text("new")
        assert target.read_text() == "old"
    assert [path.read_text() for path in tmp_path.iterdir()] == ["new"]


def test_a_folder_gets_nothing_of_a_killed_process(tmp_path, file):
    left = file("draft/half", "")
    with atomic_write(tmp_path / "index", left.parent) as draft:
        draft.mkdir()
        (draft / "whole").touch()
    assert [path.name for path in tmp_path.rglob("*")] == ["index", "whole"]
