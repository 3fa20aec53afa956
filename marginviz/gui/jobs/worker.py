"""A background thread on which only the newest request waits."""

import atexit
import threading
import time
from collections.abc import Callable
from typing import Any
from weakref import WeakSet

from PySide6.QtCore import QObject, Qt, Signal

from marginviz.learn.cancel import Cancelled, cancelled_by

#: In seconds: how long work goes on before it gives way to the window, and waits for it at most.
_TURN, _LONGEST_WAIT = 0.004, 0.05
#: In seconds. Work reaches a checkpoint well within this, unless it is stalled on input.
_LONGEST_EXIT = 3.0
_stopped_threads: WeakSet[threading.Thread] = WeakSet()


class Worker(QObject):
    """Runs `work(request)` in the background. Both signals arrive on the GUI thread."""

    finished = Signal(object, object)  # the request and its outcome
    failed = Signal(object, object)  # the request and the exception
    _reported = Signal(object)
    _knocked = Signal()

    def __init__(self, work: Callable[[Any], object], name: str, parent: QObject) -> None:
        super().__init__(parent)
        self._work, self._name = work, name
        self._lock = threading.Condition()
        self._waiting: list[object] = []
        self._cancel = threading.Event()
        self._stopped = False
        self._thread: threading.Thread | None = None
        self._reported.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._turn_ends, self._answered = 0.0, False
        self._knocked.connect(self._answer, Qt.ConnectionType.QueuedConnection)

    def submit(self, request: object, *, interrupt: bool = False) -> None:
        """Replace any request that is waiting. With `interrupt`, cancel the one under way too."""
        if self._stopped:
            return
        with self._lock:
            self._waiting = [request]
            if interrupt:
                self._cancel.set()
            self._lock.notify()
        if self._thread is None:
            self._thread = threading.Thread(target=self._serve, name=self._name, daemon=True)
            self._thread.start()

    def cancel(self) -> None:
        with self._lock:
            self._waiting = []
            self._cancel.set()
            self._lock.notify()

    def stop(self) -> None:
        """Cancel everything, without waiting. Nothing is delivered, and this may be deleted."""
        with self._lock:
            self._stopped = True
            self._cancel.set()
            self._lock.notify()
        if self._thread:
            _stopped_threads.add(self._thread)

    def join(self) -> None:
        """After `stop`, wait for the thread. Only for taking over the files that it writes."""
        if self._thread:
            self._thread.join()

    def _serve(self) -> None:
        while True:
            with self._lock:
                self._lock.wait_for(lambda: self._waiting or self._stopped)
                if self._stopped:
                    return
                request = self._waiting.pop()
                self._cancel.clear()
            self._turn_ends = time.monotonic() + _TURN
            try:
                with cancelled_by(self._cancel, self._give_way):
                    self._report(_Report(request, self._work(request), None))
            except Cancelled:
                pass
            except Exception as error:
                self._report(_Report(request, None, error))

    def _report(self, report: "_Report") -> None:
        # The lock keeps `stop`, and so Qt's deletion of this object, from coming in between.
        with self._lock:
            if not self._stopped:
                self._reported.emit(report)

    def _give_way(self) -> None:
        """After each turn, wait until the window has dealt with its events.

        A loop of small NumPy calls drops and retakes the interpreter's lock so quickly that Python
        never forces it to hand over. The window would stand still until the work had ended.
        """
        if time.monotonic() < self._turn_ends:
            return
        with self._lock:
            if self._stopped:
                return
            self._answered = False
            self._knocked.emit()
            self._lock.wait_for(lambda: self._answered or self._cancel.is_set(), _LONGEST_WAIT)
        self._turn_ends = time.monotonic() + _TURN

    def _answer(self) -> None:
        with self._lock:
            self._answered = True
            self._lock.notify()

    def _deliver(self, report: "_Report") -> None:
        if self._stopped:
            return
        if report.error is None:
            self.finished.emit(report.request, report.outcome)
        else:
            self.failed.emit(report.request, report.error)


@atexit.register
def wait_for_stopped_workers() -> None:
    """For when the window has gone: Python can crash if it exits under a running computation."""
    deadline = time.monotonic() + _LONGEST_EXIT
    for thread in list(_stopped_threads):
        thread.join(deadline - time.monotonic())
    _stopped_threads.clear()


class _Report:
    """Not a tuple, which Qt would copy on its way between threads."""

    def __init__(self, request: object, outcome: object, error: Exception | None) -> None:
        self.request, self.outcome, self.error = request, outcome, error
