"""Ctrl-C and SIGTERM as a request to save and stop."""

import signal
import threading
from typing import Any, Self


class Interrupt(threading.Event):
    """Set by the first signal. A second Ctrl-C stops the process without waiting."""

    signal_number = 0

    def __enter__(self) -> Self:
        self._previous: dict[int, Any] = {}
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM):
                self._previous[number] = signal.signal(number, self._handle)
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._previous.items():
            signal.signal(number, handler)

    def _handle(self, number: int, _frame: object) -> None:
        if number == self.signal_number == signal.SIGINT:
            raise KeyboardInterrupt
        self.signal_number = number
        self.set()

    def pass_on_termination(self) -> None:
        """Within another program, SIGTERM must still do what that program expects of it."""
        if self.signal_number == signal.SIGTERM:
            signal.raise_signal(signal.SIGTERM)
