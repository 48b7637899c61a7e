"""The states of unfinished trials, as NumPy archives without pickle."""

import hashlib
import io
import json
import zipfile
from dataclasses import asdict
from typing import Any

import numpy as np

from rlga_ray.errors import Notify
from rlga_ray.experiment.folder import Folder
from rlga_ray.experiment.identity import PlannedTrial
from rlga_ray.search.trial import Arrays, Progress, TrialState

CHECKPOINTS = "store/checkpoints"


class Checkpoints:
    def __init__(self, folder: Folder, notify: Notify) -> None:
        self._folder, self._notify = folder, notify
        self._stored = {f"{CHECKPOINTS}/{name}" for name in folder.sizes(CHECKPOINTS)}

    def __contains__(self, planned: PlannedTrial) -> bool:
        return bool(self._stored) and _name(planned) in self._stored

    def save(self, planned: PlannedTrial, state: TrialState) -> None:
        self._folder.write(_name(planned), encode(state))
        self._stored.add(_name(planned))

    def load(self, planned: PlannedTrial) -> TrialState | None:
        if planned not in self:
            return None
        name = _name(planned)
        try:
            return decode(self._folder.read(name) or b"")
        except (zipfile.BadZipFile, ValueError, EOFError, KeyError, NotImplementedError) as error:
            self._stored.remove(name)
            self._notify(
                f"{self._folder.describe(name)} is damaged ({error}); "
                f"it is now {self._folder.set_aside(name)}, and {planned} starts again"
            )
            return None

    def discard(self, planned: PlannedTrial) -> None:
        if planned in self:
            self._folder.delete(_name(planned))
            self._stored.remove(_name(planned))


def encode(state: TrialState) -> bytes:
    arrays: dict[str, Any] = {
        "progress": np.frombuffer(json.dumps(asdict(state.progress)).encode(), np.uint8),
        "trace": state.trace,
        **{f"engine.{name}": array for name, array in state.engine.items()},
        **{f"controller.{name}": array for name, array in state.controller.items()},
    }
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def decode(content: bytes) -> TrialState:
    with np.load(io.BytesIO(content), allow_pickle=False) as archive:

        def group(prefix: str) -> Arrays:
            names = (name for name in archive if name.startswith(prefix))
            return {name.removeprefix(prefix): archive[name] for name in names}

        progress = Progress(**json.loads(archive["progress"].tobytes()))
        return TrialState(progress, group("engine."), group("controller."), archive["trace"])


def _name(planned: PlannedTrial) -> str:
    method = hashlib.sha256(planned.series.method.encode()).hexdigest()[:8]
    return f"{CHECKPOINTS}/{planned.trial_id}-{method}.npz"
