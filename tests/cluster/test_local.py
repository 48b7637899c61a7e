"""Runs on the private Ray."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.support.cluster import free_port
from tests.support.commands import RLGA, Background, in_background, outcomes, rlga, wait_for
from tests.support.files import SMALL_EXPERIMENT, write


def test_one_worker_and_two_give_the_same_results(small, tmp_path):
    for workers in (1, 2):
        shown = rlga(
            "run", small.experiment, "--out", tmp_path / f"{workers}", "--workers", workers
        )
        assert outcomes(tmp_path / f"{workers}") == small.outcomes
    assert "gen-n41-k5-s4" in shown.stdout
    assert "16/16 trials done" in shown.stderr
    assert "\x1b" not in shown.stderr


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_a_local_run_listens_and_connects_on_loopback_only(isolated, small, tmp_path):
    calls = tmp_path / "calls"
    watch = ["strace", "-f", "--seccomp-bpf", "-e", "trace=bind,connect,sendto,sendmsg,sendmmsg"]
    command = [
        *watch,
        "-s",
        "0",
        "-o",
        calls,
        *RLGA,
        "run",
        small.experiment,
        "--out",
        tmp_path / "o",
    ]
    listeners = set()
    with Background(command, tmp_path / "log") as run:
        while run.process.poll() is None:
            sockets = psutil.net_connections()
            listeners |= {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN}
            time.sleep(0.05)
        run.finish()
    loopback = {"127.0.0.1", "::1", "::ffff:127.0.0.1"}
    assert listeners
    assert listeners <= loopback
    lines = [line for line in calls.read_text().splitlines() if "AF_INET" in line]
    assert len(lines) > 10
    # Ray looks for free ports by binding sockets on which it never listens.
    contacts = [line for line in lines if "bind(" not in line]
    assert [
        line for line in contacts if re.search(r'"([^"]*[.:][^"]*)"', line)[1] not in loopback
    ] == []
    assert not any("htons(53)" in line for line in contacts)


def test_signals_save_the_work_and_leave_no_process(slow, tmp_path):
    out = tmp_path / "out"
    arguments = "run", slow.experiment, "--out", out, "--workers", 1, "--checkpoint-seconds", 0.2
    for number in (signal.SIGINT, signal.SIGTERM):
        before = set(out.glob("store/checkpoints/*.npz"))
        with in_background(tmp_path / "log", *arguments) as run:
            wait_for(lambda: set(out.glob("store/checkpoints/*.npz")) - before)  # noqa: B023
            if number == signal.SIGINT:
                assert "in use by another run" in rlga(*arguments, status=2).stderr
                assert "driver: process" in rlga("status", out).stdout
            os.killpg(run.process.pid, number)  # as a terminal or a batch system sends it
            assert "interrupted" in run.finish(status=128 + number)
            wait_for(lambda: not run.family(), seconds=3)
        assert "runs" in (out / "table.md").read_text()
    assert "no driver is at work" in rlga("status", out).stdout
    rlga("run", slow.experiment, "--out", out)
    assert outcomes(out) == slow.outcomes


FAULTY = """
import time
from rlga_ray.control.base import Controller

class Raises(Controller):
    def decide(self, rates, feedback, rng):
        raise ValueError("boom")

class Hangs(Controller):
    def decide(self, rates, feedback, rng):
        time.sleep(999)
"""


def test_trials_that_fail_or_hang_are_recorded_and_the_rest_go_on(tmp_path):
    write(tmp_path, "faulty.py", FAULTY)
    text = 'instances = ["gen-n21-k4-s1"]\nruns = 1\nstop.generations = 8\n[methods.sound]\n'
    for name in ("Raises", "Hangs"):
        text += f'[methods.{name}]\ncontroller = "faulty.py:{name}"\n'
    out = tmp_path / "out"
    rlga("run", write(tmp_path, "e.toml", text), "--out", out, "--hang-seconds", 2, status=1)
    errors = {f["method"]: f["error"] for f in json.loads((out / "failures.json").read_text())}
    assert "ValueError: boom" in errors["Raises"]
    assert "no reply in 2 s" in errors["Hangs"]
    assert [trial["method"] for trial in outcomes(out)] == ["sound"]
    assert "1 done, 0 running, 2 failed, 0 left" in rlga("status", out).stdout


def test_a_full_disk_is_reported_and_damages_nothing(tmp_path):
    if subprocess.run(["unshare", "-rm", "true"], check=False).returncode:
        pytest.skip("needs a mount namespace for a small disk")
    experiment = write(tmp_path, "e.toml", SMALL_EXPERIMENT.replace("runs = 2", "runs = 10"))
    script = (
        'mkdir disk && mount -t tmpfs -o size=90k none disk && "$@" --out disk/out;'
        "status=$?; cp -r disk/out out; exit $status"
    )
    command = ["unshare", "-rm", "sh", "-c", script, "sh", *RLGA, "run", experiment]
    full = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert full.returncode == 1
    assert "No space left on device" in full.stderr
    assert "Traceback" not in full.stderr
    resumed = rlga("run", experiment, "--out", tmp_path / "out").stderr
    assert "reusing" in resumed
    assert "damaged" not in resumed
    assert len(outcomes(tmp_path / "out")) == 48


def test_a_process_starts_ray_twice_and_each_of_two_logical_gpus_has_one_actor(isolated):
    script = """
import psutil, ray  # as in a notebook, where Ray has read its settings before we make ours
from collections import Counter
from rlga_ray.cluster.connection import private_ray
from rlga_ray.cluster.options import RunOptions
with private_ray(cores=1, gpus=0):
    hosts = {s.laddr.ip for s in psutil.net_connections() if s.status == psutil.CONN_LISTEN}
    assert hosts <= {"127.0.0.1", "::ffff:127.0.0.1"}, hosts
with private_ray(cores=2, gpus=2):
    from rlga_ray.cluster.pool import Pool
    pool = Pool(RunOptions(), [], print, print)
    pool.resize(Counter(auto=9))
    print(sorted(ray.get(actor.call).visible_gpus for actor in pool._actors))
"""
    shown = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert shown.stdout.strip() == "['0', '1']"


def test_results_go_to_s3_and_are_reused_from_there(isolated, small, tmp_path, monkeypatch):
    import boto3
    from moto.server import ThreadedMotoServer

    for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
        monkeypatch.setenv(name, "testing")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    endpoint = f"127.0.0.1:{free_port()}"
    server = ThreadedMotoServer(
        *endpoint.split(":")[:1], int(endpoint.split(":")[1]), verbose=False
    )
    server.start()
    try:
        s3 = boto3.client("s3", endpoint_url=f"http://{endpoint}", region_name="us-east-1")
        s3.create_bucket(Bucket="results")
        uri = f"s3://results/run?endpoint_override={endpoint}&scheme=http&region=us-east-1"
        rlga("run", small.experiment, "--out", uri)
        assert (
            s3.get_object(Bucket="results", Key="run/table.md")["Body"].read().decode()
            == small.table
        )
        assert "reusing 16 of 16" in rlga("run", small.experiment, "--out", uri).stderr
        assert "16 done" in rlga("status", uri).stdout
        missing = uri.replace("results/", "nowhere/")
        assert "nowhere" in rlga("run", small.experiment, "--out", missing, status=2).stderr
    finally:
        server.stop()
