from tests.support import isolation  # isort: skip (it must run before anything starts a thread)

import os

import pytest
from hypothesis import settings

from tests.support.files import SHARED

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_home(tmp_path_factory, monkeypatch):
    """No test sees or changes the user's caches, instances or Ray."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("XDG_CACHE_HOME", str(home / "cache"))
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "data"))
    for name in list(os.environ):
        if name.startswith(("RAY_", "RLGA_", "AWS_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


@pytest.fixture
def shared(monkeypatch):
    if not (SHARED / "instances").is_dir():
        pytest.skip("needs the public benchmark files in ../shared")
    monkeypatch.setenv("RLGA_INSTANCES", str(SHARED / "instances"))
    return SHARED


@pytest.fixture
def isolated():
    if not isolation.IS_ISOLATED:
        pytest.skip("needs a network namespace, because Ray's own commands contact the outside")


@pytest.fixture
def cluster(isolated):
    from tests.support.cluster import LoopbackCluster

    with LoopbackCluster() as running:
        yield running
