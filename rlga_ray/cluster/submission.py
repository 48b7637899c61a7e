"""An experiment as a Ray job: the user's side and the head's side of one exchange.

A job writes straight to a URI. For a folder on the user's machine it writes to a folder on the
head instead, and since Ray Jobs has no downloads, further jobs print those results to their logs.
"""

import base64
import hashlib
import json
import uuid
from pathlib import Path
from typing import Any

import platformdirs

from rlga_ray.cluster.jobs import Jobs
from rlga_ray.cluster.launch import Launch, prepare
from rlga_ray.cluster.options import RunOptions
from rlga_ray.errors import InputError, Notify, RunError
from rlga_ray.experiment import parcel
from rlga_ray.experiment.folder import Folder, is_uri
from rlga_ray.experiment.lease import Lease
from rlga_ray.experiment.manifest import earlier_manifest
from rlga_ray.experiment.status import JOB_LINK
from rlga_ray.experiment.store import Store
from rlga_ray.experiment.transfer import from_archive, to_archive

_ORDER, _EARLIER = "order.json", "earlier.zip"
_ARCHIVE_MARK = "rlga-archive:"
_FETCH_BYTES = 16 << 20
_UPLOAD_BYTES = 80 << 20  # Ray refuses a working directory of 100 MiB


class Submission:
    def __init__(self, jobs: Jobs, out: str, notify: Notify) -> None:
        self.folder = Folder(out)
        self._jobs, self._notify = jobs, notify
        self._uri = out if is_uri(out) else None
        if self._uri:
            self._label = hashlib.sha256(self.folder.label.rstrip("/").encode()).hexdigest()[:16]
        else:
            earlier_manifest(self.folder, notify)
            self._label = (self.folder.read(JOB_LINK) or b"").decode() or uuid.uuid4().hex[:16]

    def start(self, launch: Launch) -> str:
        """The id of a new job, or of the one that is already at work on these results."""
        manifest = launch.manifest
        subject = [manifest.experiment.resolved(), [f.digest for f in manifest.instances.values()]]
        digest = hashlib.sha256(json.dumps(subject).encode()).hexdigest()
        if running := self._jobs.running(self._label):
            job_id, metadata = running
            if metadata["experiment"] != digest:
                raise InputError(
                    f"job {job_id} is running another experiment for {self.folder.label}; "
                    "end it with --stop, or choose another --out"
                )
            self._notify(f"job {job_id} is already running")
            return job_id

        earlier = None if self._uri else self._link_folder(launch)

        def fill(payload: Path) -> None:
            parcel.pack(launch.loaded, payload)
            self._write_order(payload, options=launch.options.model_dump())
            if earlier:
                (payload / _EARLIER).write_bytes(earlier)

        job_id = self._jobs.submit(fill, {"rlga": self._label, "experiment": digest})
        self._notify(f"submitted job {job_id}")
        return job_id

    def stop(self) -> None:
        if not (running := self._jobs.running(self._label)):
            raise InputError(f"no job is running for {self.folder.label}")
        self._jobs.stop(running[0])
        self._jobs.wait(running[0])
        self._notify(f"stopped job {running[0]}")

    def fetch(self) -> None:
        """Bring the results that the head holds into the user's folder, whose lease is held."""
        store = Store(self.folder, self._notify)
        store.set_damaged_aside()
        while True:
            job_id = self._jobs.submit(
                lambda payload: self._write_order(payload, known=sorted(store.keys())), {}
            )
            fault = self._jobs.wait(job_id)
            _, mark, rest = self._jobs.log(job_id).partition(_ARCHIVE_MARK)
            if fault or not mark:
                raise RunError(f"could not fetch the results from the head: {fault}")
            if not from_archive(base64.b64decode(rest.split()[0]), self.folder, self._notify):
                return

    def _link_folder(self, launch: Launch) -> bytes:
        """Tie the user's folder to one on the head; return what it already holds."""
        with Lease(self.folder, self._notify):
            launch.manifest.write(self.folder)
            self.folder.write(JOB_LINK, self._label.encode())
            earlier = to_archive(self.folder, (), self._notify, _UPLOAD_BYTES)
        if len(earlier) > _UPLOAD_BYTES:
            self._notify("earlier results exceed what a job can carry; the head may repeat some")
        return earlier

    def _write_order(self, payload: Path, **order: Any) -> None:
        (payload / _ORDER).write_text(json.dumps({"uri": self._uri, "label": self._label} | order))


def carry_out(payload: Path, notify: Notify) -> tuple[Launch, Folder] | None:
    """On the head: answer a request for results, or return the experiment to run."""
    order = json.loads((payload / _ORDER).read_text())
    on_head = platformdirs.user_data_path("rlga-ray") / "jobs" / order["label"]
    folder = Folder(order["uri"] or on_head)
    if "known" in order:
        archive = to_archive(folder, set(map(tuple, order["known"])), notify, _FETCH_BYTES)
        print(_ARCHIVE_MARK + base64.b64encode(archive).decode())
        return None
    if (payload / _EARLIER).exists():
        with Lease(folder, notify):
            from_archive((payload / _EARLIER).read_bytes(), folder, notify)
    return prepare(parcel.unpack(payload), RunOptions.parse(order["options"], "options")), folder
