"""Campaigns without Ray, for tests of everything but the cluster layer."""

from rlga_ray.cluster.launch import prepare
from rlga_ray.cluster.options import RunOptions
from rlga_ray.experiment.campaign import Campaign
from rlga_ray.experiment.folder import Folder
from rlga_ray.experiment.loading import load_experiment
from rlga_ray.experiment.results import Results
from rlga_ray.report.build import write_tables
from rlga_ray.search.backend import Backend
from rlga_ray.search.fixed_point import FixedPoint
from rlga_ray.search.runner import advance

ANY = frozenset({"auto", "cpu"})


class InProcess:
    def __init__(self, experiment, out, checkpoint_seconds=60):
        self.notices, self.ran = [], []
        self.launch = prepare(load_experiment(experiment), RunOptions())
        self.folder = Folder(out)
        self.campaign = Campaign(
            self.launch.manifest, self.folder, checkpoint_seconds, self.notices.append
        )

    def reply(self, task, seconds=1e9):
        instance = self.launch.loaded.instances[task.planned.instance.name]
        problem = FixedPoint(instance, Backend())
        return advance(problem, task.planned.trial, task.state, seconds)

    def finish(self, reply=None):
        while self.campaign.has_work:
            for task in self.campaign.take(ANY, workers=1):
                self.ran.append(task.planned)
                self.campaign.settle(task, (reply or self.reply)(task))
            self.campaign.flush()
        self.results = Results(self.folder, self.notices.append)
        self.table = write_tables(self.results)
        return self
