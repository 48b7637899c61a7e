"""The public benchmark instances: their rules, best-known costs and checked downloads."""

import csv
import functools
import hashlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from rlga_ray import bundled
from rlga_ray.errors import InputError
from rlga_ray.problem.draft import Draft, assemble
from rlga_ray.problem.instance import BestKnown, Distances


@dataclass(frozen=True)
class CatalogEntry:
    name: str
    set: str
    customers: int
    capacity: float
    distances: Distances
    best_known: BestKnown
    url: str  # empty for a file that is only recognised
    sha256: str
    data_digest: str  # recognises a re-saved copy; empty where it is not known


@functools.cache
def catalog() -> dict[str, CatalogEntry]:
    """The instances that can be asked for by name."""
    return {entry.name: entry for entry in _entries() if entry.url}


@functools.cache
def _entries() -> list[CatalogEntry]:
    with (bundled.INSTANCES / "catalog.csv").open(encoding="utf-8", newline="") as file:
        return [_entry(row) for row in csv.DictReader(file)]


def _entry(row: dict[str, str]) -> CatalogEntry:
    return CatalogEntry(
        name=row["name"],
        set=row["set"],
        customers=int(row["customers"]),
        capacity=float(row["capacity"]),
        distances=cast(Distances, row["distances"]),
        best_known=BestKnown(
            catalog_name=row["name"],
            cost=float(row["best_known"]),
            routes=int(row["best_known_routes"]),
            fixed_fleet=row["fleet"] == "fixed",
        ),
        url=row["url"],
        sha256=row["sha256"],
        data_digest=row["data_digest"],
    )


def recognise(draft: Draft, file_content: bytes) -> CatalogEntry | None:
    """The entry of a known file, or of a re-saved copy of one, whatever its name."""
    entries = [*catalog().values(), *(entry for entry in _entries() if not entry.url)]
    alike = [
        entry
        for entry in entries
        if (entry.customers, entry.capacity) == (len(draft.demands) - 1, draft.capacity)
    ]
    sha256, data_digest = hashlib.sha256(file_content).hexdigest(), None
    with suppress(InputError):  # a file may be valid only under the user's capacity
        data_digest = assemble(draft).data_digest if alike else None
    matches = [entry for entry in entries if entry.sha256 == sha256]
    matches = matches or [entry for entry in alike if entry.data_digest == data_digest]
    # Some sets publish the same numbers twice, under different fleet sizes.
    return max(matches, key=lambda entry: entry.name == draft.name, default=None)


def cache_folder() -> Path:
    import platformdirs

    return platformdirs.user_cache_path("rlga-ray") / "instances"


def download(entries: list[CatalogEntry]) -> None:
    """Fetch files into the cache. A file that fails its checksum is not kept."""
    import pooch

    pooch.get_logger().setLevel("WARNING")
    for done, entry in enumerate(entries):
        try:
            pooch.retrieve(entry.url, f"sha256:{entry.sha256}", f"{entry.name}.vrp", cache_folder())
        except (OSError, ValueError) as error:
            cause = "wrong checksum" if "SHA256" in str(error) else type(error).__name__
            files = "".join(f"\n  {left.name}.vrp  {left.url}" for left in entries[done:])
            raise InputError(
                f"could not download {entry.name} ({cause}). Put these files in {cache_folder()}, "
                f"or in a folder named by RLGA_INSTANCES:{files}"
            ) from error
