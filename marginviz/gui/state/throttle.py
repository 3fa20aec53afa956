"""News of the scene and its fit for all but the plane, at a rate that leaves a drag its frames."""

import time

from PySide6.QtCore import QObject, Qt, QTimer, Signal, SignalInstance

from marginviz.gui.state.document import Document
from marginviz.gui.state.live_fit import LiveFit

#: Between two pieces of news during a gesture, at least and at most.
_SHORTEST_MS, _LONGEST_MS = 80, 130


class Throttle(QObject):
    """A single edit is passed on at once, as are the first and the last of a gesture."""

    scene_changed = Signal()
    fit_changed = Signal()

    def __init__(self, document: Document, live: LiveFit) -> None:
        super().__init__(document)
        self._document = document
        #: By signal, the gesture of its last news.
        self._gestures: dict[SignalInstance, object] = {}
        self._held: set[SignalInstance] = set()
        self._flushed = 0.0
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.flush)
        document.changed.connect(lambda: self._relay(self.scene_changed))
        live.changed.connect(lambda: self._relay(self.fit_changed))
        document.released.connect(self.flush)

    @property
    def settled(self) -> bool:
        return not self._held

    def flush(self) -> None:
        self._timer.stop()
        held, self._held, self._flushed = self._held, set(), time.monotonic()
        for signal in (self.scene_changed, self.fit_changed):
            if signal in held:
                signal.emit()

    def _relay(self, signal: SignalInstance) -> None:
        gesture = self._document.gesture
        goes_on = gesture is not None and gesture is self._gestures.get(signal)
        self._gestures[signal] = gesture
        self._held.add(signal)
        if not goes_on:
            self.flush()
        elif signal is self.fit_changed and time.monotonic() > self._flushed + _SHORTEST_MS / 1000:
            # The plane is about to paint this fit. Just after that, there is the most time.
            self._timer.start(2)
        elif not self._timer.isActive():
            self._timer.start(_LONGEST_MS)
