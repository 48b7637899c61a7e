"""Where each instance's stops lie, kept with the results so that they suffice to draw routes."""

import io
import zipfile
import zlib
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlga_ray.experiment.folder import Folder
from rlga_ray.problem.instance import Instance
from rlga_ray.problem.maps import map_of

COORDINATES = "store/instances"


class Coordinates(NamedTuple):
    points: NDArray[np.float64]  # (nodes, 2): x and y, or longitude and latitude
    is_degrees: bool
    ids: tuple[str, ...]  # empty unless the user named the stops


def store_coordinates(folder: Folder, instances: Iterable[Instance]) -> None:
    for instance in instances:
        if (found := map_of(instance)) is None:
            continue
        name, content = f"{COORDINATES}/{instance.digest}.npz", io.BytesIO()
        ids = np.array(instance.ids or (), dtype=str)
        np.savez_compressed(content, points=found.points, is_degrees=found.is_degrees, ids=ids)
        # The digest covers neither ids nor the positions that come with a matrix.
        if folder.read(name) != content.getvalue():
            folder.write(name, content.getvalue())


def read_coordinates(folder: Folder, digest: str) -> Coordinates | None:
    """None if they are absent or damaged."""
    content = folder.read(f"{COORDINATES}/{digest}.npz") or b""
    try:
        with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
            ids = tuple(arrays["ids"].tolist())
            return Coordinates(arrays["points"], bool(arrays["is_degrees"]), ids)
    except (EOFError, KeyError, ValueError, zipfile.BadZipFile, zlib.error):
        return None
