"""From a training experiment to a policy file."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from rlga_ray.cluster.launch import prepare
from rlga_ray.cluster.options import RunOptions
from rlga_ray.control.policy import FORMAT, format_policy
from rlga_ray.errors import InputError, Notify, read_input
from rlga_ray.experiment.campaign import Standing
from rlga_ray.experiment.folder import Folder
from rlga_ray.experiment.loading import LoadedExperiment
from rlga_ray.experiment.training import Training
from rlga_ray.workflow.run import Ending, run_to_table


def train_policy(
    loaded: LoadedExperiment,
    options: RunOptions,
    out: Path,
    trials: str,
    notify: Notify,
    show: Callable[[Standing], None],
) -> Ending:
    """Each round has a results folder under `trials`, so finished ones are only read again."""
    training, experiment = Training(loaded.experiment), loaded.experiment
    if out.exists() and FORMAT.encode() not in read_input(out):
        raise InputError(f"{out} exists and is not a policy file; choose another --out")
    if not os.access(out.parent, os.W_OK):
        raise InputError(f"{out}: its folder does not exist or cannot be written")

    for number in range(1, training.spec.rounds + 1):
        launch = prepare(replace(loaded, experiment=training.experiment(number)), options)
        notify(f"round {number} of {training.spec.rounds}")
        folder = Folder(f"{trials}/round-{number}")
        ending = run_to_table(launch, folder, notify, show, has_report=False)
        if ending.problem:
            return ending
        training.learn(number, launch.manifest.plan(), ending.scores)

    provenance = experiment.model_dump(include={"instances", "runs", "seed"})
    provenance |= training.spec.model_dump()
    provenance["stop"] = experiment.stop.model_dump(exclude_defaults=True)
    text = format_policy(training.weights, training.engine, provenance)
    Folder(out.parent).write(out.name, text.encode())
    return ending
