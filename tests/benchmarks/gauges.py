"""Watching a window that runs outside pytest: its faults, its stalls and its memory."""

import ctypes
import gc
import logging
import os
import sys
import threading
import time
import traceback
import warnings
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from types import FunctionType, ModuleType
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEventLoop, QObject, Qt, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from marginviz.gui.plane.layers import _traced

#: The offscreen platform warns of window features that it lacks.
_HARMLESS = "This plugin does not support"


class Waiter:
    """The part of pytest-qt's `qtbot` that a `User` needs."""

    def wait(self, ms):
        loop = QEventLoop()
        QTimer.singleShot(ms, loop.quit)
        loop.exec()

    def waitUntil(self, condition, timeout):
        deadline = time.monotonic() + timeout / 1000
        while not condition():
            if time.monotonic() > deadline:
                raise TimeoutError(f"Still waiting after {timeout} ms.")
            self.wait(2)


class Faults(logging.Handler):
    """Counts exceptions on any thread, warnings and logged errors, and prints each at once."""

    KINDS = "exceptions", "failed checks", "logged errors", "Qt warnings", "Python warnings"

    def __init__(self, where):
        super().__init__(logging.WARNING)
        self._where, self.counts = where, Counter()
        sys.excepthook = lambda _, error, __: self._raised(error)
        threading.excepthook = sys.unraisablehook = lambda event: self._raised(event.exc_value)
        warnings.simplefilter("always")
        warnings.showwarning = lambda *what: self._note(
            "Python warnings", warnings.formatwarning(*what[:4])
        )
        logging.getLogger().addHandler(self)
        qInstallMessageHandler(self._from_qt)

    @contextmanager
    def noted(self):
        try:
            yield
        except Exception as error:
            self._raised(error)

    def emit(self, record):
        self._note("logged errors", self.format(record))

    def summary(self):
        return "Faults: " + ", ".join(f"{self.counts[kind]} {kind}" for kind in self.KINDS) + "."

    def _raised(self, error):
        kind = "failed checks" if isinstance(error, AssertionError) else "exceptions"
        self._note(kind, "".join(traceback.format_exception(error)))

    def _from_qt(self, kind, _, message):
        if kind not in (QtMsgType.QtDebugMsg, QtMsgType.QtInfoMsg) and _HARMLESS not in message:
            self._note("Qt warnings", message)

    def _note(self, kind, text):
        self.counts[kind] += 1
        count, doing = self._where()
        print(f"Action {count:,}, {doing}: {text}", file=sys.stderr, flush=True)


class Pulse:
    """`stalls` holds each action's longest gap, in seconds, between two beats of a fast timer.

    The user's own time, and all the moves of a drag, fall within a gap, so it errs high.
    """

    def __init__(self, where):
        self._where, self.stalls = where, {}
        self._last = self._longest = 0.0
        self._timer = QTimer(interval=2, timerType=Qt.PreciseTimer, timeout=self._beat)

    @contextmanager
    def taken(self):
        self._last, self._longest = time.perf_counter(), 0.0
        self._timer.start()
        try:
            yield
        finally:
            self._timer.stop()
            self._beat()
            where = self._where()
            self.stalls[where] = max(self.stalls.get(where, 0), self._longest)

    def _beat(self):
        last, self._last = self._last, time.perf_counter()
        self._longest = max(self._longest, self._last - last)


class Footprint(NamedTuple):
    """Sizes are in MB. Two things that grow by design are set apart from the rest.

    Undo is unlimited. The cache of a kernel's contours has a limit, and is emptied to measure it.
    """

    resident: float
    undo: float
    contours: float
    allocated: float
    undo_steps: int
    qt_objects: int
    widgets: int
    threads: int
    open_files: int

    HEADING = (
        "| Actions | Resident, MB | Held by undo | Contours | The rest | Allocated | Undo steps "
        "| Qt objects | Widgets | Threads | Open files |\n" + "|--:" * 11 + "|"
    )

    @classmethod
    def of(cls, window):
        histories = [each.document.history for each in window.pages.workspaces]
        steps = [step for history in histories for step in (*history.past, *history.future)]
        undo, resident = _bytes_held(steps), _resident_bytes()
        _traced.cache_clear()
        return cls(
            resident / 1e6,
            undo / 1e6,
            max(0, resident - _resident_bytes()) / 1e6,
            _allocated_bytes() / 1e6,
            len(steps),
            len(window.findChildren(QObject)),
            len(QApplication.allWidgets()),
            threading.active_count(),
            len(list(Path("/proc/self/fd").iterdir())),
        )

    def row(self, title):
        rest = self.resident - self.undo - self.contours
        sizes = (f"{size:.0f}" for size in (*self[:3], rest, self.allocated))
        return f"| {title} | {' | '.join([*sizes, *(f'{count:,}' for count in self[4:])])} |"


def _resident_bytes():
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)  # Or memory that was freed would count too.
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def _allocated_bytes():
    """What malloc has handed out, without the gaps between. It leaves out small Python objects."""

    class Counts(ctypes.Structure):
        _fields_ = [("values", ctypes.c_size_t * 10)]

    mallinfo = ctypes.CDLL(None).mallinfo2
    mallinfo.restype = Counts
    counts = mallinfo().values
    return counts[4] + counts[7]  # hblkhd and uordblks.


def _bytes_held(roots):
    seen, waiting, total = set(), list(roots), 0
    while waiting:
        each = waiting.pop()
        if id(each) not in seen and not isinstance(each, type | ModuleType | FunctionType):
            seen.add(id(each))
            total += sys.getsizeof(each)
            waiting += [each.base] if isinstance(each, np.ndarray) else gc.get_referents(each)
    return total
