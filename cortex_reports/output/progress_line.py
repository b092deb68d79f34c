"""Progress as one line of a terminal, which appears only when a command is slow and is erased afterwards."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

from cortex_reports.model.progress import Activity, reporting_to

_QUIET_SECONDS = 1.0
_SECONDS_BETWEEN_DRAWS = 0.2
_SECONDS_TO_ESTIMATE_FROM = 3.0
_USUAL_COLUMNS = 80
_ERASE_LINE = "\r\x1b[K"


@contextmanager
def showing_progress(stream: TextIO) -> Iterator[None]:
    """A thread draws the line, so that its clock runs during one long step too."""
    line = ProgressLine(stream)
    finished = threading.Event()

    def keep_drawing() -> None:
        while not finished.wait(_SECONDS_BETWEEN_DRAWS):
            line.draw()

    drawer = threading.Thread(target=keep_drawing, daemon=True)
    drawer.start()
    try:
        with reporting_to(line):
            yield
    finally:
        finished.set()
        drawer.join()
        line.erase()


class ProgressLine:
    def __init__(self, stream: TextIO, clock: Callable[[], float] = time.monotonic) -> None:
        self._stream = stream
        self._clock = clock
        self._started = clock()
        self._starts: dict[Activity, float] = {}
        """Of the activities under way, outermost first."""
        self._is_drawn = False
        self._lock = threading.RLock()

    @contextmanager
    def showing(self, activity: Activity) -> Iterator[None]:
        with self._lock:
            self._starts[activity] = self._clock()
        try:
            yield
        finally:
            with self._lock:
                del self._starts[activity]
                if not self._starts:
                    self.erase()

    @contextmanager
    def hidden(self) -> Iterator[None]:
        with self._lock:
            self.erase()
            yield

    def draw(self) -> None:
        with self._lock:
            now = self._clock()
            if not self._starts or now - self._started < _QUIET_SECONDS:
                return
            # A line that wraps could not be erased.
            self._write(_ERASE_LINE + self._text(now)[: self._columns() - 1])
            self._is_drawn = True

    def erase(self) -> None:
        if self._is_drawn:
            self._write(_ERASE_LINE)
            self._is_drawn = False

    def _text(self, now: float) -> str:
        """Such as `Reading docs: 120 of 1,000 (4 s, about 29 s left)`."""
        activity = self._innermost_lasting(now)
        times = _duration(now - self._started)
        if activity.total <= 1:
            return f"{activity.label} ({times})"
        spent = now - self._starts[activity]
        if activity.done and spent >= _SECONDS_TO_ESTIMATE_FROM:
            left = spent / activity.done * (activity.total - activity.done)
            times += f", about {_duration(left)} left"
        return f"{activity.label}: {activity.done:,} of {activity.total:,} ({times})"

    def _innermost_lasting(self, now: float) -> Activity:
        """A brief one would only make the line flicker."""
        for activity, start in reversed(self._starts.items()):
            if now - start >= _SECONDS_BETWEEN_DRAWS:
                return activity
        return next(iter(self._starts))

    def _columns(self) -> int:
        try:
            return os.get_terminal_size(self._stream.fileno()).columns or _USUAL_COLUMNS
        except OSError:
            return _USUAL_COLUMNS

    def _write(self, text: str) -> None:
        # The work goes on if its terminal is closed.
        with suppress(OSError):
            self._stream.write(text)
            self._stream.flush()


def _duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"
