"""Progress on standard error: a live display on a terminal, plain lines anywhere else."""

import sys
import time
from datetime import timedelta
from typing import Any, Self

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.text import Text

from rlga_ray.experiment.campaign import Standing

_PLAIN_SECONDS = 5.0  # between plain lines, if a trial has ended
_QUIET_SECONDS = 60.0  # between plain lines otherwise
_MOST_RUNNING_SHOWN = 8


def clock(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds)))


def describe_running(trial: dict[str, Any]) -> str:
    line = f"{trial['method']} on {trial['instance']}, run {trial['run']}"
    if trial["best"] is not None:
        line += f": generation {trial['generations']:,}, best {trial['best']:.10g}"
    return line


class ProgressDisplay:
    def __init__(self) -> None:
        self._started = time.monotonic()
        self._printed_at, self._printed_done = -_QUIET_SECONDS, -1
        self._live = None
        if sys.stderr.isatty():
            self._live = Live(console=Console(stderr=True), auto_refresh=False, transient=True)

    def __enter__(self) -> Self:
        if self._live:
            self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._live:
            self._live.stop()

    def show(self, standing: Standing) -> None:
        elapsed = time.monotonic() - self._started
        ended = standing.done + standing.failed
        line = f"{standing.done}/{standing.total} trials done"
        line += f", {standing.failed} failed" * bool(standing.failed)
        line += f", {clock(elapsed)} elapsed"
        line += f", about {clock(standing.seconds_left)} left" * (ended < standing.total)
        if self._live:
            running = standing.running[:_MOST_RUNNING_SHOWN]
            details = (Text(f"  {describe_running(trial)}", "dim") for trial in running)
            bar = ProgressBar(standing.total, ended, width=60)
            self._live.update(Group(Text(line), *details, bar), refresh=True)
            return
        pause = _PLAIN_SECONDS if ended != self._printed_done else _QUIET_SECONDS
        if elapsed - self._printed_at >= pause or ended == standing.total != self._printed_done:
            self._printed_at, self._printed_done = elapsed, ended
            print(line, file=sys.stderr, flush=True)
