"""Kills actors, nodes and the driver at seeded random moments while an experiment runs."""

import random
import time
from contextlib import suppress

import psutil

from rlga_ray.experiment.folder import Folder
from rlga_ray.experiment.store import Store
from tests.support.commands import in_background, wait_for


def run_with_kills(cluster, experiment, out, victims, seed):
    """Run to the end despite `victims`; return how many kills fell before it was finished."""
    rng = random.Random(seed)
    nodes = [cluster.add_node(), cluster.add_node()]
    store, stored, kills = Store(Folder(out), print), set(), 0

    def start():
        options = "--address", cluster.address, "--checkpoint-seconds", 0.2
        return in_background(out.with_suffix(".log"), "run", experiment, "--out", out, *options)

    def at_work():
        actors = [actor for node in nodes for actor in node.actors()]
        with suppress(psutil.Error):
            return [actor for actor in actors if "advance" in "".join(actor.cmdline())]

    driver = start()
    try:
        for victim in victims:
            wait_for(lambda: at_work() or driver.process.poll() is not None)  # noqa: B023
            time.sleep(rng.uniform(0, 1))
            actors = wait_for(lambda: at_work() or driver.process.poll() is not None)  # noqa: B023
            if actors is True:
                break
            if victim == "actor":
                with suppress(psutil.NoSuchProcess):
                    rng.choice(actors).kill()
            elif victim == "node":
                nodes.pop(rng.randrange(2)).kill()
                nodes.append(cluster.add_node())
            else:
                driver.kill()
                wait_for(lambda: not at_work())
                driver = start()
            kills += 1
            assert stored <= (stored := store.keys())
        driver.finish()
    finally:
        driver.kill()
    return kills
