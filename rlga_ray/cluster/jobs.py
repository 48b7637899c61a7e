"""Runs `rlga job` on a cluster through Ray Jobs, with this package's code sent along."""

import asyncio
import logging
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

from rlga_ray import bundled
from rlga_ray.cluster.connection import QUIET
from rlga_ray.errors import InputError, RunError

_ENTRYPOINT = "python -m rlga_ray job"  # constant, so that no user's text reaches a shell
_SETTINGS = {"RAY_JOB_STOP_WAIT_TIME_S": "120", "PYTHONUNBUFFERED": "1"}  # time to checkpoint
_POLL_SECONDS = 0.25


class Jobs:
    def __init__(self, address: str) -> None:
        if not address.startswith(("http://", "https://")):
            raise InputError(
                f"--address must be the URL of the head's dashboard, such as "
                f"http://127.0.0.1:8265 (got {address!r})"
            )
        self._address = address
        with patch.dict(os.environ, QUIET):
            for overriding in ("RAY_ADDRESS", "RAY_API_SERVER_ADDRESS"):
                os.environ.pop(overriding, None)
            from ray.job_submission import JobSubmissionClient

            for name in ("ray", "ray.dashboard.modules.dashboard_sdk"):
                logging.getLogger(name).setLevel(logging.ERROR)
            with self._explaining(InputError):
                self._client: Any = JobSubmissionClient(address)

    def running(self, label: str) -> tuple[str, dict[str, str]] | None:
        """The id and metadata of an unfinished job with this `rlga` label."""
        with self._explaining(RunError):
            for job in self._client.list_jobs():
                is_ours = job.submission_id and (job.metadata or {}).get("rlga") == label
                if is_ours and not job.status.is_terminal():
                    return job.submission_id, job.metadata
        return None

    def submit(self, fill_payload: Callable[[Path], None], metadata: dict[str, str]) -> str:
        with tempfile.TemporaryDirectory() as staging, self._explaining(RunError):
            package = Path(staging, "rlga_ray")
            ignored = shutil.ignore_patterns("__pycache__")
            shutil.copytree(bundled.PACKAGE, package, ignore=ignored)
            for data in (bundled.EXPERIMENTS, bundled.INSTANCES):
                shutil.copytree(data, package / data.name, dirs_exist_ok=True)
            (payload := Path(staging, "payload")).mkdir()
            fill_payload(payload)
            # Nodes keep each upload under its checksum. Apart from the payload, the code has the
            # same folder in every job, and so its kernels are compiled once.
            environment = {
                "py_modules": [str(package)],
                "working_dir": str(payload),
                "env_vars": _SETTINGS,
            }
            job_id: str = self._client.submit_job(
                entrypoint=_ENTRYPOINT, runtime_env=environment, metadata=metadata
            )
            return job_id

    def follow(self, job_id: str, write: Callable[[str], object]) -> None:
        async def tail() -> None:
            async for text in self._client.tail_job_logs(job_id):
                write(text)

        with self._explaining(RunError):
            asyncio.run(tail())

    def wait(self, job_id: str) -> str:
        """Why the job did not succeed; empty if it did."""
        with self._explaining(RunError):
            while not (job := self._client.get_job_info(job_id)).status.is_terminal():
                time.sleep(_POLL_SECONDS)
        if job.status == "SUCCEEDED":
            return ""
        return f"job {job_id} {job.status.lower()}: {(job.message or '').partition(chr(10))[0]}"

    def stop(self, job_id: str) -> None:
        with self._explaining(RunError):
            self._client.stop_job(job_id)

    def log(self, job_id: str) -> str:
        with self._explaining(RunError):
            return str(self._client.get_job_logs(job_id))

    @contextmanager
    def _explaining(self, kind: type[Exception]) -> Iterator[None]:
        from aiohttp import ClientError
        from ray.exceptions import RayError

        try:
            yield
        except (OSError, RuntimeError, ClientError, RayError) as error:
            raise kind(f"Ray Jobs at {self._address}: {error}") from error
