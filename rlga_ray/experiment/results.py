"""A results folder as seen through its current experiment."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from functools import cached_property

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rlga_ray.errors import Notify
from rlga_ray.experiment.factorial import analyse, term_names
from rlga_ray.experiment.folder import Folder
from rlga_ray.experiment.identity import Key
from rlga_ray.experiment.manifest import Manifest
from rlga_ray.experiment.pilot import Pilot
from rlga_ray.experiment.records import TRIAL_SCHEMA, keys_of, take_rows
from rlga_ray.experiment.store import DamagedPartError, Store, scores_of


class Results:
    def __init__(self, folder: Folder, notify: Notify) -> None:
        self.folder, self.store, self.notify = folder, Store(folder, notify), notify
        self.manifest = Manifest.read(folder)
        self.plan = self.manifest.plan()
        stored = self.store.read(TRIAL_SCHEMA.names)
        self.scores, self._part_of = scores_of(stored), _parts_by_key(stored)

        rows = {key: row for row, key in enumerate(keys_of(stored))}
        finished = [trial for trial in self.plan.known_trials(self.scores) if trial.key in rows]
        current = take_rows(stored, [rows.pop(trial.key) for trial in finished])
        # An instance's file may have been renamed since its trials ran.
        names = pa.array([trial.instance.name for trial in finished], pa.string())
        place = current.column_names.index("instance")
        self.trials: pa.Table = current.set_column(place, "instance", names)
        self.superseded: pa.Table = take_rows(stored, list(rows.values()))

    def stored_rows(self, keys: Iterable[Key], columns: list[str]) -> Iterator[pa.Table]:
        """Bulky columns of some trials, a part at a time, wherever a driver merges them to."""
        columns = list(dict.fromkeys(["method", "trial_id", *columns]))
        by_part: dict[str, list[Key]] = defaultdict(list)
        for key in keys:
            if key in self._part_of:
                by_part[self._part_of[key]].append(key)
        moved: list[Key] = []
        for part, wanted in by_part.items():
            try:
                table = self.store.read_part(part, columns)
            except (FileNotFoundError, DamagedPartError) as error:
                if part in self.store.parts():
                    self.notify(f"{error}; its traces are left out")
                else:
                    moved += wanted
                continue
            rows = {key: row for row, key in enumerate(keys_of(table))}
            yield take_rows(table, [rows[key] for key in wanted])
        if moved:
            self._part_of = _parts_by_key(self.store.read(["method", "trial_id"]))
            yield from self.stored_rows(moved, columns)

    @cached_property
    def main(self) -> pd.DataFrame:
        """The main trials, with `route_count` in place of their routes, by row of `trials`."""
        table = self.trials.append_column(
            "route_count", pc.list_value_length(self.trials["routes"])
        )
        frame: pd.DataFrame = table.drop_columns(["routes", "settings", "part"]).to_pandas()
        return frame[frame["phase"] == "main"]

    @cached_property
    def pilot(self) -> pd.DataFrame:
        """Yates's table of each finished pilot: row i holds cell i and term i."""
        pilots = (pilot for pilot in self.plan.pilots.values() if pilot.is_finished(self.scores))
        tables = [self._yates_table(pilot) for pilot in pilots]
        return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()

    def _yates_table(self, pilot: Pilot) -> pd.DataFrame:
        gaps, work = pilot.responses(self.scores)
        cells = pd.RangeIndex(len(pilot.cells))
        return pd.DataFrame(
            {
                "method": pilot.method,
                "cell": cells,
                **{factor: [cell[factor] for cell in pilot.cells] for factor in pilot.cells[0]},
                "trials": gaps.shape[1],
                "gap": gaps.mean(axis=1),
                "offspring_to_best": work.mean(axis=1),
                "chosen": cells == pilot.winner(self.scores),
                "term": term_names(list(pilot.cells[0])),
                **asdict(analyse(gaps)),
                **{f"work_{name}": value for name, value in asdict(analyse(work)).items()},
            }
        )


def _parts_by_key(trials: pa.Table) -> dict[Key, str]:
    return dict(zip(keys_of(trials), trials["part"].to_pylist(), strict=True))


def with_settings(trials: pa.Table) -> pa.Table:
    """Stored trials with a column for each setting."""
    distinct = pc.unique(trials["settings"])
    values = [json.loads(text) for text in distinct.to_pylist()]
    places = pc.index_in(trials["settings"], distinct)
    trials = trials.drop_columns(["settings", "part"])
    for name in sorted({name for settings in values for name in settings}):
        column = pa.array([settings.get(name) for settings in values])
        trials = trials.append_column(name, column.take(places))
    return trials
