import shutil

import pytest

from rlga_ray import bundled
from rlga_ray.cluster.launch import prepare
from rlga_ray.cluster.options import RunOptions
from rlga_ray.errors import InputError
from rlga_ray.experiment.identity import InstanceFacts, Score
from rlga_ray.experiment.loading import load_experiment
from rlga_ray.problem.instance import BestKnown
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


def test_a_best_known_under_another_fleet_rule_is_no_target():
    for is_fixed, target in [(True, None), (False, 603)]:
        assert (
            InstanceFacts("p", "", 21, "rounded", BestKnown("p", 603, 8, is_fixed)).target == target
        )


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
