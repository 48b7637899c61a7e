"""Every finished trial, in Parquet parts that never change once written."""

import time
import uuid
from collections.abc import Container, Iterable, Iterator

import pyarrow as pa
import pyarrow.parquet as pq

from rlga_ray.errors import Notify, RunError
from rlga_ray.experiment.folder import Folder
from rlga_ray.experiment.identity import Key, Score
from rlga_ray.experiment.records import ADDED_COLUMNS, TRIAL_SCHEMA, keys_of, take_rows, to_parquet

PARTS = "store/parts"
# Small parts are merged, so that a folder opens quickly and no write grows with the experiment.
_FULL_PART_BYTES = 2 << 20
_MOST_SMALL_PARTS = 64


class DamagedPartError(RunError):
    pass


class Store:
    def __init__(self, folder: Folder, notify: Notify) -> None:
        self._folder, self._notify = folder, notify
        self._small: dict[str, int] | None = None

    def parts(self) -> dict[str, int]:
        sizes = self._folder.sizes(PARTS)
        return {name: size for name, size in sizes.items() if name.endswith(".parquet")}

    def read_part(self, name: str, columns: list[str] | None = None) -> pa.Table:
        with self._folder.open(f"{PARTS}/{name}") as file:
            try:
                table = pq.ParquetFile(file, page_checksum_verification=True).read(columns)
            except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
                path = self._folder.describe(f"{PARTS}/{name}")
                raise DamagedPartError(f"{path} is damaged ({str(error).strip()})") from error
        for column, value in ADDED_COLUMNS.items():
            if column not in table.column_names and (not columns or column in columns):
                table = table.append_column(column, pa.repeat(value, len(table)))
        return table

    def read(self, columns: list[str]) -> pa.Table:
        """Columns of all trials, each trial once, and its `part`. Safe beside a running driver."""
        found = [
            table.append_column("part", pa.repeat(name, len(table)))
            for name, table in self._read_parts(columns)
        ]
        empty = TRIAL_SCHEMA.append(pa.field("part", pa.string())).empty_table()
        return _distinct([empty.select([*columns, "part"]), *found])

    def scores(self) -> dict[Key, Score]:
        """Builds no Arrow array, since the first one imports pandas."""
        parts = self._read_parts(["method", "trial_id", *Score._fields])
        return {key: score for _, table in parts for key, score in scores_of(table).items()}

    def append(self, trials: pa.Table) -> None:
        if self._small is None:
            self._small = {n: size for n, size in self.parts().items() if size < _FULL_PART_BYTES}
        self._small |= self._write(trials)
        if len(self._small) >= _MOST_SMALL_PARTS or sum(self._small.values()) > _FULL_PART_BYTES:
            self._small = self._merge(list(self._small))

    def parts_without(self, known: Container[Key]) -> Iterator[pa.Table]:
        """The whole rows of all trials that are not `known`, a part at a time."""
        listed = self.read(["method", "trial_id"])
        pairs = zip(keys_of(listed), listed["part"].to_pylist(), strict=True)
        for name in sorted({part for key, part in pairs if key not in known}):
            yield _without(self.read_part(name), known)

    def absorb(self, parts: Iterable[pa.Table]) -> None:
        """Add the trials of another store that this one lacks."""
        known = self.keys()
        for part in parts:
            if len(new := _without(part, known)):
                self.append(new)
                known.update(keys_of(new))

    def keys(self) -> set[Key]:
        parts = self._read_parts(["method", "trial_id"])
        return {key for _, table in parts for key in keys_of(table)}

    def set_damaged_aside(self) -> None:
        """Read every part in full, so that trials in a damaged one are run again."""
        for name in self.parts():
            try:
                self.read_part(name)
            except DamagedPartError as error:
                moved_to = self._folder.set_aside(f"{PARTS}/{name}")
                self._notify(f"{error}; it is now {moved_to}, and its trials run again")

    def _read_parts(self, columns: list[str]) -> Iterator[tuple[str, pa.Table]]:
        tried: set[str] = set()
        has_vanished = True
        # A merge writes its part before it deletes the old ones, so listing again finds them.
        while has_vanished:
            has_vanished = False
            for name in sorted(self.parts().keys() - tried):
                tried.add(name)
                try:
                    yield name, self.read_part(name, columns)
                except FileNotFoundError:
                    has_vanished = True
                except DamagedPartError as error:
                    self._notify(f"{error}; its trials count as missing")

    def _write(self, trials: pa.Table) -> dict[str, int]:
        """Store a part; return its name and size if it is still small."""
        name = f"{time.time_ns():x}-{uuid.uuid4().hex[:8]}.parquet"
        content = to_parquet(trials)
        self._folder.write(f"{PARTS}/{name}", content)
        return {name: len(content)} if len(content) < _FULL_PART_BYTES // 2 else {}

    def _merge(self, names: list[str]) -> dict[str, int]:
        if len(names) == 1:
            return {}
        merged = self._write(_distinct([self.read_part(name) for name in names]))
        for name in names:
            self._folder.delete(f"{PARTS}/{name}")
        return merged


def scores_of(trials: pa.Table) -> dict[Key, Score]:
    scores = map(Score, trials["cost"].to_pylist(), trials["offspring_to_best"].to_pylist())
    return dict(zip(keys_of(trials), scores, strict=True))


def _without(trials: pa.Table, known: Container[Key]) -> pa.Table:
    return take_rows(trials, [row for row, key in enumerate(keys_of(trials)) if key not in known])


def _distinct(tables: list[pa.Table]) -> pa.Table:
    """A merge that was cut short leaves trials in two parts."""
    table = pa.concat_tables(tables, promote_options="default")
    first_rows: dict[Key, int] = {}
    for row, key in enumerate(keys_of(table)):
        first_rows.setdefault(key, row)
    return take_rows(table, list(first_rows.values()))
