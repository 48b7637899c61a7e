"""Stored results as DataFrames."""

from functools import cached_property

import pandas as pd

from rlga_ray.experiment.export import unnest
from rlga_ray.experiment.records import keys_of
from rlga_ray.experiment.results import Results, with_settings
from rlga_ray.report.summary import summarise


class Frames:
    """Each has the columns of the Parquet file of the same name, and loads on first use."""

    def __init__(self, results: Results) -> None:
        self._results = results

    @cached_property
    def trials(self) -> pd.DataFrame:
        frame: pd.DataFrame = with_settings(self._results.trials).to_pandas()
        return frame.assign(
            routes=pd.Series(self._results.trials["routes"].to_pylist(), dtype=object)
        )

    @cached_property
    def summary(self) -> pd.DataFrame:
        return summarise(self._results)

    @property
    def pilot(self) -> pd.DataFrame:
        return self._results.pilot

    @cached_property
    def traces(self) -> pd.DataFrame:
        return self._entries("trace")

    @cached_property
    def q_tables(self) -> pd.DataFrame:
        return self._entries("q_table")

    def _entries(self, column: str) -> pd.DataFrame:
        trials = self._results.trials
        names = dict(zip(keys_of(trials), trials["instance"].to_pylist(), strict=True))
        frames = [
            unnest(part, column, {key: names[key] for key in keys_of(part)}).to_pandas()
            for part in self._results.stored_rows(names, ["phase", "instance", "run", column])
        ]
        return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()
