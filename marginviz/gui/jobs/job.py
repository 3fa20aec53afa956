"""Work on a background thread, where the newest request wins."""

import atexit
import logging
import math
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar, TypeVarTuple
from weakref import WeakSet

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from marginviz.learn.cancel import Cancelled, cancelled_by, checkpoint
from marginviz.learn.errors import InputError

_Result = TypeVar("_Result")
_Arguments = TypeVarTuple("_Arguments")
#: In seconds: how long work goes on before it gives way to the window, and waits for it at most.
_TURN, _LONGEST_WAIT = 0.004, 0.05
#: In seconds. Work reaches a checkpoint well within this, unless it is stalled on input.
_LONGEST_EXIT = 3.0
_PROGRESS_MS = 80
_stopped_threads: WeakSet[threading.Thread] = WeakSet()


@dataclass(eq=False)
class _Run:
    work: Callable[..., object]
    arguments: tuple[Any, ...]
    cancelled: threading.Event = field(default_factory=threading.Event)
    began: float = math.inf
    ended: bool = False
    result: Any = None
    error: Exception | None = None


class Job(QObject, Generic[_Result]):
    """`latest` is what the work returned or, if it is a generator, last yielded.

    Nothing arrives from work that was cancelled. Use it only on the GUI thread.
    """

    #: Work has returned or failed. If the job is still `running`, a newer request is on its way.
    finished = Signal()
    #: Work has started, made progress, finished or been cancelled.
    changed = Signal()
    _reported = Signal(object)
    _pinged = Signal()

    def __init__(self, name: str, parent: QObject) -> None:
        super().__init__(parent)
        #: Those of the newest request, or None if there is none.
        self.arguments: tuple[Any, ...] | None = None
        self.latest: _Result | None = None
        #: What the newest request raised.
        self.error: Exception | None = None
        #: Whether the newest request ran to its end.
        self.complete = False
        self._runs: list[_Run] = []  # Those whose results are still wanted, the newest last.
        self._waiting: _Run | None = None
        self._lock = threading.Condition()
        self._thread = threading.Thread(target=self._serve, name=name, daemon=True)
        self._turn_ends, self._ping_answered, self._stopped = 0.0, False, False
        self._reported.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._pinged.connect(self._answer_ping, Qt.ConnectionType.QueuedConnection)
        self._progress = QTimer(self, singleShot=True, interval=_PROGRESS_MS)
        self._progress.timeout.connect(self.changed)

    @property
    def running(self) -> bool:
        return bool(self._runs)

    @property
    def cause(self) -> str:
        """The error in a few words, or "" if there is none."""
        return cause_of(self.error) if self.error else ""

    @property
    def error_message(self) -> str:
        """The error as a sentence, or "" if there is none."""
        if self.error is None or isinstance(self.error, InputError):
            return self.cause
        return f"That failed unexpectedly ({self.cause}). Try other settings."

    def start(
        self,
        work: Callable[[*_Arguments], _Result | Iterator[_Result]],
        *arguments: *_Arguments,
        patience: float = 0,
    ) -> None:
        """Run `work(*arguments)` in place of every earlier request.

        With `patience`, `latest` is kept, and work that began less than this many seconds ago may
        finish and be delivered first. That way, results keep up with a drag.
        """
        if self._stopped:
            return
        with self._lock:
            run, now = _Run(work, arguments), time.monotonic()
            self._drop([r for r in self._runs if not 0 <= now - r.began < patience])
            self._runs.append(run)
            self._waiting = run
        if self._thread.ident is None:
            self._thread.start()
        self.arguments, self.error, self.complete = arguments, None, False
        if not patience:
            self.latest = None
        self.changed.emit()

    def request(
        self,
        work: Callable[[*_Arguments], _Result | Iterator[_Result]],
        *arguments: *_Arguments,
        patience: float = 0,
    ) -> None:
        """Start, unless the newest request had equal arguments, however that one ended."""
        if arguments != self.arguments:
            self.start(work, *arguments, patience=patience)

    def cancel(self) -> None:
        """End the work, and keep what it has delivered."""
        self._drop(self._runs)
        self.changed.emit()

    def clear(self) -> None:
        """End the work, and forget the request and its result."""
        if self.arguments is not None:
            self.arguments, self.latest, self.error, self.complete = None, None, None, False
            self.cancel()

    def stop(self) -> None:
        """Cancel for good, without waiting or signalling. The job may then be deleted."""
        with self._lock:
            self._stopped = True
            self._drop(self._runs)
        if self._thread.ident is not None:
            _stopped_threads.add(self._thread)

    def join(self) -> None:
        """After `stop`, wait for the thread. Only for taking over the files that it writes."""
        if self._thread.ident is not None:
            self._thread.join()

    def _drop(self, runs: list[_Run]) -> None:
        with self._lock:
            for run in runs:
                run.cancelled.set()
            self._runs = [run for run in self._runs if run not in runs]
            self._waiting = None
            self._lock.notify()

    def _deliver(self, run: _Run) -> None:
        if run not in self._runs:
            return
        if not run.ended:
            self.latest = run.result
            if not self._progress.isActive():
                self._progress.start()
            return
        self._runs.remove(run)
        if run.error:
            log_failure(self._thread.name, run.error)
            if self.running:
                return
        self.latest, self.error = run.result, run.error
        self.complete = not (self.running or self.error)
        self.finished.emit()
        self.changed.emit()

    def _answer_ping(self) -> None:
        with self._lock:
            self._ping_answered = True
            self._lock.notify()

    # The rest runs on the background thread. It emits only while it holds the lock, which keeps
    # `stop`, and so Qt's deletion of this object, from coming in between.

    def _serve(self) -> None:
        while True:
            with self._lock:
                self._lock.wait_for(lambda: self._waiting or self._stopped)
                run, self._waiting = self._waiting, None
                if run is None:
                    return
                run.began = time.monotonic()
            self._execute(run)

    def _execute(self, run: _Run) -> None:
        self._turn_ends = run.began + _TURN
        try:
            with cancelled_by(run.cancelled, lambda: self._give_way(run)):
                outcome = run.work(*run.arguments)
                if isinstance(outcome, Iterator):
                    for item in outcome:
                        run.result = item
                        self._report(run)
                        checkpoint()
                else:
                    run.result = outcome
        except Cancelled:
            return
        except Exception as error:
            run.error = error
        run.ended = True
        self._report(run)

    def _report(self, run: _Run) -> None:
        with self._lock:
            if not self._stopped:
                self._reported.emit(run)

    def _give_way(self, run: _Run) -> None:
        """After each turn, wait until the window has dealt with its events.

        A loop of small NumPy calls drops and retakes the interpreter's lock so quickly that Python
        never forces it to hand over. The window would stand still until the work had ended.
        """
        if time.monotonic() < self._turn_ends:
            return
        with self._lock:
            if self._stopped:
                return
            self._ping_answered = False
            self._pinged.emit()
            self._lock.wait_for(
                lambda: self._ping_answered or run.cancelled.is_set(), _LONGEST_WAIT
            )
        self._turn_ends = time.monotonic() + _TURN


def cause_of(error: Exception) -> str:
    return str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"


def log_failure(name: str, error: Exception) -> None:
    if not isinstance(error, InputError):
        logging.getLogger(__name__).error("The %s failed", name, exc_info=error)


@atexit.register
def wait_for_stopped_jobs() -> None:
    """For when the window has gone: Python can crash if it exits under a running computation."""
    deadline = time.monotonic() + _LONGEST_EXIT
    for thread in list(_stopped_threads):
        thread.join(deadline - time.monotonic())
    _stopped_threads.clear()
