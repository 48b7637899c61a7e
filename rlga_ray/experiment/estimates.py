"""What a trial is likely to need. Times only order the queue and feed the time left."""

import math

from rlga_ray.errors import InputError
from rlga_ray.experiment.identity import PlannedTrial
from rlga_ray.experiment.plan import Plan
from rlga_ray.search.paper.settings import MAX_CUSTOMERS, MAX_POPULATION
from rlga_ray.search.settings import Settings


def expected_seconds(planned: PlannedTrial) -> float:
    """On one core."""
    settings, stop, customers = (
        planned.trial.settings,
        planned.trial.stop,
        planned.instance.customers,
    )
    children = 2 * settings.population(customers)
    generation_seconds = 5e-5 + children * (1.5e-7 + 6e-9 * customers)
    settled = stop.stall * (1 + customers / 100) if stop.stall else math.inf
    generations = min(
        settings.episodes * min(stop.generations or math.inf, settled),
        (stop.offspring or math.inf) / children,
    )
    return 5e-4 + min(generations * generation_seconds, stop.seconds or math.inf)


def peak_memory(plan: Plan, available: float = math.inf) -> int:
    """The bytes that the largest trial needs. A trial that cannot fit is refused."""
    experiment = plan.experiment
    cases = [
        (name, method.settings(**levels), plan.facts[instance].customers, instance)
        for name, method in experiment.methods.items()
        for levels in (plan.pilots[name].cells if name in plan.pilots else [{}])
        for instance in [_largest(plan, with_pilot=name in plan.pilots)]
    ]
    for name, settings, customers, instance in cases:
        refuse_too_large(f"methods.{name} on {instance}", settings, customers, available)
    return max(settings.memory_needed(customers) for _, settings, customers, _ in cases)


def refuse_too_large(subject: str, settings: Settings, customers: int, available: float) -> None:
    population, needed = settings.population(customers), settings.memory_needed(customers)
    if customers > MAX_CUSTOMERS or population > MAX_POPULATION:
        raise InputError(
            f"{subject}: the paper engine takes up to {MAX_CUSTOMERS:,} customers and a "
            f"population of {MAX_POPULATION:,}, not {customers:,} and {population:,}"
        )
    if needed > available:
        raise InputError(
            f"{subject}: a population of {population:,} needs {needed / 2**30:,.1f} GiB and this "
            f"machine has {available / 2**30:.1f} GiB; lower population_factor"
        )


def _largest(plan: Plan, with_pilot: bool) -> str:
    names = plan.facts if with_pilot else plan.experiment.instances
    return max(names, key=lambda name: plan.facts[name].customers)
