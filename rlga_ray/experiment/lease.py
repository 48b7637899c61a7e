"""One driver to a folder.

A driver announces itself in a file that it keeps rewriting, and then looks for others. Unlike a
file lock, this works on object stores and network disks, and it shows what the driver is doing.
"""

import json
import os
import socket
import threading
import time
import uuid
from contextlib import suppress
from typing import Any, Self

import psutil

from rlga_ray.errors import InputError, Notify, RunError
from rlga_ray.experiment.folder import Folder

LEASES = "store/drivers"
BEAT_SECONDS = 2.0
SILENCE_SECONDS = 30.0  # after this long without a beat, a driver on another host counts as dead

Announcement = dict[str, Any]


class Lease:
    def __init__(self, folder: Folder, notify: Notify) -> None:
        self.running: list[dict[str, Any]] = []  # shown by `rlga status`
        self._folder, self._notify = folder, notify
        self._name = f"{LEASES}/{uuid.uuid4().hex}.json"
        self._released = threading.Event()
        self._heart = threading.Thread(target=self._keep_beating, daemon=True)

    def __enter__(self) -> Self:
        self._beat()
        self._heart.start()
        try:
            for name, other in _announcements(self._folder).items():
                if name != self._name:
                    self._displace(name, other)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._released.set()
        self._heart.join()
        with suppress(RunError):  # left behind, it shows as that of a dead driver
            self._folder.delete(self._name)

    def _displace(self, name: str, other: Announcement) -> None:
        if other and (_runs_here(other) if _is_local(other) else self._beats(name, other)):
            raise InputError(
                f"{self._folder.label} is in use by another run "
                f"(process {other['pid']} on {other['host']})"
            )
        self._folder.delete(name)

    def _beats(self, name: str, other: Announcement) -> bool:
        """Watches the file, because the two hosts' clocks need not agree."""
        self._notify(f"checking that the earlier run on {other['host']} has ended")
        deadline = time.monotonic() + SILENCE_SECONDS
        while time.monotonic() < deadline:
            time.sleep(BEAT_SECONDS / 4)
            if (now := _read(self._folder, name)) != other:
                return bool(now)
        return False

    def _beat(self) -> None:
        announcement = {
            "host": socket.gethostname(),
            "pid": os.getpid(),
            "started": psutil.Process().create_time(),
            "time": time.time(),
            "running": self.running,
        }
        self._folder.write(self._name, json.dumps(announcement).encode())

    def _keep_beating(self) -> None:
        while not self._released.wait(BEAT_SECONDS):
            with suppress(RunError):  # the driver's own next write reports a full disk
                self._beat()


def live_driver(folder: Folder) -> Announcement | None:
    for other in filter(None, _announcements(folder).values()):
        if _runs_here(other) if _is_local(other) else time.time() - other["time"] < SILENCE_SECONDS:
            return other
    return None


def _announcements(folder: Folder) -> dict[str, Announcement]:
    names = (f"{LEASES}/{name}" for name in folder.sizes(LEASES))
    return {name: _read(folder, name) for name in names}


def _read(folder: Folder, name: str) -> Announcement:
    """Empty if the file is gone, or was torn when its host went down."""
    with suppress(ValueError):
        return dict(json.loads(folder.read(name) or b"{}"))
    return {}


def _is_local(other: Announcement) -> bool:
    return bool(other["host"] == socket.gethostname())


def _runs_here(other: Announcement) -> bool:
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(other["pid"])
        # The start time tells a reused pid apart; it drifts a little when the clock is set.
        is_same = abs(process.create_time() - other["started"]) < 2
        return bool(is_same and process.status() != psutil.STATUS_ZOMBIE)
    return False
