import dataclasses
import shutil

import numpy as np
import pytest

from rlga_ray import bundled
from rlga_ray.cluster.launch import prepare
from rlga_ray.cluster.options import RunOptions
from rlga_ray.errors import InputError
from rlga_ray.experiment.identity import InstanceFacts, Score
from rlga_ray.experiment.loading import load_experiment
from rlga_ray.experiment.parcel import pack, unpack
from rlga_ray.problem.instance import BestKnown, Instance
from tests.problem.samples import MATRIX, PLACES, STOPS
from tests.support.files import SMALL_EXPERIMENT, TINY, write


def plan_of(tmp_path, text=SMALL_EXPERIMENT):
    return prepare(load_experiment(write(tmp_path, "e.toml", text)), RunOptions()).manifest.plan()


def ids(plan):
    return [planned.trial_id for planned in plan.main_trials("RL-GA")]


def test_methods_share_seeds_and_the_pilot_has_its_own(tmp_path):
    plan = plan_of(tmp_path, SMALL_EXPERIMENT.replace("gen-n21-k4-s1", "gen-n31-k4-s3"))
    rl, doe = ([p.trial.seed for p in plan.main_trials(name)] for name in ("RL-GA", "DOE-GA"))
    assert rl == doe
    assert len(set(rl)) == 4
    assert not set(rl) & {planned.trial.seed for planned in plan.pilot_trials}


def test_ids_follow_content_and_settings_but_not_path_device_or_spelling(tmp_path):
    shutil.copy(bundled.INSTANCES / "gen-n31-k4-s3.vrp", tmp_path / "copy.vrp")
    original = ids(plan_of(tmp_path))
    for old, new, is_same in [
        ('"gen-n31-k4-s3"', '"copy.vrp"', True),
        ('"q-learning"', '"q-learning"\ndevice = "cpu"\nalpha = 0.7', True),
        ("population_factor = 2", "population_factor = 2.0", True),
        ('"q-learning"', '"q-learning"\nalpha = 0.6', False),
        ("generations = 20", "generations = 21", False),
        ("runs = 2", "runs = 2\nseed = 2", False),
    ]:
        changed = ids(plan_of(tmp_path, SMALL_EXPERIMENT.replace(old, new)))
        assert changed == original if is_same else not set(changed) & set(original)


def test_ids_are_pinned(tmp_path):
    """Stored trials are found by their ids, so these must never change."""
    assert ids(plan_of(tmp_path))[0] == "9cbf71636e846115d992"


def test_a_pilot_of_three_factors_has_eight_cells(tmp_path):
    text = SMALL_EXPERIMENT.replace("[0.1, 0.6]", '[0.1, 0.6]\nsplit = ["greedy", "optimal"]')
    plan = plan_of(tmp_path, text)
    assert (len(plan.pilot_trials), plan.total) == (16, 24)
    assert plan.pilots["DOE-GA"].cells[5] == {
        "crossover_rate": 0.9,
        "mutation_rate": 0.1,
        "split": "optimal",
    }


def test_the_winner_has_the_least_gap_and_then_the_least_work(tmp_path):
    plan = plan_of(tmp_path)
    by_cell = [Score(101, 1), Score(100, 50), Score(100, 40), Score(100, 60)]
    cells = zip(plan.pilots["DOE-GA"].trials, by_cell, strict=True)
    scores = {planned.key: score for cell, score in cells for planned in cell}
    settings = plan.decided_trials("DOE-GA", scores)[0].trial.settings
    assert (settings.crossover_rate, settings.mutation_rate) == (0.3, 0.6)
    scores.popitem()
    assert plan.decided_trials("DOE-GA", scores) == []


def test_methods_that_differ_in_device_share_a_pilot_and_both_run(tmp_path):
    twin = '[methods.CPU-GA]\ncontroller = "doe"\npopulation_factor = 2\ndevice = "cpu"\n'
    plan = plan_of(tmp_path, SMALL_EXPERIMENT + twin)
    assert (len(plan.pilot_trials), plan.total) == (8, 20)


@pytest.mark.parametrize(
    ("is_fixed", "fleet", "target"),
    [
        (True, "free", None),
        (True, "at-most:8", None),
        (True, "exactly:9", None),
        (True, "exactly:8", 603),
        (False, "free", 603),
        (False, "at-most:8", 603),
        (False, "exactly:8", 603),
        (False, "at-most:7", None),
        (False, "exactly:9", None),
    ],
)
def test_a_best_known_under_another_fleet_rule_is_no_target(is_fixed, fleet, target):
    known = BestKnown("p", 603, 8, is_fixed)
    assert InstanceFacts("p", "", 21, "rounded", known, fleet).target == target


def load(tmp_path, top):
    text = f"{top}\n[stop]\ngenerations = 5\n[methods.GA]\ncontroller = 'fixed'\n"
    return load_experiment(write(tmp_path, "e.toml", text))


def test_globs_add_the_instances_that_are_not_listed_otherwise(tmp_path):
    (tmp_path / "data").mkdir()
    write(tmp_path, "data/b.vrp", TINY.replace("3 4", "3 5"))
    write(tmp_path, "data/a.vrp", TINY)
    write(tmp_path, "data/a.sol", "Route #1: 1")
    loaded = load(tmp_path, "instances = ['gen-n2*', 'data/*', 'gen-n21-k4-s1', 'data/?.vrp']")
    assert loaded.experiment.instances == ["gen-n26-k5-s2", "a", "b", "gen-n21-k4-s1"]


def test_an_entrys_rules_win_over_the_experiments(tmp_path):
    write(tmp_path, "stops.csv", STOPS)
    entries = "['stops.csv', {path = 'stops.csv', capacity = 20, fleet = 'free', name = 'big'}]"
    loaded = load(tmp_path, f"instances = {entries}\ncapacity = 10\nfleet = 'exactly:3'")
    found = {name: (i.capacity, InstanceFacts.of(i).fleet) for name, i in loaded.instances.items()}
    assert found == {"stops": (10, "exactly:3"), "big": (20, "free")}


def test_a_parcel_carries_every_field(tmp_path):
    write(tmp_path, "places.csv", PLACES)
    write(tmp_path, "d.csv", MATRIX)
    write(tmp_path, "timed.vrp", "DISTANCE: 30\nSERVICE_TIME: 1\nVEHICLES: 3\n" + TINY)
    entry = "{path = 'places.csv', capacity = 0.5, matrix = 'd.csv', fleet = 'exactly:2'}"
    loaded = load(tmp_path, f"instances = [{entry}, 'timed.vrp']\ndistances = 'exact'")
    pack(loaded, tmp_path)
    arrived = unpack(tmp_path)
    assert arrived.experiment.resolved() == loaded.experiment.resolved()
    for name, instance in loaded.instances.items():
        for field in dataclasses.fields(Instance):
            sent, got = (getattr(i, field.name) for i in (instance, arrived.instances[name]))
            assert type(sent) is type(got) and np.array_equal(sent, got), field.name


@pytest.mark.parametrize(
    ("rule", "targets"),
    [
        ("fleet = 'published'", [1274, 1275]),
        ("fleet = 'free'", [None, None]),
        ("distances = 'exact'", [None, None]),
        ("capacity = 300", [None, None]),
    ],
)
def test_a_set_may_hold_the_same_numbers_twice(shared, tmp_path, rule, targets):
    loaded = load(tmp_path, f"instances = ['M']\n{rule}")
    assert len({instance.digest for instance in loaded.instances.values()}) == 5
    twins = [loaded.instances[name] for name in ("M-n200-k16", "M-n200-k17")]
    assert [InstanceFacts.of(twin).target for twin in twins] == targets


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("runs", "rums", "unknown key 'rums'; did you mean 'runs'"),
        ("generations", "generation", "stop: unknown key 'generation'; did you mean 'generations'"),
        ("q-learning", "qlearning", "methods.RL-GA.controller: .*did you mean 'q-learning'"),
        ('"q-learning"', '"sarsa"\nsplit = "gredy"', "RL-GA.split: .*did you mean 'greedy'"),
        ('"q-learning"', '"sarsa"\nepsilon = 1.5', r"RL-GA.epsilon: .*equal to 1 \(got 1.5\)"),
        ('"q-learning"', '"sarsa"\nmutation_rate = 0.25', "mutation_rate is the agent's first"),
        ('"q-learning"', '"mine.py:Mine"', "mine.py: No such file"),
        ('"doe"', '"doe"\nmutation_rate = 0.2', "DOE-GA.mutation_rate: the pilot chooses"),
        ('"doe"', '"fixed"', "pilot: no method uses it"),
        ("runs = 2", "runs = 0", "runs: should be greater"),
        ("runs = 2", "runs = true", "runs: should be a valid integer"),
        ("runs = 2", "runs = 1_000_000_000", "the limit is 1,000,000"),
        ("runs = 2", "runs = = 2", "not valid TOML.*line 2"),
        ("generations = 20", "", "stop: give at least one"),
        ("[0.3, 0.9]", "[0.3, 1.9]", r"pilot.factors: crossover_rate: .*\(got 1.9\)"),
        ("[0.3, 0.9]", "[0.3]", "pilot.factors.crossover_rate: .*at least 2"),
        ("crossover_rate", "crosover_rate", "did you mean 'crossover_rate'"),
        ("gen-n41-k5-s4", "gen-n41-k5", "did you mean 'gen-n41-k5-s4'"),
        ("runs = 2", 'fleet = "8"', "fleet: should be free, published, at-most:K or exactly:K"),
        ("runs = 2", 'fleet = "at-most:1"', "the fleet at-most:1 is impossible"),
        ("runs = 2", 'distances = "exakt"', "did you mean 'exact'"),
        ('"gen-n41-k5-s4"', '"*.csv"', r"no instance name and no file .* matches '\*.csv'"),
        ('"gen-n41-k5-s4"', '{path = "a.csv", capcity = 5}', "instances.1: .*mean 'capacity'"),
        ('"gen-n41-k5-s4"', "7", "instances.1: path: should be a valid string"),
        ('"gen-n41-k5-s4"]\nruns = 2', '"gen-*"]\nruns = 200_000', "the limit is 1,000,000"),
        ('"gen-n41-k5-s4"', '"gen-n31-k4-s3"', "are the same instance"),
        ('"gen-n41-k5-s4"', '"gen-n31-k4-s3.vrp"', "another instance is also named"),
    ],
)
def test_bad_experiments_are_refused_by_file_and_key(tmp_path, old, new, message):
    write(tmp_path, "gen-n31-k4-s3.vrp", TINY)
    with pytest.raises(InputError, match=f"e.toml: .*{message}"):
        plan_of(tmp_path, SMALL_EXPERIMENT.replace(old, new))


def test_population_as_a_factor_needs_a_budget_in_work(tmp_path):
    text = SMALL_EXPERIMENT.replace("population_factor = 2\n", "")
    text = text.replace("crossover_rate = [0.3, 0.9]", "population_factor = [2, 4]")
    with pytest.raises(InputError, match="larger population wins"):
        plan_of(tmp_path, text)
    assert plan_of(tmp_path, text.replace("generations = 20", "offspring = 999")).total == 16


def test_a_file_saved_on_windows_is_the_same_experiment(tmp_path):
    resaved = "\ufeff" + SMALL_EXPERIMENT.replace("\n", "\r\n")
    assert ids(plan_of(tmp_path, resaved)) == ids(plan_of(tmp_path))


@pytest.mark.parametrize("name", ["paper", "paper-faithful"])
def test_the_papers_grid(shared, name):
    plan = prepare(load_experiment(name), RunOptions()).manifest.plan()
    assert plan.total - len(plan.pilot_trials) == 12 * 3 * 5
    assert not set(plan.experiment.pilot.instances) & set(plan.experiment.instances)
