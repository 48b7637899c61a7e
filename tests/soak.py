"""100 kills, too slow for the test suite: python -m tests.soak"""

from tests.support import isolation  # isort: skip

import random
import tempfile
from collections import Counter
from pathlib import Path

from tests.support.chaos import run_with_kills
from tests.support.cluster import LoopbackCluster
from tests.support.commands import outcomes, rlga
from tests.support.files import slow_experiment, write

KILLS = 100

if __name__ == "__main__":
    assert isolation.IS_ISOLATED, "needs a network namespace"
    victims = random.Random(1).choices(["actor", "node", "driver"], k=KILLS)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        experiment = write(folder, "soak.toml", slow_experiment(generations=3000, runs=5))
        rlga("run", experiment, "--out", folder / "calm")
        done = rounds = 0
        while done < KILLS:
            rounds += 1
            with LoopbackCluster() as cluster:
                cluster.start_head()
                out = folder / f"round-{rounds}"
                done += run_with_kills(cluster, experiment, out, victims[done:], seed=rounds)
            assert outcomes(out) == outcomes(folder / "calm")
            print(f"{done} kills {dict(Counter(victims[:done]))}: results equal", flush=True)
