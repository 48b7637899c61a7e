"""The text of `rlga run --dry-run`."""

from rlga_ray.cluster.launch import Launch
from rlga_ray.errors import notify
from rlga_ray.experiment.estimates import expected_seconds
from rlga_ray.experiment.folder import Folder
from rlga_ray.experiment.manifest import earlier_manifest
from rlga_ray.experiment.store import Store
from rlga_ray.progress import clock
from rlga_ray.schema import Schema


def describe_plan(launch: Launch, folder: Folder) -> str:
    plan = launch.manifest.plan()
    experiment = plan.experiment
    earlier_manifest(folder, notify)
    scores = Store(folder, notify).scores()

    lines = [f"Instances, {experiment.runs} runs each, seed {experiment.seed}:"]
    for facts in (plan.facts[name] for name in experiment.instances):
        known = f", best known {facts.best_known.cost:.10g}" if facts.best_known else ""
        lines.append(f"  {facts.name}: {facts.customers} customers, {facts.distances}{known}")
    lines.append("Methods:")
    lines += [f"  {name}: {_given(method)}" for name, method in experiment.methods.items()]
    lines.append(f"Stop: {_given(experiment.stop)}")
    if pilot := experiment.pilot:
        lines += [
            f"Pilot: {2 ** len(pilot.factors)} cells, {pilot.replicates} replicates "
            f"on {', '.join(pilot.instances)}; stop: {_given(experiment.pilot_stop)}",
            *(f"  {factor}: {low} or {high}" for factor, (low, high) in pilot.factors.items()),
        ]

    left = [planned for planned in plan.pilot_trials if planned.key not in scores]
    for name in experiment.methods:
        decided = plan.decided_trials(name, scores)
        left += [p for p in decided if p.key not in scores] if decided else plan.main_trials(name)
    where = f"{launch.gpus} GPUs" if launch.gpus else f"{launch.cores} cores"
    lines += [
        f"Trials: {plan.total} ({len(plan.pilot_trials)} in the pilot), "
        f"{plan.total - len(left)} already in {folder.label}, {len(left)} to run",
        f"Roughly {clock(sum(map(expected_seconds, left)))} of one core's time, "
        f"on {launch.options.address or where}",
    ]
    return "\n".join([*lines, launch.device_note]).strip()


def _given(settings: Schema) -> str:
    values = settings.model_dump(
        exclude_defaults=True, exclude={"policy_weights", "controller_source"}
    )
    return ", ".join(f"{key} = {value}" for key, value in values.items()) or "defaults"
