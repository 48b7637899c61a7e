"""The deployment files, as far as they can be checked without a cloud."""

import os
import shlex
import signal
import subprocess
import tomllib

import yaml
from packaging.requirements import Requirement

from tests.support.cluster import BIN
from tests.support.commands import Background, outcomes, rlga, wait_for
from tests.support.files import ROOT, write

SLURM = ROOT / "deploy/slurm.sbatch"


def pins():
    lines = (ROOT / "deploy/requirements.txt").read_text().splitlines()[1:]
    return {Requirement(line).name: line.split("==")[1] for line in lines}


def test_the_pins_cover_what_the_package_requires():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for line in project["dependencies"] + project["optional-dependencies"]["cuda12"]:
        assert pins()[Requirement(line).name] in Requirement(line).specifier


def test_cluster_yaml(isolated):
    script = (
        "import json, yaml;"
        "from ray.autoscaler._private.util import prepare_config, validate_config;"
        "config = prepare_config(yaml.safe_load(open('cluster.yaml'))); validate_config(config);"
        "print(json.dumps(config))"
    )
    printed = subprocess.check_output([BIN / "python", "-c", script], cwd=ROOT)
    config = yaml.safe_load(printed.splitlines()[-1])
    assert config["available_node_types"]["gpu"]["min_workers"] == 0
    assert "--dashboard-host=127.0.0.1" in config["head_start_ray_commands"][-1]
    assert "wheels/latest" not in str(config)
    assert all(pins()["ray"] in config["docker"][f"{node}_image"] for node in ("head", "worker"))


def test_the_rayjob_has_our_ray_and_a_valid_command(tmp_path):
    job = yaml.safe_load((ROOT / "deploy/rayjob.yaml").read_text())["spec"]
    assert job["rayClusterSpec"]["rayVersion"] == pins()["ray"]
    assert f"ray:{pins()['ray']}-" in (ROOT / "deploy/Dockerfile").read_text()
    _, *arguments = shlex.split(job["entrypoint"].replace(" paper ", " quick "))
    assert "on auto" in rlga(*arguments, "--out", tmp_path, "--dry-run").stdout


def test_the_slurm_script_saves_requeues_and_finishes(isolated, slow, tmp_path):
    subprocess.run([BIN / "shellcheck", SLURM], check=True)
    stand_ins = {
        "srun": 'while [[ $1 == --* ]]; do shift; done; exec "$@"',
        "scontrol": f'echo "$@" > "{tmp_path}/scontrol.log"',
    }
    for name, body in stand_ins.items():
        write(tmp_path, name, f"#!/bin/bash\n{body}\n").chmod(0o755)
    env = {
        "PATH": os.pathsep.join([str(tmp_path), str(BIN), os.environ["PATH"]]),
        "SLURM_JOB_ID": "42",
        "SLURM_CPUS_PER_TASK": "2",
    }
    out = tmp_path / "my results"
    command = ["bash", SLURM, slow.experiment, out, "--checkpoint-seconds", 0.2]
    with Background(command, tmp_path / "log", env) as job:
        wait_for(lambda: list(out.glob("store/checkpoints/*.npz")) or job.process.poll())
        job.process.send_signal(signal.SIGUSR1)
        job.finish(status=143)
        wait_for(lambda: not job.family(), seconds=30)
    assert (tmp_path / "scontrol.log").read_text() == "requeue 42\n"
    with Background(command, tmp_path / "log", env) as job:
        assert "reusing" in job.finish()
    assert outcomes(out) == slow.outcomes
