"""Playing a descent: turning the passing of time into requests for later steps."""

import time
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal

from marginviz.gui.state.live_fit import LiveFit
from marginviz.scene.fitter import THE_END

#: Steps per second, given the current step.
SPEEDS: dict[str, Callable[[int], float]] = {
    # The first steps are the ones to watch, and the last ones number in thousands.
    "Speeding up": lambda step: 4 + 0.9 * step,
    "1 step/s": lambda _: 1,
    "5 steps/s": lambda _: 5,
    "30 steps/s": lambda _: 30,
    "300 steps/s": lambda _: 300,
    "3,000 steps/s": lambda _: 3000,
    "Flat out": lambda _: THE_END,
}
_FRAME_MS = 16


class Player(QObject):
    """A run that has ended by itself stays `playing`, so that it follows the next edit."""

    changed = Signal()

    def __init__(self, live: LiveFit) -> None:
        super().__init__(live)
        self._live = live
        self.playing = True
        self.speed = next(iter(SPEEDS))
        self._owed, self._last_tick = 0.0, 0.0
        self._timer = QTimer(self, interval=_FRAME_MS)
        self._timer.timeout.connect(self._tick)
        live.changed.connect(self._run_or_rest)
        live.restarted.connect(self._forget_time)

    @property
    def moving(self) -> bool:
        return self._timer.isActive()

    def play(self) -> None:
        run = self._live.state.run
        if run and run.at_end:
            self._live.restart()
        self.resume()

    def resume(self) -> None:
        self._set_playing(True)

    def pause(self) -> None:
        self._set_playing(False)

    def go_to(self, step: int) -> None:
        self.pause()
        self._live.seek(max(0, step))

    def step_by(self, steps: int) -> None:
        self.go_to(self._live.step + steps)

    def restart(self) -> None:
        self.pause()
        self._live.restart()

    def set_speed(self, speed: str) -> None:
        self.speed = speed
        self._forget_time()
        self.changed.emit()

    def _set_playing(self, playing: bool) -> None:
        self.playing = playing
        self._run_or_rest()

    def _run_or_rest(self) -> None:
        run = self._live.state.run
        wanted = self.playing and run is not None and not run.at_end
        if wanted == self.moving:
            return
        if wanted:
            self._forget_time()
            self._timer.start()
        else:
            self._timer.stop()
        self.changed.emit()

    def _forget_time(self) -> None:
        self._owed, self._last_tick = 0.0, time.monotonic()

    def _tick(self) -> None:
        if not self._live.settled:
            return
        now, step = time.monotonic(), self._live.step
        # A stall is not made up for by a leap.
        self._owed += min(now - self._last_tick, 0.1) * SPEEDS[self.speed](step)
        self._last_tick = now
        steps, self._owed = divmod(self._owed, 1)
        if steps:
            self._live.seek(step + int(steps))
