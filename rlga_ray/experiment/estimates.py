"""What a trial is likely to need. Times only order the queue and feed the time left."""

import math

from rlga_ray.experiment.identity import PlannedTrial
from rlga_ray.experiment.plan import Plan
from rlga_ray.problem.instance import Instance
from rlga_ray.search.memetic.settings import STEPS_A_SECOND


def expected_seconds(planned: PlannedTrial) -> float:
    """On one core."""
    settings, stop, customers = (
        planned.trial.settings,
        planned.trial.stop,
        planned.instance.customers,
    )
    if settings.engine == "memetic":
        children = settings.members(customers, stop)
        generation_seconds = children * settings.steps(customers) / STEPS_A_SECOND
    else:
        children = 2 * settings.population(customers)
        generation_seconds = 5e-5 + children * (1.5e-7 + 6e-9 * customers)
    settled = stop.stall * (1 + customers / 100) if stop.stall else math.inf
    generations = min(
        settings.episodes * min(stop.generations or math.inf, settled),
        (stop.offspring or math.inf) / children,
    )
    return 5e-4 + min(generations * generation_seconds, stop.seconds or math.inf)


def peak_memory(plan: Plan, instances: dict[str, Instance], available: float) -> int:
    """The bytes that the largest trial needs. A trial that cannot fit is refused."""
    experiment, needs = plan.experiment, []
    for name, method in experiment.methods.items():
        pilot = plan.pilots.get(name)
        for levels in pilot.cells if pilot else [{}]:
            settings = method.settings(**levels)
            for instance in (instances[n] for n in (instances if pilot else experiment.instances)):
                subject = f"methods.{name} on {instance.name}"
                needs.append(settings.bytes_needed(subject, instance, experiment.stop, available))
    return max(needs)
