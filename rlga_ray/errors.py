"""Errors and notices, each shown to the user as one message without a traceback."""

import difflib
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

Notify = Callable[[str], None]


class InputError(ValueError):
    """The request cannot be honoured as written."""


class RunError(RuntimeError):
    """A valid request could not be completed."""


class NoSolutionError(RunError):
    """A search ended without a solution that keeps to every limit."""

    @classmethod
    def of(cls, instance_name: str) -> "NoSolutionError":
        return cls(f"no feasible solution of {instance_name} was found")


def suggestion(word: str, choices: Iterable[str]) -> str:
    """The end of a message that proposes the nearest choice, or nothing if none is near."""
    by_lower_case = {choice.lower(): choice for choice in choices}
    nearest = difflib.get_close_matches(word.lower(), by_lower_case, n=1)
    return f"; did you mean {by_lower_case[nearest[0]]!r}?" if nearest else ""


def read_input(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def notify(message: str) -> None:
    print(f"rlga: {message}", file=sys.stderr, flush=True)
