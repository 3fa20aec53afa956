"""Side work that reports as it goes."""

from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from marginviz.gui.jobs.failures import explain_failure
from marginviz.gui.jobs.worker import Worker
from marginviz.learn.cancel import checkpoint

_Item = TypeVar("_Item")
_POLL_MS = 80


class Stream(QObject, Generic[_Item]):
    """Runs a generator in the background, and keeps the `latest` thing that it yielded.

    Afterwards `complete` says whether it ran to its end, and `trouble` why not, if it failed.
    """

    changed = Signal()

    def __init__(self, name: str, parent: QObject) -> None:
        super().__init__(parent)
        self._slot: list[_Item | None] = [None]
        self.running = self.complete = False
        self.trouble = ""
        self._worker = Worker(self._drain, name, self)
        self._worker.finished.connect(lambda request, _: self._end(request, None))
        self._worker.failed.connect(self._end)
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self.changed)

    @property
    def latest(self) -> _Item | None:
        return self._slot[0]

    def start(self, items: Callable[[], Iterator[_Item]]) -> None:
        # Each run writes to a slot of its own, so a cancelled one cannot spoil the next.
        self._slot, self.running, self.complete, self.trouble = [None], True, False, ""
        self._worker.submit(_Run(items, self._slot), interrupt=True)
        self._poll.start()
        self.changed.emit()

    def cancel(self, *, forget: bool = False) -> None:
        self._worker.cancel()
        self._poll.stop()
        self._slot, self.running = [None if forget else self.latest], False
        if forget:
            self.complete, self.trouble = False, ""
        self.changed.emit()

    def _drain(self, run: "_Run[_Item]") -> None:
        for item in run.items():
            run.slot[0] = item
            checkpoint()

    def _end(self, run: "_Run[_Item]", error: Exception | None) -> None:
        if run.slot is self._slot:
            self._poll.stop()
            self.running, self.complete = False, error is None
            self.trouble = "" if error is None else explain_failure(error)
            self.changed.emit()


class _Run(Generic[_Item]):
    def __init__(self, items: Callable[[], Iterator[_Item]], slot: list[_Item | None]) -> None:
        self.items, self.slot = items, slot
