"""From a path or a name to an instance."""

import fnmatch
import os
from pathlib import Path

from rlga_ray import bundled
from rlga_ray.errors import InputError, read_input, suggestion
from rlga_ray.problem.catalog import cache_folder, catalog, download, with_catalog_facts
from rlga_ray.problem.instance import Instance
from rlga_ray.problem.tsplib import parse_tsplib


def read_instance(path: Path) -> Instance:
    content = read_input(path)
    # Only comments hold anything but ASCII, so their encoding does not matter.
    text = content.decode("utf-8-sig", errors="replace")
    return with_catalog_facts(parse_tsplib(text, path.stem, str(path)), content)


def load_instances(references: list[str], base: Path = Path()) -> list[Instance]:
    """Read each path (relative to `base`) or name, downloading what is missing."""
    paths = locate(references, base)
    instances = [read_instance(path) for path in paths]
    for reference, path, instance in zip(references, paths, instances, strict=True):
        known = instance.best_known
        if reference in catalog() and (known is None or known.catalog_name != reference):
            raise InputError(
                f"{path} differs from the catalog's {reference}. Replace it, "
                "or give its path in place of the name to use it as it is"
            )
    return instances


def locate(references: list[str], base: Path = Path()) -> list[Path]:
    found = {reference: _find(reference, base) for reference in references}
    missing = [catalog()[reference] for reference, path in found.items() if path is None]
    if missing:
        download(missing)
    return [found[name] or cache_folder() / f"{name}.vrp" for name in references]


def matching_names(patterns: list[str]) -> list[str]:
    """The bundled and catalog instances that match any of these names, sets or globs."""
    sets = {path.stem: "bundled" for path in sorted(bundled.INSTANCES.glob("*.vrp"))}
    sets |= {name: entry.set for name, entry in catalog().items()}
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


def _folders() -> list[Path]:
    own = os.environ.get("RLGA_INSTANCES")
    return [bundled.INSTANCES, *([Path(own).expanduser()] if own else []), cache_folder()]


def _find(reference: str, base: Path) -> Path | None:
    """None stands for a catalog instance that has to be downloaded."""
    if reference in catalog():
        return find_by_name(reference)
    path = base / os.path.expanduser(reference)  # noqa: PTH111 (Path's raises on "~name.vrp")
    if path.is_file():
        return path
    if named := find_by_name(reference):
        return named
    names = [*catalog(), *(file.stem for folder in _folders() for file in folder.glob("*.vrp"))]
    names += [str(Path(reference).with_name(file.name)) for file in path.parent.glob("*.vrp")]
    raise InputError(
        f"instance {reference!r} is not a known name and there is no file {path}"
        + suggestion(reference, names)
    )
