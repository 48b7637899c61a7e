"""Stored results as a ZIP archive, to carry them between folders that share no file system."""

import io
import math
import zipfile
from collections.abc import Container

import pyarrow as pa
import pyarrow.parquet as pq

from rlga_ray.errors import Notify
from rlga_ray.experiment.failures import FAILURES
from rlga_ray.experiment.folder import Folder
from rlga_ray.experiment.identity import Key
from rlga_ray.experiment.manifest import HISTORY, MANIFEST
from rlga_ray.experiment.records import to_parquet
from rlga_ray.experiment.store import Store

_MORE = "more"  # present if trials were left out for size


def to_archive(
    folder: Folder, known: Container[Key], notify: Notify, most_bytes: float = math.inf
) -> bytes:
    """The manifests, the failures, and about `most_bytes` of the trials that are not `known`."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in (MANIFEST, FAILURES, *(f"{HISTORY}/{name}" for name in folder.sizes(HISTORY))):
            if content := folder.read(name):
                archive.writestr(name, content)
        for number, part in enumerate(Store(folder, notify).parts_without(known)):
            if number and buffer.tell() > most_bytes:
                archive.writestr(_MORE, b"")
                break
            archive.writestr(f"{number}.parquet", to_parquet(part))
    return buffer.getvalue()


def from_archive(content: bytes, folder: Folder, notify: Notify) -> bool:
    """Add an archive's trials to a folder; return whether the source has more."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        names = archive.namelist()
        folder.delete(FAILURES)
        for name in sorted(names, reverse=True):  # the history first: it marks the folder as ours
            subfolder, _, file_name = name.rpartition("/")
            if name in (MANIFEST, FAILURES) or (
                subfolder == HISTORY and file_name.endswith(".json")
            ):
                folder.write(name, archive.read(name))
        parts = (archive.read(name) for name in names if name.endswith(".parquet"))
        Store(folder, notify).absorb(pq.ParquetFile(pa.BufferReader(p)).read() for p in parts)
        return _MORE in names
