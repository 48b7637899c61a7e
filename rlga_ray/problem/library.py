"""From a path or a name to an instance."""

import fnmatch
import glob
import os
from pathlib import Path

from rlga_ray import bundled
from rlga_ray.errors import InputError, suggestion
from rlga_ray.problem import stops
from rlga_ray.problem.catalog import cache_folder, catalog, download, recognise
from rlga_ray.problem.files import read_limited
from rlga_ray.problem.instance import Instance
from rlga_ray.problem.rules import NO_RULES, Rules, under_rules
from rlga_ray.problem.tsplib import draft_tsplib

_SOLUTION_SUFFIXES = (".sol", ".opt")


def read_instance(path: Path, rules: Rules = NO_RULES) -> Instance:
    """A table of stops if the name ends in .csv or .tsv, else a TSPLIB file."""
    if path.suffix.lower() in stops.SUFFIXES:
        return under_rules(stops.read_stops(path, rules.matrix), rules)
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise InputError(f'{path}: save the sheet as CSV (in Excel, "CSV UTF-8") and give that')
    if rules.matrix:
        raise InputError(f"{path}: a matrix goes with a CSV of stops; this file has its distances")
    content = read_limited(path)
    # Only comments hold anything but ASCII, so their encoding does not matter.
    draft = draft_tsplib(content.decode("utf-8-sig", errors="replace"), path.stem, str(path))
    return under_rules(draft, rules, recognise(draft, content))


def load_instances(
    references: list[str], base: Path = Path(), rules: Rules = NO_RULES
) -> list[Instance]:
    """Read each path (relative to `base`) or name, downloading what is missing."""
    if rules.matrix:
        rules = rules.model_copy(update={"matrix": _below(base, str(rules.matrix))})
    paths = locate(references, base)
    instances = [read_instance(path, rules) for path in paths]
    for reference, path, instance in zip(references, paths, instances, strict=True):
        known = instance.best_known
        known_as = known.catalog_name if known else instance.changed_from
        if reference in catalog() and known_as != reference:
            raise InputError(
                f"{path} differs from the catalog's {reference}. Replace it, "
                "or give its path in place of the name to use it as it is"
            )
    return instances


def expand(pattern: str, base: Path = Path()) -> list[str] | None:
    """The references that a set's name or a glob stands for; None for anything else."""
    if _below(base, pattern).is_file():
        return None
    if pattern in _sets().values():
        return matching_names([pattern])
    if not any(sign in pattern for sign in "*?["):
        return None
    # Unlike Path.glob, this takes absolute patterns.
    found = glob.glob(os.path.expanduser(pattern), root_dir=base, recursive=True)  # noqa: PTH111, PTH207
    files = [f for f in found if (base / f).is_file() and not f.endswith(_SOLUTION_SUFFIXES)]
    own = [path.stem for folder in _folders() for path in sorted(folder.glob("*.vrp"))]
    names = [name for name in _sets() | dict.fromkeys(own) if fnmatch.fnmatchcase(name, pattern)]
    if not names and not files:
        raise InputError(f"no instance name and no file in {base.resolve()} matches {pattern!r}")
    return names or sorted(files)


def locate(references: list[str], base: Path = Path()) -> list[Path]:
    found = {reference: _find(reference, base) for reference in references}
    missing = [catalog()[reference] for reference, path in found.items() if path is None]
    if missing:
        download(missing)
    return [found[name] or cache_folder() / f"{name}.vrp" for name in references]


def matching_names(patterns: list[str]) -> list[str]:
    """The bundled and catalog instances that match any of these names, sets or globs."""
    sets = _sets()
    names = []
    for pattern in patterns:
        found = [n for n in sets if sets[n] == pattern or fnmatch.fnmatchcase(n, pattern)]
        if not found:
            hint = suggestion(pattern, [*sets, *sets.values()])
            raise InputError(f"no instance or set matches {pattern!r}{hint}")
        names += found
    return list(dict.fromkeys(names))


def find_by_name(name: str) -> Path | None:
    paths = (folder / f"{name}.vrp" for folder in _folders())
    return next((path for path in paths if path.is_file()), None)


def _sets() -> dict[str, str]:
    sets = {path.stem: "bundled" for path in sorted(bundled.INSTANCES.glob("*.vrp"))}
    return sets | {name: entry.set for name, entry in catalog().items()}


def _below(base: Path, path: str) -> Path:
    return base / os.path.expanduser(path)  # noqa: PTH111 (Path's raises on "~name.vrp")


def _folders() -> list[Path]:
    own = os.environ.get("RLGA_INSTANCES")
    return [bundled.INSTANCES, *([Path(own).expanduser()] if own else []), cache_folder()]


def _find(reference: str, base: Path) -> Path | None:
    """None stands for a catalog instance that has to be downloaded."""
    if reference in catalog():
        return find_by_name(reference)
    path = _below(base, reference)
    if path.is_file():
        return path
    if named := find_by_name(reference):
        return named
    names = [*catalog(), *(file.stem for folder in _folders() for file in folder.glob("*.vrp"))]
    nearby = [*path.parent.glob("*.vrp"), *path.parent.glob("*.csv")]
    names += [str(Path(reference).parent / file.name) for file in nearby]
    raise InputError(
        f"instance {reference!r} is not a known name and there is no file {path}"
        + suggestion(reference, names)
    )
