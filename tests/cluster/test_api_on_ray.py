import re
import subprocess
import sys

from tests.support.files import ROOT, write

WITH_OWN_RAY = """
import ray, rlga_ray
ray.init(address=ADDRESS)
results = rlga_ray.run("own/e.toml", "out")
rates = results.traces.groupby("generation")["mutation_rate"].first()
assert len(results.trials) == 5 and abs(rates[8] - 0.54) < 1e-9, rates
together = rlga_ray.solve("gen-n61-k7-s5", seconds=3, workers=2)
large = rlga_ray.solve("gen-n151-k11-s9", seconds=2, workers=2, population_size=1)
assert not rlga_ray.check(large.instance, large.routes).faults
assert not rlga_ray.check(together.instance, together.routes).faults and ray.is_initialized()
"""


def test_the_manuals_controller_runs_remotely_on_the_users_own_ray(cluster, tmp_path):
    blocks = re.findall(r"```\w+\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    example, controller, experiment = blocks
    (own := tmp_path / "own").mkdir()
    write(own, "cooling.py", controller)
    write(own, "e.toml", experiment)
    cluster.start_head()
    cluster.add_node(cores=2)
    script = example + WITH_OWN_RAY.replace("ADDRESS", repr(cluster.address))
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("18.0 ")


TEAM = """
import time
from dataclasses import replace
from threading import Event
from rlga_ray.cluster.connection import private_ray
from rlga_ray.problem.checker import check
from rlga_ray.problem.generator import generate
from rlga_ray.search.backend import Backend
from rlga_ray.search.fixed_point import FixedPoint
from rlga_ray.search.memetic.parts import PartedSearch
from rlga_ray.search.settings import Settings
from rlga_ray.search.stop import Stop
from rlga_ray.search.trial import Trial

instance, _ = generate(400, seed=1, route_size=10)
problem = FixedPoint(instance, Backend())
singles = [[customer] for customer in range(1, 401)]
trial = Trial(Settings(engine="memetic", population_size=3), Stop(seconds=1), seed=1)
with private_ray(cores=2, gpus=0):
    import ray
    from rlga_ray.cluster.team import Team

    team = Team(instance, 2, print)
    team.prepare(replace(trial, stop=Stop(seconds=999)))
    search = PartedSearch(problem, trial, time.monotonic() + 999)
    search.advance(team.anneal, len(team), 0.5)
    search.deadline = time.monotonic() + 2
    ray.kill(team._mates[0])
    while not search.is_over:
        in_parts = search.advance(team.anneal, len(team), 0.5)
    on_islands = list(team.islands(trial, time.monotonic() + 2.5, Event()))
for cost, routes in (in_parts, on_islands[-1]):
    assert problem.checked_cost(routes, cost) < check(instance, singles).cost / 3
"""


def test_a_team_works_in_parts_and_on_islands_and_outlives_a_member():
    done = subprocess.run([sys.executable, "-c", TEAM], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "going on with 1 of 2 workers" in done.stdout
