"""Finished trials as rows of an Arrow table."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from rlga_ray.control.states import STATE_NAMES
from rlga_ray.experiment.identity import PlannedTrial
from rlga_ray.search.trial import Arrays, Outcome

TRIAL_SCHEMA = pa.schema(
    {
        "trial_id": pa.string(),
        "phase": pa.string(),
        "instance": pa.string(),
        "method": pa.string(),
        "run": pa.int64(),
        "seed": pa.int64(),
        "cost": pa.float64(),
        "routes": pa.list_(pa.list_(pa.int32())),
        "generations": pa.int64(),
        "offspring": pa.int64(),
        "seconds": pa.float64(),
        "device": pa.string(),
        "batch_size": pa.int64(),
        "offspring_to_best": pa.int64(),
        "seconds_to_best": pa.float64(),
        "stopped_by": pa.string(),
        "settings": pa.string(),
    }
)
ADDED_COLUMNS = {"batch_size": 1}  # with their values in parts that were stored without them
_Q_ENTRY = np.dtype([("state", int), ("action", int), ("q", float), ("visits", int)])


def to_table(finished: list[tuple[PlannedTrial, Outcome]]) -> pa.Table:
    """TRIAL_SCHEMA's columns, then each trial's `trace` and `q_table` as lists of records."""
    table = pa.Table.from_pylist([_row(*pair) for pair in finished], TRIAL_SCHEMA)
    outcomes = [outcome for _, outcome in finished]
    table = table.append_column("trace", _nest([outcome.trace for outcome in outcomes]))
    return table.append_column("q_table", _nest([_q_entries(o.controller) for o in outcomes]))


def to_parquet(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, compression="zstd", write_page_checksum=True)
    return bytes(sink.getvalue())


def keys_of(table: pa.Table) -> list[tuple[str, str]]:
    return list(zip(table["method"].to_pylist(), table["trial_id"].to_pylist(), strict=True))


def take_rows(table: pa.Table, rows: list[int]) -> pa.Table:
    return table.take(np.array(rows, dtype=np.int64))


def _row(planned: PlannedTrial, outcome: Outcome) -> dict[str, Any]:
    progress = outcome.progress
    return {
        "trial_id": planned.trial_id,
        "phase": planned.series.phase,
        "instance": planned.instance.name,
        "method": planned.series.method,
        "run": planned.run,
        "seed": planned.trial.seed,
        "cost": outcome.cost,
        "routes": outcome.routes,
        "generations": progress.generations,
        "offspring": progress.offspring,
        "seconds": progress.seconds,
        "device": "+".join(progress.devices),
        "batch_size": progress.batch_size,
        "offspring_to_best": progress.offspring_to_best,
        "seconds_to_best": progress.seconds_to_best,
        "stopped_by": outcome.stopped_by,
        "settings": planned.series.description,
    }


def _q_entries(memory: Arrays) -> NDArray[Any]:
    """The visited entries of a Q-table; the rest still hold `initial_q`."""
    q, visits = memory.get("q"), memory.get("visits")
    if q is None or visits is None or not q.shape[:-1] == visits.shape[:-1] == (len(STATE_NAMES),):
        return np.empty(0, _Q_ENTRY)
    visited = np.nonzero(visits)
    columns = [*visited, q[visited], visits[visited]]
    return np.rec.fromarrays(columns, dtype=_Q_ENTRY)


def _nest(arrays: list[NDArray[Any]]) -> pa.Array:
    flat = np.concatenate(arrays)
    names = list(flat.dtype.names or ())
    entries = pa.StructArray.from_arrays([pa.array(flat[name]) for name in names], names)
    return pa.ListArray.from_arrays(np.cumsum([0, *map(len, arrays)]).astype(np.int32), entries)
