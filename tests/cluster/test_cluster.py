"""Runs on real Ray nodes on loopback."""

import os
import shutil
import subprocess
from importlib.util import find_spec

import pandas as pd
import pytest

from rlga_ray import bundled
from tests.support.chaos import run_with_kills
from tests.support.cluster import BIN
from tests.support.commands import in_background, outcomes, rlga, simulated_gpu, wait_for
from tests.support.files import ROOT, write


def test_killing_an_actor_a_node_and_the_driver_changes_no_result(cluster, slow, tmp_path):
    cluster.start_head()
    victims = ["actor", "driver", "node"]
    assert run_with_kills(cluster, slow.experiment, tmp_path / "out", victims, seed=1) == 3
    assert outcomes(tmp_path / "out") == slow.outcomes


def test_unmet_requests_and_unfit_nodes(cluster, small, tmp_path):
    cluster.start_head()
    arguments = "run", small.experiment, "--out", tmp_path / "out", "--address", cluster.address

    def demand():
        command = [BIN / "ray", "status", "--address", cluster.address]
        return subprocess.run(command, capture_output=True, text=True, check=False).stdout

    message = rlga(*arguments, "--device", "cuda", "--wait-seconds", 1, status=1).stderr
    assert "no worker with a GPU came up in 1 s; the cluster has 0 usable cores" in message

    (metadata := tmp_path / "numpy-9.9.dist-info").mkdir()
    write(metadata, "METADATA", "Name: numpy\nVersion: 9.9\n")
    with in_background(tmp_path / "log", *arguments) as run:
        wait_for(lambda: "{'CPU': 1.0}: 12+ pending" in demand())  # what an autoscaler acts on
        cluster.add_node(env={"PYTHONPATH": os.pathsep.join([str(tmp_path), str(ROOT)])})
        assert "has numpy 9.9 where the driver has" in run.finish(status=1)

    cluster.add_node(gpus=1, env={"CUDA_VISIBLE_DEVICES": "99"})
    notices = rlga(*arguments).stderr
    assert "the GPUs of node 127.0.0.1 cannot be used" in notices
    assert outcomes(tmp_path / "out") == small.outcomes


def test_a_submitted_job_detaches_stops_reattaches_and_equals_a_local_run(cluster, slow, tmp_path):
    cluster.start_head(dashboard=True)
    # The head and the nodes never see this file or this instance.
    (own := tmp_path / "own").mkdir()
    shutil.copy(bundled.INSTANCES / "gen-n31-k4-s3.vrp", own)
    text = slow.experiment.read_text().replace("gen-n31-k4-s3", "gen-n31-k4-s3.vrp")
    out = tmp_path / "it's $(my) out"
    arguments = "submit", write(own, "e.toml", text), "--address", cluster.url, "--out", out

    assert "submitted job" in rlga(*arguments, "--detach").stderr
    assert "another experiment" in rlga(*arguments, "--device", "cpu", status=2).stderr
    wait_for(lambda: list(tmp_path.parent.glob("home*/data/rlga-ray/jobs/*/store/manifests")))
    assert "Missing in all: 8" in rlga(*arguments, "--stop").stdout

    first = cluster.add_node()
    rlga(*arguments, "--detach")
    with in_background(tmp_path / "log", *arguments) as following:
        wait_for(lambda: first.actors() and "already running" in following.log.read_text())
        shutil.rmtree(own)
        late = cluster.add_node()
        wait_for(late.actors)
        assert "16/16 trials done" in following.finish()
    assert (out / "table.md").read_text() == slow.table
    assert outcomes(out) == slow.outcomes


GATE = """
import os, time
from rlga_ray.control.base import Controller

class Gate(Controller):
    def decide(self, rates, feedback, rng):
        while not os.path.exists(self.settings.controller_options["opener"]):
            time.sleep(0.05)
        return rates
"""


@pytest.mark.skipif(not find_spec("numba_cuda"), reason="needs numba-cuda's simulator")
def test_gpu_and_cpu_nodes_both_work_and_an_idle_actor_is_released(cluster, tmp_path):
    write(tmp_path, "gate.py", GATE)
    text = f"""
        instances = ["gen-n21-k4-s1"]
        runs = 2
        stop.generations = 3
        methods.GPU-GA = {{device = "cuda", population_factor = 1}}
        [methods.CPU-GA]
        device = "cpu"
        population_factor = 1
        controller = "gate.py:Gate"
        controller_options.opener = '{tmp_path / "open"}'
    """
    cluster.start_head()
    gpu_node, cpu_node = cluster.add_node(gpus=1, env=simulated_gpu()), cluster.add_node(cores=2)
    out, experiment = tmp_path / "out", write(tmp_path, "e.toml", text)
    arguments = "run", experiment, "--out", out, "--address", cluster.address
    with in_background(tmp_path / "log", *arguments) as run:
        wait_for(lambda: list(out.glob("store/parts/*.parquet")) or run.process.poll())
        wait_for(lambda: cpu_node.actors() and not gpu_node.actors())
        (tmp_path / "open").touch()
        run.finish()
    trials = pd.read_parquet(out / "trials.parquet")
    assert trials["device"].tolist() == ["cuda", "cuda", "cpu", "cpu"]
    assert trials["batch_size"].tolist() == [2, 2, 1, 1]
    assert trials["cost"].tolist()[:2] == trials["cost"].tolist()[2:]
