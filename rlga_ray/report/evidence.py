"""What several sections of a report draw on, worked out once."""

from collections import defaultdict

from rlga_ray.experiment.results import Results
from rlga_ray.report.comparison import compare, paired_gaps, to_blocks
from rlga_ray.report.file_names import file_stems
from rlga_ray.report.runs import MOST_RUNS, Run, read_runs
from rlga_ray.report.summary import summarise


class Evidence:
    def __init__(self, results: Results) -> None:
        self.results, self.experiment = results, results.plan.experiment
        self.methods = list(self.experiment.methods)
        self.summary = summarise(results)
        self.gaps = paired_gaps(results)
        self.comparison = compare(to_blocks(self.gaps))
        self.instance_stems = file_stems(self.experiment.instances)
        self.method_stems = file_stems(self.methods)
        self.runs = read_runs(results)
        self.runs_by_method: dict[str, list[Run]] = defaultdict(list)
        self.runs_by_instance: dict[str, list[Run]] = defaultdict(list)
        for run in self.runs:
            self.runs_by_method[run.method].append(run)
            self.runs_by_instance[run.instance].append(run)

    @property
    def sampling_note(self) -> str:
        """To append to whatever rests on traces."""
        note = f" Traces come from the first {MOST_RUNS} runs of each instance and method."
        return note * (self.experiment.runs > MOST_RUNS)
