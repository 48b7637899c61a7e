import functools
import hashlib
import http.server
import threading
from dataclasses import replace

import pytest

from rlga_ray.errors import InputError
from rlga_ray.problem.catalog import cache_folder, catalog
from rlga_ray.problem.instance import BestKnown
from rlga_ray.problem.library import load_instances, matching_names, read_instance
from tests.support.files import TINY, write


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A loopback server with the catalog entries T-one and T-two."""
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    for name in ("T-one", "T-two"):
        content = write(tmp_path, f"{name}.vrp", TINY.replace("tiny", name)).read_bytes()
        entry = replace(
            catalog()["A-n32-k5"],
            name=name,
            distances="exact",
            best_known=BestKnown(name, 20, 2, fixed_fleet=False),
            url=f"http://127.0.0.1:{server.server_port}/{name}.vrp",
            sha256=hashlib.sha256(content).hexdigest(),
        )
        monkeypatch.setitem(catalog(), name, entry)
    yield server
    server.shutdown()
    server.server_close()


def test_first_use_downloads_and_later_use_does_not(mirror, tmp_path):
    [instance] = load_instances(["T-one"])
    assert (instance.distances, instance.best_known.cost) == ("exact", 20)
    (tmp_path / "T-one.vrp").unlink()
    assert load_instances(["T-one"])[0].digest == instance.digest


def test_a_download_with_the_wrong_checksum_is_not_kept(mirror, tmp_path):
    write(tmp_path, "T-one.vrp", TINY.replace("3 4", "3 5"))
    with pytest.raises(InputError, match="wrong checksum"):
        load_instances(["T-one"])
    assert not list(cache_folder().iterdir())


def test_offline_the_message_lists_the_files_and_their_place(mirror):
    mirror.shutdown()
    mirror.server_close()
    with pytest.raises(InputError) as refusal:
        load_instances(["T-one", "gen-n21-k4-s1", "T-two"])
    for part in ("T-one.vrp", "T-two.vrp", str(cache_folder()), "RLGA_INSTANCES"):
        assert part in str(refusal.value)


def test_an_altered_file_cannot_pass_for_a_catalog_instance(tmp_path, monkeypatch):
    write(tmp_path, "A-n32-k5.vrp", TINY)
    monkeypatch.setenv("RLGA_INSTANCES", str(tmp_path))
    with pytest.raises(InputError, match="differs from the catalog's A-n32-k5"):
        load_instances(["A-n32-k5"])
    assert read_instance(tmp_path / "A-n32-k5.vrp").best_known is None


def test_a_near_miss_gets_a_suggestion():
    with pytest.raises(InputError, match="did you mean 'B-n31-k5'"):
        load_instances(["b-n31-k5"])


def test_sets_and_globs():
    assert len(matching_names(["X"])) == 100
    assert matching_names(["M-n200*", "M-n200-k17"]) == ["M-n200-k16", "M-n200-k17"]


def test_a_renamed_and_resaved_file_keeps_its_catalog_rule(shared, tmp_path):
    text = (shared / "instances/tai75a.vrp").read_text().replace("\n", " \r\n")
    instance = read_instance(write(tmp_path, "mine.vrp", text))
    assert (instance.name, instance.distances) == ("mine", "exact")
    assert instance.best_known.catalog_name == "tai75a"
