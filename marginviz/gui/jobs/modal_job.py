"""Work that the user waits for: in the background, with progress and a way to cancel."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar, cast

from PySide6.QtCore import QEventLoop, QObject, Qt, QTimer
from PySide6.QtWidgets import QProgressDialog, QWidget

from marginviz.gui.jobs.job import Job, cause_of, log_failure
from marginviz.gui.widgets.dialogs import show_warning
from marginviz.gui.widgets.labels import label
from marginviz.learn.cancel import Cancelled
from marginviz.learn.errors import InputError

_Outcome = TypeVar("_Outcome")
_TICK_MS, _TICKS_UNSEEN = 50, 6


class ModalJob(QObject):
    def __init__(self, window: QWidget, text: str) -> None:
        super().__init__(window)
        self._share: float | None = None
        self._ticks, self._cancelled = 0, False
        self._loop = QEventLoop(self)
        self.job: Job[object] = Job("modal job", self)
        self.job.finished.connect(self._loop.quit)
        self.dialog = QProgressDialog("", "Cancel", 0, 0, window, autoClose=False, autoReset=False)
        self.dialog.reset()  # Or it would show itself after a delay of its own.
        self.dialog.setLabel(label(text))
        self.dialog.setWindowTitle("Please wait")
        self.dialog.setWindowModality(Qt.WindowModality.WindowModal)
        self.dialog.canceled.connect(self._cancel)
        self._timer = QTimer(self, interval=_TICK_MS)
        self._timer.timeout.connect(self._loop.quit)
        self._timer.start()

    def report(self, share: float) -> None:
        """Any thread may say how far the work has come, from 0 to 1."""
        self._share = share

    def run(self, work: Callable[[], _Outcome]) -> _Outcome:
        """Return what `work` does, or raise what it does. The window goes on painting."""
        self.job.start(work)
        self.wait_until(lambda: not self.job.running)
        if self.job.error:
            raise self.job.error
        return cast(_Outcome, self.job.latest)

    def wait_until(self, condition: Callable[[], bool]) -> None:
        """For work that runs on a thread of its own."""
        while not (condition() or self._cancelled):
            # Until the dialog shields the window, input must wait.
            flag = QEventLoop.ProcessEventsFlag
            self._loop.exec(
                flag.AllEvents if self.dialog.isVisible() else flag.ExcludeUserInputEvents
            )
            self._tick()
        if self._cancelled:
            raise Cancelled

    def close(self) -> None:
        self._timer.stop()
        self.job.stop()
        self.dialog.hide()
        self.dialog.deleteLater()
        self.deleteLater()

    def _tick(self) -> None:
        self._ticks += 1
        if self._ticks < _TICKS_UNSEEN or self._cancelled:
            return
        if self._share is not None:
            self.dialog.setMaximum(100)
            self.dialog.setValue(int(100 * self._share))
        self.dialog.show()

    def _cancel(self) -> None:
        self._cancelled = True
        self._loop.quit()


@contextmanager
def modal_job(window: QWidget, text: str) -> Iterator[ModalJob]:
    """The block ends quietly if the user cancels, and with a message if it fails."""
    running = ModalJob(window, text)
    try:
        try:
            yield running
        finally:
            running.close()
    except Cancelled:
        pass
    except InputError as error:
        show_warning(window, str(error))
    except MemoryError:
        show_warning(
            window, "There is not enough memory for that. Close other programs, or use less data."
        )
    except Exception as error:
        if error is not running.job.error:
            log_failure("modal job", error)
        show_warning(window, f"That failed unexpectedly ({cause_of(error)}). Your work is safe.")
