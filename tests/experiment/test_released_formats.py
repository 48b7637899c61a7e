"""Results that a release stored must open, whole, in every later one."""

import json
import shutil

import pytest

import rlga_ray
from tests.support.commands import rlga
from tests.support.files import ROOT
from tests.support.in_process import InProcess

FIXTURES = ROOT / "tests/fixtures"


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(FIXTURES / "format-1", tmp_path / "out")


def test_format_1_opens_whole(stored):
    results = rlga_ray.load_results(stored)
    assert results.trials["method"].value_counts().to_dict() == dict.fromkeys(
        ["pilot", "RL-GA", "DOE-GA", "Memetic"], 4
    )
    assert set(results.trials["batch_size"]) == {1}
    for trial in results.trials.itertuples():
        assert (
            rlga_ray.check(rlga_ray.load_instance(trial.instance), trial.routes).cost == trial.cost
        )
    assert results.traces["trial_id"].nunique() == 16
    assert results.q_tables["trial_id"].nunique() == 4
    assert "16 done" in rlga("status", stored).stdout
    (stored / "table.md").unlink()
    rlga("report", stored)
    assert (stored / "table.md").read_text() == (FIXTURES / "format-1/table.md").read_text()


def test_running_again_repeats_only_what_has_changed_and_loses_nothing(stored):
    again = InProcess(FIXTURES / "format-1.toml", stored).finish()
    assert {planned.series.method for planned in again.ran} == {"Memetic"}
    assert (len(again.results.trials), len(again.results.superseded)) == (16, 4)


def test_todays_paper_engine_gives_the_stored_routes(stored, tmp_path):
    InProcess(FIXTURES / "format-1.toml", tmp_path / "fresh").finish()
    then, now = (
        rlga_ray.load_results(folder).trials.query("engine == 'paper'")[["trial_id", "routes"]]
        for folder in (stored, tmp_path / "fresh")
    )
    assert then.equals(now)


def test_a_newer_format_is_refused_by_name(stored):
    manifest = json.loads((stored / "manifest.json").read_text())
    (stored / "manifest.json").write_text(json.dumps(manifest | {"format_version": 2}))
    with pytest.raises(rlga_ray.InputError, match="results of format 2"):
        rlga_ray.load_results(stored)
