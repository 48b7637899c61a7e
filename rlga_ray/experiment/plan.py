"""All the trials of an experiment."""

from collections.abc import Mapping

from rlga_ray.experiment.identity import InstanceFacts, Key, Phase, PlannedTrial, Score, Series
from rlga_ray.experiment.pilot import PILOT_METHOD, Pilot
from rlga_ray.experiment.spec import Experiment, Method, PilotSpec
from rlga_ray.search.devices import DeviceChoice
from rlga_ray.search.settings import Settings
from rlga_ray.search.stop import Stop


class Plan:
    def __init__(
        self, experiment: Experiment, facts: dict[str, InstanceFacts], algorithms: dict[str, int]
    ) -> None:
        self.experiment, self.facts, self._algorithms = experiment, facts, algorithms
        self.pilots = {
            name: self._pilot(name, method, experiment.pilot)
            for name, method in experiment.doe_methods.items()
            if experiment.pilot
        }
        cells = (cell for pilot in self.pilots.values() for cell in pilot.trials)
        self.pilot_trials = list({trial.key: trial for cell in cells for trial in cell}.values())

    @property
    def total(self) -> int:
        experiment = self.experiment
        main = len(experiment.instances) * len(experiment.methods) * experiment.runs
        return len(self.pilot_trials) + main

    def main_trials(self, name: str, cell: int = 0) -> list[PlannedTrial]:
        """A method's trials; for a `doe` method, those that follow if `cell` wins its pilot."""
        experiment, method = self.experiment, self.experiment.methods[name]
        levels = self.pilots[name].cells[cell] if name in self.pilots else {}
        settings = method.settings(**levels)
        series = self._series(name, "main", method.device, settings, experiment.stop)
        return series.trials([self.facts[name] for name in experiment.instances], experiment.runs)

    def decided_trials(self, name: str, scores: Mapping[Key, Score]) -> list[PlannedTrial]:
        """A method's trials, or none while its pilot is unfinished."""
        if name not in self.pilots:
            return self.main_trials(name)
        pilot = self.pilots[name]
        return self.main_trials(name, pilot.winner(scores)) if pilot.is_finished(scores) else []

    def known_trials(self, scores: Mapping[Key, Score]) -> list[PlannedTrial]:
        main = (self.decided_trials(name, scores) for name in self.experiment.methods)
        return self.pilot_trials + [planned for trials in main for planned in trials]

    def _series(
        self, name: str, phase: Phase, device: DeviceChoice, settings: Settings, stop: Stop
    ) -> Series:
        version = self._algorithms[settings.engine]
        return Series(name, phase, device, settings, stop, self.experiment.seed, version)

    def _pilot(self, name: str, method: Method, spec: PilotSpec) -> Pilot:
        experiment = self.experiment
        devices = {other.device for other in experiment.doe_methods.values()}
        device = devices.pop() if len(devices) == 1 else "auto"
        instances = [self.facts[name] for name in spec.instances]
        cells, trials = list(spec.cells()), []
        for levels in cells:
            settings = method.settings(**{"controller": "fixed"} | levels)
            series = self._series(PILOT_METHOD, "pilot", device, settings, experiment.pilot_stop)
            trials.append(series.trials(instances, spec.replicates))
        return Pilot(name, cells, trials)
