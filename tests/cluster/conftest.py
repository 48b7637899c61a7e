from types import SimpleNamespace

import pytest

from tests.support.commands import outcomes
from tests.support.files import SMALL_EXPERIMENT, slow_experiment, write
from tests.support.in_process import InProcess


def undisturbed(folder, text):
    experiment = write(folder, "experiment.toml", text)
    InProcess(experiment, folder / "out").finish()
    table = (folder / "out/table.md").read_text()
    return SimpleNamespace(experiment=experiment, outcomes=outcomes(folder / "out"), table=table)


@pytest.fixture(scope="session")
def small(tmp_path_factory):
    return undisturbed(tmp_path_factory.mktemp("small"), SMALL_EXPERIMENT)


@pytest.fixture(scope="session")
def slow(tmp_path_factory):
    return undisturbed(tmp_path_factory.mktemp("slow"), slow_experiment())
