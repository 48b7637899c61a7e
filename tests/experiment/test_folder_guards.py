import json
import os

import pytest

from rlga_ray.errors import InputError
from rlga_ray.experiment import lease
from rlga_ray.experiment.folder import Folder
from rlga_ray.experiment.lease import Lease, live_driver
from rlga_ray.experiment.manifest import earlier_manifest
from tests.support.files import SMALL_EXPERIMENT, write
from tests.support.in_process import InProcess


def test_a_second_driver_is_refused_until_the_first_has_gone(tmp_path):
    folder = Folder(tmp_path)
    with Lease(folder, print):
        with pytest.raises(InputError, match=f"in use by another run .process {os.getpid()}"):
            Lease(folder, print).__enter__()
        assert live_driver(folder)["pid"] == os.getpid()
    assert live_driver(folder) is None


def test_a_driver_on_another_host_holds_the_folder_only_while_it_beats(tmp_path, monkeypatch):
    monkeypatch.setattr(lease, "BEAT_SECONDS", 0.02)
    monkeypatch.setattr(lease, "_is_local", lambda _: False)
    folder = Folder(tmp_path)
    with Lease(folder, print):
        with pytest.raises(InputError, match="in use"):
            Lease(folder, print).__enter__()
        last_beat = live_driver(folder)
    folder.write("store/drivers/dead.json", json.dumps(last_beat).encode())
    monkeypatch.setattr(lease, "SILENCE_SECONDS", 0.1)
    with Lease(folder, print):
        assert "dead.json" not in folder.sizes("store/drivers")


@pytest.mark.parametrize("name", ["notes.txt", "manifest.json", "store"])
def test_a_folder_of_something_else_is_refused(tmp_path, name):
    write(tmp_path, name, "{}")
    with pytest.raises(InputError, match=name):
        earlier_manifest(Folder(tmp_path), print)


def test_a_torn_manifest_is_reported_and_a_newer_one_refused(tmp_path):
    run = InProcess(write(tmp_path, "e.toml", SMALL_EXPERIMENT), tmp_path / "out")
    manifest = tmp_path / "out/manifest.json"
    text = manifest.read_text()
    manifest.write_text(text[:50])
    assert earlier_manifest(run.folder, run.notices.append) is None
    assert "manifest.json is damaged" in run.notices[0]
    manifest.write_text(text.replace('"format_version": 1', '"format_version": 7'))
    with pytest.raises(InputError, match="format 7"):
        earlier_manifest(run.folder, print)


def test_credentials_in_a_uri_stay_out_of_messages():
    uri = "s3://key:secret@bucket/run?endpoint_override=127.0.0.1:9&region=eu-west-1"
    assert Folder(uri).describe("table.md") == "s3://bucket/run/table.md"
