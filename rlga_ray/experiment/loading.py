"""Reads an experiment and all its instances, so that bad input shows before any trial starts."""

import tomllib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from rlga_ray import bundled
from rlga_ray.control.policy import read_policy
from rlga_ray.control.registry import own_controller
from rlga_ray.control.settings import BUILT_IN
from rlga_ray.errors import InputError, read_input, suggestion
from rlga_ray.experiment.spec import Experiment, InstanceEntry
from rlga_ray.problem.instance import Instance
from rlga_ray.problem.library import expand, load_instances, locate
from rlga_ray.problem.rules import Rules
from rlga_ray.search.settings import Settings

AnySettings = TypeVar("AnySettings", bound=Settings)


@dataclass(frozen=True)
class LoadedExperiment:
    experiment: Experiment  # its instances are listed by their keys in `instances`
    instances: dict[str, Instance]


def load_experiment(reference: str | Path) -> LoadedExperiment:
    """`reference` is the path of a TOML file or the name of a bundled one."""
    path = _locate(str(reference))
    try:
        values = tomllib.loads(read_input(path).decode("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: not valid TOML in UTF-8: {error}") from None
    tables = [values, *([values["pilot"]] if isinstance(values.get("pilot"), dict) else [])]
    entries = [_take_entries(table, str(path)) for table in tables]
    experiment = Experiment.parse(values, str(path))
    try:
        methods = _with_controllers(experiment, path.parent).methods
        instances, names = _read_instances(entries, experiment, path.parent)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    for table, listed in zip(tables, names, strict=True):
        table["instances"] = listed
    # Validated again, because sets and globs multiply the trials.
    experiment = Experiment.parse(values, str(path)).model_copy(update={"methods": methods})
    return LoadedExperiment(experiment, instances)


def _locate(reference: str) -> Path:
    path = Path(reference)
    named = {file.stem: file for file in sorted(bundled.EXPERIMENTS.glob("*.toml"))}
    if path.is_file():
        return path
    if reference in named:
        return named[reference]
    hint = suggestion(reference, [*named, *map(str, path.parent.glob("*.toml"))])
    raise InputError(
        f"experiment {reference!r} is neither a file nor one of {', '.join(named)}{hint}"
    )


def with_controller(settings: AnySettings, base: Path) -> AnySettings:
    """With the content of the policy file or the controller's file, if the settings name one."""
    if settings.policy:
        weights = read_policy(base / settings.policy, settings.engine)
        return settings.model_copy(update={"policy": None, "policy_weights": weights})
    if settings.controller in BUILT_IN:
        return settings
    file_name, _, class_name = settings.controller.rpartition(":")
    source = read_input(base / file_name).decode("utf-8-sig", errors="replace")
    source = source.replace("\r\n", "\n")
    # Without its folders, so that moving the file changes no trial id.
    controller = f"{Path(file_name).name}:{class_name}"
    own_controller(controller, source)
    return settings.model_copy(update={"controller": controller, "controller_source": source})


def _with_controllers(experiment: Experiment, base: Path) -> Experiment:
    methods = {name: with_controller(method, base) for name, method in experiment.methods.items()}
    return experiment.model_copy(update={"methods": methods})


def _take_entries(table: dict[str, Any], source: str) -> list[InstanceEntry]:
    """The entries of the table's `instances`, which is left as a list of their paths."""
    if not isinstance(listed := table.get("instances"), list):
        return []  # validating the experiment names the fault
    entries = [
        InstanceEntry.parse(
            entry if isinstance(entry, dict) else {"path": entry}, f"{source}: instances.{place}"
        )
        for place, entry in enumerate(listed)
    ]
    table["instances"] = [entry.path for entry in entries]
    return entries


def _read_instances(
    lists: list[list[InstanceEntry]], experiment: Experiment, base: Path
) -> tuple[dict[str, Instance], list[list[str]]]:
    """Every instance by its name, and the names in each list."""
    lists = [_expanded(entries, base) for entries in lists]
    distinct = list(dict.fromkeys(entry for entries in lists for entry in entries))
    locate([entry.path for entry in distinct], base)  # one message for all that are missing
    loaded = {entry: _read(entry, experiment, base) for entry in distinct}

    instances: dict[str, Instance] = {}
    for entry, instance in loaded.items():
        if instances.setdefault(instance.name, instance).digest != instance.digest:
            raise InputError(
                f"{entry.path}: another instance is also named {instance.name!r}; "
                f'list one of them as {{path = "{entry.path}", name = "..."}}'
            )
    for entries in lists:
        first_place: dict[str, int] = {}
        for place, entry in enumerate(entries):
            if (first := first_place.setdefault(loaded[entry].digest, place)) != place:
                raise InputError(f"{entries[first].path} and {entry.path} are the same instance")
    return instances, [[loaded[entry].name for entry in entries] for entries in lists]


def _expanded(entries: list[InstanceEntry], base: Path) -> list[InstanceEntry]:
    """A set or a glob adds the instances that are not listed otherwise."""
    matches = [expand(entry.path, base) for entry in entries]
    seen = {entry for entry, found in zip(entries, matches, strict=True) if found is None}
    expanded = []
    for entry, found in zip(entries, matches, strict=True):
        if found is None:
            expanded.append(entry)
            continue
        members = [entry.model_copy(update={"path": path}) for path in found]
        expanded += [member for member in members if member not in seen]
        seen.update(members)
    return expanded


def _read(entry: InstanceEntry, experiment: Experiment, base: Path) -> Instance:
    rules = Rules(
        distances=entry.distances or experiment.distances,
        fleet=entry.fleet or experiment.fleet,
        capacity=entry.capacity or experiment.capacity,
        matrix=entry.matrix,
    )
    [instance] = load_instances([entry.path], base, rules)
    return replace(instance, name=entry.name or instance.name)
