"""The loop that keeps actors busy until a campaign has no work left."""

import time
from collections.abc import Callable
from threading import Event

from rlga_ray.cluster.options import RunOptions
from rlga_ray.cluster.pool import Actor, Pool
from rlga_ray.cluster.staffing import Role
from rlga_ray.cluster.worker import Job
from rlga_ray.errors import Notify
from rlga_ray.experiment.campaign import Campaign, Standing
from rlga_ray.problem.instance import Instance

_TICK_SECONDS = 0.25


def drive(
    campaign: Campaign,
    instances: dict[str, Instance],
    options: RunOptions,
    interrupted: Event,
    notify: Notify,
    show: Callable[[Standing], None],
) -> None:
    pool = Pool(
        options, list(campaign.plan.experiment.methods.values()), notify, campaign.note_hardware
    )

    def feed(actor: Actor, workers: int) -> None:
        if not actor.is_ready or actor.call is not None:
            return
        if actor.role is Role.GPU:
            gpus = sum(other.role is Role.GPU for other in pool.ready)
            batch = campaign.queue.take_alike(actor.role.accepted, gpus)
        else:
            batch = campaign.take(actor.role.accepted, workers)
        if batch:
            jobs = [
                Job(instances[task.planned.instance.name], task.planned.trial, task.state)
                for task in batch
            ]
            actor.send(batch, jobs, campaign.slice_seconds)

    next_tick = 0.0
    try:
        while campaign.has_work and not interrupted.is_set():
            ready = pool.ready
            for actor in ready:
                feed(actor, len(ready))
            if time.monotonic() >= next_tick:
                pool.resize(campaign.queue.unfinished)
                show(campaign.standing(len(ready)))
                next_tick = time.monotonic() + _TICK_SECONDS
            for actor, replies in pool.replies(_TICK_SECONDS):
                for task, reply in replies:
                    campaign.settle(task, reply)
                feed(actor, max(1, len(ready)))
            campaign.flush()
    finally:
        campaign.flush(everything=True)
        pool.close()
    show(campaign.standing(1))
