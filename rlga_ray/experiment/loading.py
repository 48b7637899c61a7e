"""Reads an experiment and all its instances, so that bad input shows before any trial starts."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from rlga_ray import bundled
from rlga_ray.control.registry import own_controller
from rlga_ray.control.settings import BUILT_IN
from rlga_ray.errors import InputError, read_input, suggestion
from rlga_ray.experiment.spec import Experiment
from rlga_ray.problem.instance import Instance
from rlga_ray.problem.library import load_instances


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
    experiment = Experiment.parse(values, str(path))
    try:
        return _with_instances(_with_controllers(experiment, path.parent), path.parent)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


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


def _with_controllers(experiment: Experiment, base: Path) -> Experiment:
    methods = dict(experiment.methods)
    for name, method in experiment.methods.items():
        if method.controller not in BUILT_IN:
            file_name, _, class_name = method.controller.rpartition(":")
            source = read_input(base / file_name).decode("utf-8-sig", errors="replace")
            source = source.replace("\r\n", "\n")
            # Without its folders, so that moving the file changes no trial id.
            controller = f"{Path(file_name).name}:{class_name}"
            own_controller(controller, source)
            update = {"controller": controller, "controller_source": source}
            methods[name] = method.model_copy(update=update)
    return experiment.model_copy(update={"methods": methods})


def _with_instances(experiment: Experiment, base: Path) -> LoadedExperiment:
    pilot = experiment.pilot
    references = list(dict.fromkeys([*experiment.instances, *(pilot.instances if pilot else [])]))
    loaded = dict(zip(references, load_instances(references, base), strict=True))

    instances: dict[str, Instance] = {}
    for reference, instance in loaded.items():
        if instances.setdefault(instance.name, instance).digest != instance.digest:
            raise InputError(f"{reference}: another instance is also named {instance.name!r}")

    def names(listed: list[str]) -> list[str]:
        first_place: dict[str, int] = {}
        for place, reference in enumerate(listed):
            if (first := first_place.setdefault(loaded[reference].digest, place)) != place:
                raise InputError(f"{listed[first]} and {reference} are the same instance")
        return [loaded[reference].name for reference in listed]

    pilot = pilot and pilot.model_copy(update={"instances": names(pilot.instances)})
    resolved = {"instances": names(experiment.instances), "pilot": pilot}
    return LoadedExperiment(experiment.model_copy(update=resolved), instances)
