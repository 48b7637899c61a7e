import json

import pandas as pd
import pytest

from rlga_ray.experiment import store
from rlga_ray.experiment.campaign import MAX_ATTEMPTS, Failure
from rlga_ray.experiment.status import read_status
from rlga_ray.report.formats import to_markdown
from tests.support.commands import outcomes
from tests.support.files import SMALL_EXPERIMENT, write
from tests.support.in_process import ANY, InProcess


@pytest.fixture
def start(tmp_path):
    def start(text=SMALL_EXPERIMENT, out="out", **options):
        return InProcess(write(tmp_path, "e.toml", text), tmp_path / out, **options)

    return start


def test_the_longest_trial_starts_beside_the_pilot(start):
    campaign = start(SMALL_EXPERIMENT.replace("= 20", "= 5000")).campaign
    first, second = (campaign.take(ANY, workers=2)[0].planned for _ in range(2))
    assert first.series.phase == "pilot"
    assert (second.series.method, second.instance.name) == ("RL-GA", "gen-n41-k5-s4")


def test_adding_runs_instances_and_methods_reuses_what_is_there(start):
    assert len(start().finish().ran) == 16
    assert start().finish().ran == []
    grown = SMALL_EXPERIMENT.replace("runs = 2", "runs = 3")
    assert len(start(grown).finish().ran) == 4
    grown = grown.replace('"gen-n41-k5-s4"', '"gen-n41-k5-s4", "gen-n26-k5-s2"')
    assert len(start(grown).finish().ran) == 6
    assert len(start(grown + "[methods.more]\npopulation_factor = 1\n").finish().ran) == 9


def test_changed_settings_are_neither_mixed_in_nor_overwritten(start, tmp_path):
    start().finish()
    original = outcomes(tmp_path / "out")
    changed = start(SMALL_EXPERIMENT.replace('"q-learning"', '"sarsa"')).finish()
    assert len(changed.ran) == 4
    trials = pd.read_parquet(tmp_path / "out/trials.parquet")
    assert set(trials.query("method == 'RL-GA'")["controller"]) == {"sarsa"}
    assert set(pd.read_parquet(tmp_path / "out/traces")["trial_id"]) == set(trials["trial_id"])
    assert set(pd.read_parquet(tmp_path / "out/superseded.parquet")["controller"]) == {"q-learning"}
    assert start().finish().ran == []
    assert outcomes(tmp_path / "out") == original


def leave_a_checkpoint(start):
    run = start(checkpoint_seconds=1e-9)
    task = run.campaign.take(ANY, workers=99)[0]
    run.campaign.settle(task, run.reply(task, seconds=0))
    run.campaign.flush()


def test_a_checkpoint_is_continued_and_then_removed(start, tmp_path):
    leave_a_checkpoint(start)
    resumed = start()
    assert [task.state.progress.generations for task in resumed.campaign.queue.begun] == [1]
    resumed.finish()
    start(out="calm").finish()
    assert outcomes(tmp_path / "out") == outcomes(tmp_path / "calm")
    assert not list((tmp_path / "out/store/checkpoints").iterdir())


@pytest.mark.parametrize("kind", ["parts", "checkpoints"])
@pytest.mark.parametrize(
    "damage", [lambda b: b[: len(b) // 2], lambda b: b[:90] + b"?" * 9 + b[99:]]
)
def test_a_torn_file_is_reported_kept_and_made_good(start, tmp_path, kind, damage):
    start().finish() if kind == "parts" else leave_a_checkpoint(start)
    victim = min((tmp_path / "out/store" / kind).iterdir())
    victim.write_bytes(damage(victim.read_bytes()))
    [notice] = start().finish().notices
    assert f"{victim.name} is damaged" in notice
    assert len(list((tmp_path / "out/store/damaged").iterdir())) == 1
    start(out="calm").finish()
    assert outcomes(tmp_path / "out") == outcomes(tmp_path / "calm")


def test_merging_keeps_every_trial_once_even_if_cut_short(start, tmp_path, monkeypatch):
    start(out="calm").finish()
    monkeypatch.setattr(store, "_MOST_SMALL_PARTS", 2)
    start(out="merged").finish()
    assert len(list((tmp_path / "merged/store/parts").iterdir())) == 1
    monkeypatch.setattr(store.Folder, "delete", lambda *_: None)
    start().finish()
    assert (
        outcomes(tmp_path / "out") == outcomes(tmp_path / "merged") == outcomes(tmp_path / "calm")
    )
    assert len(pd.read_parquet(tmp_path / "out/traces")) == 16 * 6


def test_a_failing_trial_is_retried_recorded_and_visible(start, tmp_path):
    run = start()

    def reply(task):
        is_bad = str(task.planned) == "RL-GA on gen-n41-k5-s4, run 2"
        return Failure("Traceback\nValueError: boom") if is_bad else run.reply(task)

    run.finish(reply)
    assert len(run.ran) == 15 + MAX_ATTEMPTS
    [failure] = json.loads((tmp_path / "out/failures.json").read_text())
    assert (failure["run"], failure["error"][-4:]) == (2, "boom")
    assert "RL-GA runs" in to_markdown(run.table)
    assert pd.read_parquet(tmp_path / "out/summary.parquet")["runs"].tolist() == [2, 2, 1, 2]
    status = read_status(run.folder, print)
    assert (status.done, len(status.failed), status.left) == (15, 1, 0)
    assert len(start().finish().ran) == 1
    assert not (tmp_path / "out/failures.json").exists()


def test_a_failed_pilot_holds_back_only_its_own_method(start):
    run = start()
    run.finish(
        lambda task: Failure("no") if task.planned.series.phase == "pilot" else run.reply(task)
    )
    assert set(run.results.main["method"]) == {"RL-GA"}
    assert "DOE-GA waits for its pilot." in run.table.notes


def test_gpus_take_trials_of_one_instance_and_shape_and_leave_each_other_a_share(tmp_path):
    text = SMALL_EXPERIMENT + "[methods.Large]\n[methods.Sarsa]\npopulation_factor = 2\n"
    campaign = InProcess(write(tmp_path, "e.toml", text), tmp_path / "out").campaign
    batches = list(iter(lambda: campaign.queue.take_alike({"auto"}, gpus=4), []))
    assert sorted(map(len, batches)) == [2, 2, 3, 4, 4, 5]  # of 20, so 5 at most
    assert all(len({task.shape for task in batch}) == 1 for batch in batches)
    for task in (largest := max(batches, key=len)):
        campaign.settle(task, Failure("boom") if task is largest[-1] else None)
    assert campaign.queue.take_alike({"auto"}, gpus=1) == largest[-1:]
    assert len(campaign.queue.take_alike({"auto"}, gpus=1)) == 4
