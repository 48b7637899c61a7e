"""Small inputs of our own."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
SHARED = ROOT.parent / "shared"

# A 3-4-5 rectangle and a point on its long side, so that costs can be worked out by hand.
TINY = """\
NAME : tiny
TYPE : CVRP
DIMENSION : 5
EDGE_WEIGHT_TYPE : EUC_2D
CAPACITY : 10
NODE_COORD_SECTION
1 0 0
2 3 0
3 3 4
4 0 4
5 0 2
DEMAND_SECTION
1 0
2 4
3 5
4 6
5 3
DEPOT_SECTION
1
-1
EOF
"""

SMALL_EXPERIMENT = """\
instances = ["gen-n31-k4-s3", "gen-n41-k5-s4"]
runs = 2

[stop]
generations = 20

[pilot]
instances = ["gen-n21-k4-s1"]
replicates = 2
[pilot.factors]
crossover_rate = [0.3, 0.9]
mutation_rate = [0.1, 0.6]

[methods.RL-GA]
controller = "q-learning"
population_factor = 2

[methods.DOE-GA]
controller = "doe"
population_factor = 2
"""


def write(folder, name, text):
    path = folder / name
    path.write_text(text, encoding="utf-8", newline="")
    return path


def slow_experiment(generations=1500, runs=2):
    """Main trials of about a millisecond a generation, which pause and checkpoint many times."""
    text = SMALL_EXPERIMENT.replace("population_factor = 2\n", "").replace(
        "runs = 2", f"runs = {runs}"
    )
    text = text.replace("generations = 20", f"generations = {generations}")
    return text + "[pilot.stop]\ngenerations = 20\n"
