"""The `rlga` command as a user meets it."""

import os
import subprocess
import sys
import time
import uuid
from contextlib import suppress

import pandas as pd
import psutil

from tests.support.files import ROOT

RLGA = [sys.executable, "-m", "rlga_ray"]


def rlga(*arguments, status=0, **options):
    done = subprocess.run([*RLGA, *map(str, arguments)], capture_output=True, text=True, **options)
    assert done.returncode == status, done.stderr
    return done


def simulated_gpu():
    """The environment of a process whose GPU is Numba's simulator."""
    path = os.pathsep.join([str(ROOT / "tests/support/stand_in"), str(ROOT)])
    quiet = "ignore::RuntimeWarning"
    return os.environ | {"NUMBA_ENABLE_CUDASIM": "1", "PYTHONPATH": path, "PYTHONWARNINGS": quiet}


class Background:
    """A command, and every process that comes from it, known by a mark in their environment."""

    def __init__(self, command, log, env=None):
        self.log, self._mark = log, uuid.uuid4().hex
        environment = os.environ | (env or {}) | {"TEST_FAMILY": self._mark, "SPT_NOENV": "1"}
        with log.open("w") as file:
            self.process = subprocess.Popen(
                list(map(str, command)),
                stdout=file,
                stderr=subprocess.STDOUT,
                env=environment,
                start_new_session=True,
            )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    def family(self):
        members = []
        for process in psutil.process_iter():
            with suppress(psutil.Error, ProcessLookupError):
                # Ray's workers overwrite their environment, but stay in the session.
                is_ours = os.getsid(process.pid) == self.process.pid
                is_ours = is_ours or process.environ().get("TEST_FAMILY") == self._mark
                if is_ours and process.status() != psutil.STATUS_ZOMBIE:
                    members.append(process)
        return members

    def actors(self):
        found = []
        for process in self.family():
            with suppress(psutil.Error):
                if "".join(process.cmdline()).startswith("ray::Worker"):
                    found.append(process)
        return found

    def kill(self):
        while members := self.family():
            for process in members:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        self.process.wait()

    def finish(self, status=0):
        assert self.process.wait(timeout=200) == status, self.log.read_text()
        return self.log.read_text()


def in_background(log, *arguments, env=None):
    return Background([*RLGA, *arguments], log, env)


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
    return result


def outcomes(folder):
    """All that must not depend on where and how trials ran."""
    trials = pd.read_parquet(folder / "trials.parquet")
    trials["routes"] = [[route.tolist() for route in routes] for routes in trials["routes"]]
    columns = ["method", "trial_id", "cost", "routes", "generations", "offspring_to_best"]
    return trials[columns].to_dict("records")
