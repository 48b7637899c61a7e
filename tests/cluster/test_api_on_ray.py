import re
import subprocess
import sys

from tests.support.commands import rlga
from tests.support.files import ROOT, write

WITH_OWN_RAY = """
import ray, rlga_ray
ray.init(address=ADDRESS)
results = rlga_ray.run("own/e.toml", "out")
rates = results.traces.groupby("generation")["mutation_rate"].first()
assert len(results.trials) == 5 and abs(rates[8] - 0.54) < 1e-9, rates
islands = rlga_ray.solve("gen-n61-k7-s5", seconds=9, workers=2)
assert islands.cost < 8900 and ray.is_initialized()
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


def test_two_workers_share_a_large_instance(tmp_path):
    large, best = tmp_path / "large.vrp", tmp_path / "best.sol"
    rlga("instances", "generate", "--customers", 2500, "--route-size", 10, "--out", large)
    first = rlga("solve", large, "--generations", 1).stdout
    rlga("solve", large, "--seconds", 16, "--workers", 2, "--out", best)
    rlga("check", large, best)
    assert int(best.read_text().split()[-1]) < int(first.split()[-1])
