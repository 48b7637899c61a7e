"""Starting a private Ray on this machine, or joining a running one."""

import logging
import os
import secrets
import socket
import sys
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from unittest.mock import patch
from urllib.parse import urlsplit

import psutil

from rlga_ray.errors import InputError

QUIET = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",  # else `uv run` uploads the working directory
    "RAY_SCHEDULER_EVENTS": "0",
    "RAY_DISABLE_FAILURE_SIGNAL_HANDLER": "1",  # else SIGTERM aborts the driver
}
_PRIVATE = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # binds every listener to 127.0.0.1
    "RAY_AUTH_MODE": "token",  # other users of this machine can reach loopback too
    "RAY_USE_MULTIPROCESSING_CPU_COUNT": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}
_OBJECT_STORE_BYTES = 256 << 20  # trial states pass through; more than this spills to disk


def connect(address: str | None, cores: int, gpus: int) -> AbstractContextManager[None]:
    """The caller's own Ray if one is running, else the one at `address`, else a private one."""
    if is_ray_running():
        if address not in (None, "auto"):
            raise InputError(f"this process already uses a Ray, so it cannot join {address}")
        return nullcontext()
    return joined_ray(address) if address else private_ray(cores, gpus)


def is_ray_running() -> bool:
    return "ray" in sys.modules and bool(sys.modules["ray"].is_initialized())


@contextmanager
def private_ray(cores: int, gpus: int) -> Iterator[None]:
    """A Ray that listens only on loopback, contacts nothing, and leaves nothing behind."""
    settings = QUIET | _PRIVATE | {"RAY_AUTH_TOKEN": secrets.token_hex(32)}
    # Not $TMPDIR: the paths of Ray's sockets must stay under 108 bytes.
    parent = os.environ.get("RAY_TMPDIR", "/tmp")
    with (
        patch.dict(os.environ, settings),
        tempfile.TemporaryDirectory(prefix="rlga-", dir=parent, ignore_cleanup_errors=True) as temp,
    ):
        import ray
        from ray._raylet import AuthenticationTokenLoader  # type: ignore[attr-defined]

        # Ray remembers a token for the life of the process, which may start or join others.
        forget_token = AuthenticationTokenLoader.instance().reset_cache
        forget_token()
        strangers = set(psutil.Process().children())
        ours: set[psutil.Process] = set()
        try:
            # The API server probes cloud metadata addresses, has no switch, and serves us nothing.
            # The constant is for a process that imported Ray before our settings were in place.
            with (
                patch("ray._private.node.Node.start_api_server"),
                # Nothing here autoscales, forwards logs or exports metrics; each slows the start.
                patch("ray._private.node.Node.start_monitor"),
                patch("ray._private.node.Node.start_log_monitor"),
                patch(
                    "ray._private.utils.get_dashboard_dependency_error", return_value=ImportError()
                ),
                patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
                _own_signals(),
            ):
                try:
                    ray.init(
                        address="local",
                        num_cpus=cores,
                        num_gpus=gpus,
                        include_dashboard=False,
                        object_store_memory=_OBJECT_STORE_BYTES,
                        logging_level=logging.ERROR,
                        log_to_driver=False,
                        _temp_dir=temp,
                    )
                finally:
                    ours = set(psutil.Process().children()) - strangers
            yield
        finally:
            ours = _with_descendants(ours)
            ray.shutdown()
            _end(ours)
            forget_token()


@contextmanager
def joined_ray(address: str) -> Iterator[None]:
    require_listener(address)
    with patch.dict(os.environ, QUIET):
        import ray

        try:
            with _own_signals():
                ray.init(address=address, logging_level=logging.ERROR, log_to_driver=False)
        except (OSError, RuntimeError, ray.exceptions.RayError) as error:
            raise InputError(f"cannot join Ray at {address}: {error}") from None
        try:
            yield
        finally:
            ray.shutdown()


def _own_signals() -> AbstractContextManager[object]:
    """Ray's SIGTERM handlers would end the driver before it has saved anything."""
    return patch("ray._private.utils.set_sigterm_handler")


def require_listener(address: str) -> None:
    """Ray would keep trying a wrong address for minutes."""
    if address == "auto":
        return
    if "://" in address:
        raise InputError(f"--address takes HOST:PORT or auto; for {address}, use `rlga submit`")
    try:
        place = urlsplit(f"//{address}")
        if place.port is None:
            raise ValueError("give HOST:PORT")
        socket.create_connection((place.hostname, place.port), timeout=10).close()
    except (OSError, ValueError) as error:
        raise InputError(f"cannot join Ray at {address}: {error}") from None


def _with_descendants(processes: set[psutil.Process]) -> set[psutil.Process]:
    family = set(processes)
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            family.update(process.children(recursive=True))
    return family


def _end(processes: set[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
