import pytest

from rlga_ray.experiment.folder import Folder
from rlga_ray.report.file_names import file_stems
from rlga_ray.report.outputs import Outputs


def prepared(path, files, notices=None):
    outputs = Outputs(Folder(path), print if notices is None else notices.append)
    for name, content in files.items():
        outputs.add(name, content)
    return outputs


def contents(path):
    return {file.name: file.read_bytes() for file in path.iterdir() if file.is_file()}


def test_only_files_as_a_report_wrote_them_are_replaced_or_removed(tmp_path):
    prepared(tmp_path, dict.fromkeys(["kept", "stale", "edited", "edited stale"], b"old")).commit()
    mine = dict.fromkeys(["edited", "edited stale", "in the way", "notes"], b"mine")
    for name, content in mine.items():
        (tmp_path / name).write_bytes(content)
    notices = []
    prepared(tmp_path, dict.fromkeys(["kept", "edited", "in the way"], b"new"), notices).commit()
    assert contents(tmp_path) == mine | {"kept": b"new"}
    assert len(notices) == 2
    assert len(list(tmp_path.glob("store/report/*"))) == 1


def test_a_report_that_was_cut_short_still_owns_its_files(tmp_path, monkeypatch):
    write = Folder.write

    def write_until_b(folder, name, content):
        if name == "b":
            raise KeyboardInterrupt
        write(folder, name, content)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Folder, "write", write_until_b)
        prepared(tmp_path, {"a": b"1", "b": b"1"}).commit()
    prepared(tmp_path, {"a": b"2", "b": b"2"}).commit()
    assert contents(tmp_path) == {"a": b"2", "b": b"2"}


def test_two_reports_at_once_know_each_other(tmp_path):
    first, second = prepared(tmp_path, {"a": b"1"}), prepared(tmp_path, {"a": b"2"})
    first.commit()
    second.commit()
    assert contents(tmp_path) == {"a": b"2"}


def test_file_names_are_safe_and_distinct():
    names = ["B-n31-k5", "ga", "GA", "../up", "a/b", "a_b", "a b", "..", "-rf", "路" * 200]
    stems = file_stems(names)
    assert stems["B-n31-k5"] == "B-n31-k5"
    assert len({stem.casefold() for stem in stems.values()}) == len(names)
    for stem in stems.values():
        assert "/" not in stem and stem[0] not in ".-" and len(stem.encode()) < 220
