"""The QApplication, and a window's life within it."""

import ctypes
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QThread, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication
from threadpoolctl import threadpool_limits

from marginviz.data.bundled import bundled
from marginviz.gui.app import other_process
from marginviz.gui.app.window import MainWindow
from marginviz.gui.jobs.job import wait_for_stopped_jobs
from marginviz.io.atomic import is_same_file
from marginviz.io.scene_file import SceneFile
from marginviz.lessons.lesson import Lesson
from marginviz.scene.scene import Scene

#: A busy worker hands over this often, in seconds. Python's default of 5 ms shows as stutter.
_SWITCH_INTERVAL = 0.001
#: Few enough that a collection fits between two frames.
_OBJECTS_BETWEEN_COLLECTIONS = 20_000
_BLAS_THREADS = "OPENBLAS_NUM_THREADS"
#: Windows opened inside another program's event loop, kept from the garbage collector.
_guests: list[MainWindow] = []


class _Application(QApplication):
    """macOS gives a double-clicked file as an event, and not as an argument."""

    file_opened = Signal(Path)

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QFileOpenEvent):
            return super().event(event)
        # It announces the arguments too, among which is the script that Python runs.
        path = Path(event.file())
        if event.file() and not any(is_same_file(path, Path(each)) for each in sys.orig_argv):
            self.file_opened.emit(path)
        return True


def application(*, needs_display: bool = True) -> QApplication:
    """The running application, or a new one in marginviz's style."""
    existing = QApplication.instance()
    if isinstance(existing, QApplication):
        return existing
    # Elsewhere there is always a display, and the offscreen platform finds no fonts.
    offscreen = not needs_display and sys.platform == "linux"
    app = _Application(["marginviz", *(["-platform", "offscreen"] if offscreen else [])])
    app.setApplicationName("marginviz")
    app.setDesktopFileName("marginviz")  # By which Wayland finds the icon.
    if sys.platform == "win32" and not hasattr(sys, "frozen"):
        # Or the taskbar would show Python's icon.
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID("marginviz")
    app.setWindowIcon(QIcon(str(bundled("assets/icon.svg"))))
    app.setStyle("Fusion")
    return app


def follow_caller() -> None:
    """In a process of our own: reply once the event loop runs, and leave it if the caller ends."""
    app, caller = application(), other_process.watch_caller()
    QTimer.singleShot(0, app, lambda: other_process.reply(None))
    timer = QTimer(app, interval=200)
    timer.timeout.connect(lambda: caller.is_alive() or app.exit())
    timer.start()


def run_window(scene: Scene, file: SceneFile | None, lesson: Lesson | None, present: bool) -> None:
    app = application()
    window = MainWindow(scene, file)
    app.aboutToQuit.connect(window.stop)
    window.show()
    if lesson:
        window.lesson_controller.begin(lesson)
    window.appearance.set_presenting(present)
    QTimer.singleShot(0, window, window.offer_recovery)
    if QThread.currentThread().loopLevel():
        _guests[:] = [*(guest for guest in _guests if guest.isVisible()), window]
        return
    if isinstance(app, _Application):
        app.file_opened.connect(window.menus.file.open_when_free)
    loop = QEventLoop()
    window.closed.connect(loop.quit)
    with window_first():
        try:
            loop.exec()
        finally:
            window.stop()
            wait_for_stopped_jobs()


@contextmanager
def window_first() -> Iterator[None]:
    """Keep background work and the garbage collector from holding up the thread that paints."""
    interval, thresholds = sys.getswitchinterval(), gc.get_threshold()
    sys.setswitchinterval(_SWITCH_INTERVAL)
    gc.freeze()  # Or each full collection would search all the modules.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        with _one_blas_thread():
            yield
    finally:
        gc.set_threshold(*thresholds)
        gc.unfreeze()
        sys.setswitchinterval(interval)


@contextmanager
def _one_blas_thread() -> Iterator[None]:
    """SciPy has an OpenBLAS of its own, which reads the variable when a fit first needs it."""
    variable = os.environ.get(_BLAS_THREADS)
    os.environ[_BLAS_THREADS] = "1"
    threads = threadpool_limits(1).get_original_num_threads()
    try:
        yield
    finally:
        del os.environ[_BLAS_THREADS]
        os.environ.update({} if variable is None else {_BLAS_THREADS: variable})
        threadpool_limits(threads)
