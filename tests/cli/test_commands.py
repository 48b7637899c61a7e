import os

import pytest

from rlga_ray.problem.library import read_instance
from rlga_ray.search.devices import find_gpus
from tests.support.commands import rlga
from tests.support.files import SMALL_EXPERIMENT, TINY, write


def test_a_dry_run_shows_the_plan_and_writes_nothing(tmp_path):
    shown = rlga("run", "quick", "--out", tmp_path / "out", "--dry-run").stdout
    assert "Trials: 69 (24 in the pilot), 0 already" in shown
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["quik"], "did you mean 'quick'"),
        (["heavy.toml"], "heavy.vrp, line 16: node 4 has demand 60, above CAPACITY 10"),
        (["quick", "--device", "cuda"], "--device cuda needs a GPU"),
        (["quick", "--checkpoint-seconds", "0"], "checkpoint_seconds"),
        (["quick", "--address", "127.0.0.1:9"], "cannot join Ray at 127.0.0.1:9"),
    ],
)
def test_bad_input_exits_2_with_one_message(tmp_path, arguments, message):
    if "cuda" in arguments and find_gpus().found:
        pytest.skip("this machine has a GPU")
    write(tmp_path, "heavy.vrp", TINY.replace("4 6", "4 60"))
    write(tmp_path, "heavy.toml", SMALL_EXPERIMENT.replace("gen-n41-k5-s4", "heavy.vrp"))
    [line] = rlga("run", *arguments, "--out", "out", status=2, cwd=tmp_path).stderr.splitlines()
    assert message in line
    assert not (tmp_path / "out").exists()


def test_generate_and_list(tmp_path):
    path = tmp_path / "new/mine.vrp"
    rlga("instances", "generate", "--customers", 12, "--out", path)
    assert read_instance(path).customers == 12
    assert "holds something else" in rlga("instances", "generate", "--out", path, status=2).stderr
    assert "M-n200-k17" in rlga("instances", "list", "M").stdout


@pytest.mark.skipif(find_gpus().found > 0, reason="this machine has a GPU")
def test_auto_and_the_doctor_say_when_only_the_cuda_extra_is_missing(tmp_path, monkeypatch):
    write(tmp_path, "nvidia-smi", "#!/bin/sh\n").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    plan = rlga("run", "quick", "--out", tmp_path / "out", "--dry-run").stdout
    assert "device auto: the CPU, because this machine has an NVIDIA driver" in plan
    shown = rlga("doctor").stdout
    assert "rlga-ray[cuda12]" in shown
    assert shown.count("the checker accepts") == 2
