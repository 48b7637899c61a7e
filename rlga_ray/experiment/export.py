"""The Parquet files that users open, compacted from the store."""

import hashlib
import re
from collections import defaultdict

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rlga_ray.control.states import STATE_NAMES
from rlga_ray.experiment.folder import Folder
from rlga_ray.experiment.identity import Key
from rlga_ray.experiment.records import keys_of, to_parquet
from rlga_ray.experiment.results import Results, with_settings
from rlga_ray.search.trace import NO_ACTION

_LABELS = ["trial_id", "phase", "instance", "method", "run"]
_NESTED = {"traces": "trace", "q_tables": "q_table"}  # subfolder: column of the store
_OUR_NAME = re.compile(r"part-[0-9a-f]{16}\.parquet")


def export(results: Results) -> None:
    folder = results.folder
    folder.write("trials.parquet", to_parquet(with_settings(results.trials)))
    write_or_remove(folder, "superseded.parquet", with_settings(results.superseded))
    write_or_remove(folder, "pilot.parquet", results.pilot)
    _export_nested(results)


def write_or_remove(folder: Folder, name: str, table: pa.Table | pd.DataFrame) -> None:
    if isinstance(table, pd.DataFrame):
        table = pa.Table.from_pandas(table, preserve_index=False)
    if len(table):
        folder.write(name, to_parquet(table))
    else:
        folder.delete(name)


def _export_nested(results: Results) -> None:
    """A file for each part of the store, named after its content so that it is written once."""
    folder = results.folder
    by_part: dict[str, dict[Key, str]] = defaultdict(dict)
    parts, instances = (results.trials[name].to_pylist() for name in ("part", "instance"))
    for part, key, instance in zip(parts, keys_of(results.trials), instances, strict=True):
        by_part[part][key] = instance
    files = {
        f"part-{hashlib.sha256(repr(item).encode()).hexdigest()[:16]}.parquet": item[1]
        for item in by_part.items()
    }
    for subfolder, column in _NESTED.items():
        present = set(filter(_OUR_NAME.fullmatch, folder.sizes(subfolder)))
        for name in present - files.keys():
            folder.delete(f"{subfolder}/{name}")
        for name in files.keys() - present:
            if rows := list(results.stored_rows(files[name], [*_LABELS, column])):
                entries = unnest(pa.concat_tables(rows), column, files[name])
                folder.write(f"{subfolder}/{name}", to_parquet(entries))


def unnest(part: pa.Table, column: str, instance_names: dict[Key, str]) -> pa.Table:
    """A row for each entry in `column`, labelled with its trial."""
    nested = part[column].combine_chunks()
    owners = pc.list_parent_indices(nested)
    labels = {name: part[name] for name in _LABELS}
    labels["instance"] = pa.array([instance_names[key] for key in keys_of(part)], pa.string())
    entries = pa.Table.from_struct_array(nested.flatten())
    columns = {name: labels[name].take(owners) for name in _LABELS}
    columns |= dict(zip(entries.column_names, entries.columns, strict=True))
    columns["state"] = pa.array(STATE_NAMES).take(entries["state"])
    columns["action"] = pc.if_else(pc.equal(entries["action"], NO_ACTION), None, entries["action"])
    return pa.table(columns)
