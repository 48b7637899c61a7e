"""Each instance's points, kept with the results so that routes can be drawn from them alone."""

import io
import zipfile
import zlib
from collections.abc import Iterable
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from rlga_ray.experiment.folder import Folder
from rlga_ray.problem.instance import Instance, Metric

COORDINATES = "store/instances"


class Coordinates(NamedTuple):
    points: NDArray[np.float64]  # (nodes, 2)
    metric: Metric


def store_coordinates(folder: Folder, instances: Iterable[Instance]) -> None:
    for instance in instances:
        if instance.metric != "EXPLICIT" and read_coordinates(folder, instance.digest) is None:
            content = io.BytesIO()
            np.savez_compressed(content, points=instance.points, metric=instance.metric)
            folder.write(f"{COORDINATES}/{instance.digest}.npz", content.getvalue())


def read_coordinates(folder: Folder, digest: str) -> Coordinates | None:
    """None if they are absent or damaged."""
    content = folder.read(f"{COORDINATES}/{digest}.npz") or b""
    try:
        with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
            return Coordinates(arrays["points"], cast(Metric, str(arrays["metric"])))
    except (EOFError, KeyError, ValueError, zipfile.BadZipFile, zlib.error):
        return None
