import json
import shutil

import pytest

from rlga_ray.errors import InputError
from rlga_ray.experiment.identity import InstanceFacts, Score
from rlga_ray.experiment.loading import load_experiment
from rlga_ray.experiment.manifest import Manifest
from rlga_ray.experiment.training import Training
from tests.support.commands import rlga
from tests.support.files import SMALL_EXPERIMENT, write
from tests.support.in_process import InProcess

TRAINING = """
instances = ["gen-n31-k4-s3"]
runs = 2
stop.generations = 12
training = {rounds = 2, pairs = 3}
methods.L = {controller = "learned", population_factor = 1}
"""


def test_the_policy_moves_towards_lower_costs(tmp_path):
    loaded = load_experiment(write(tmp_path, "t.toml", TRAINING.replace("pairs = 3", "pairs = 20")))
    facts = {name: InstanceFacts.of(instance) for name, instance in loaded.instances.items()}
    training = Training(loaded.experiment)
    for number in range(1, 25):
        plan = Manifest(training.experiment(number), facts).plan()
        scores = {
            planned.key: Score(abs(planned.trial.settings.policy_weights["mutation"][1] - 1), 0)
            for planned in plan.known_trials({})
        }
        training.learn(number, plan, scores)
    assert training.weights["mutation"][1] == pytest.approx(1, abs=0.3)


def test_training_resumes_and_its_file_serves_a_method(tmp_path):
    arguments = "train", write(tmp_path, "t.toml", TRAINING), "--out", tmp_path / "mine.json"
    rlga(*arguments, "--workers", 1)
    first = (tmp_path / "mine.json").read_text()
    assert json.loads(first)["weights"]["crossover"]["budget"] != 0
    (tmp_path / "mine.json").unlink()
    assert rlga(*arguments).stderr.count("reusing 12 of 12") == 2
    assert (tmp_path / "mine.json").read_text() == first

    def ids(policy):
        text = TRAINING.replace('"learned"', f'"learned", keeps_learning = true{policy}')
        done = InProcess(write(tmp_path, "e.toml", text), tmp_path / "out").finish()
        return done.results.trials["trial_id"].to_pylist()

    shutil.copy(tmp_path / "mine.json", tmp_path / "copy.json")
    assert ids(', policy = "mine.json"') == ids(', policy = "copy.json"') != ids("")


def test_what_cannot_be_trained_or_written_is_refused_first(tmp_path):
    with pytest.raises(InputError, match="exactly one method"):
        Training(load_experiment(write(tmp_path, "e.toml", SMALL_EXPERIMENT)).experiment)
    experiment = write(tmp_path, "t.toml", TRAINING)
    assert "is not a policy file" in rlga("train", experiment, "--out", experiment, status=2).stderr
    assert experiment.read_text() == TRAINING
