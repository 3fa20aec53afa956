"""Starting the real program, and quitting it at an awkward moment. endurance.py runs this."""

import os
import subprocess
import sys
import time
from collections import defaultdict
from dataclasses import replace
from itertools import cycle, islice

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from marginviz import cli
from marginviz.gui.app.application import application
from marginviz.gui.app.window import MainWindow
from marginviz.io.scene_file import save_scene
from tests.gui.user import built_in

#: A moment that has not come in this many seconds was over before the window was shown.
_LATE = 4


def _solving(window):
    return not window.workspace.live.settled


def _descending(window):
    return window.workspace.player.moving and window.workspace.state.run.step > 0


def _view(title):
    return lambda window: not window.docks.by_title[title].view.settled


#: For each moment: the scene to start on, the keys to press, and when the moment has come.
MOMENTS = {
    "at rest": (None, [], lambda window: window.workspace.settled),
    "with unsaved work": (None, ["Up", "Return"], lambda window: window.isWindowModified()),
    "presenting": (None, ["F5"], lambda window: window.appearance.presenting),
    "solving 1,000,000 points": (("overlapping", 1_000_000, {"regulariser": "l1"}), [], _solving),
    "solving the 0-1 loss": (("overlapping", 2000, {"loss": "zero-one"}), [], _solving),
    "solving an RBF kernel": (("moons", 2000, {"kernel": "rbf", "gamma": 10.0}), [], _solving),
    "in a descent": (("overlapping", 10_000, {"solver": "sgd"}), [], _descending),
    "tracing a path": (("overlapping", 100_000, {}), ["L", "Shift+B", "Ctrl+4"], _view("Path")),
    "fitting texts": (None, ["Ctrl+T"], lambda window: not window.pages.text.workspace.settled),
    "filling the text table": (
        None,
        ["Ctrl+T"],
        lambda window: window.pages.text.path.job.running,
    ),
}


def start_and_quit(count, seed, folder):
    """Returns whether every process met its moment, exited with 0 and complained of nothing."""
    folder.mkdir()
    rng, outcomes = np.random.default_rng(seed), defaultdict(list)
    for snapshot in islice(cycle(MOMENTS), count):
        outcomes[snapshot].append(_launch(snapshot, rng.uniform(0, 0.15), folder))
    print(
        "\n| Quit | Starts | Clean exits with 0 | Longest from Ctrl+Q to exit |\n|---|--:|--:|--:|"
    )
    for snapshot, times in outcomes.items():
        clean = [each for each in times if each is not None]
        print(f"| {snapshot} | {len(times)} | {len(clean)} | {max(clean, default=np.nan):.2f} s |")
    return all(None not in times for times in outcomes.values())


def _launch(snapshot, delay, folder):
    """The seconds that quitting took, or None if anything went wrong."""
    arguments = [sys.executable, "-X", "faulthandler", "-m", __spec__.name, snapshot, str(delay)]
    if recipe := MOMENTS[snapshot][0]:
        name, size, model = recipe
        if not (path := folder / f"{snapshot}.marginviz").exists():
            save_scene(built_in(name, size, **model), path)
        arguments.append(str(path))
    environment = os.environ | {"XDG_DATA_HOME": str(folder / "data")}
    try:
        done = subprocess.run(
            arguments, env=environment, capture_output=True, text=True, timeout=60
        )
    except subprocess.TimeoutExpired as expired:
        fault = "it never exited" if expired.stdout else "the moment never came"
        print(f"{snapshot}: {fault}.", file=sys.stderr)
        return None
    ended = time.time()
    said = [line for line in done.stderr.splitlines() if "This plugin does not support" not in line]
    if done.returncode or said or not done.stdout:
        print(f"{snapshot}: exit {done.returncode}.", *said, sep="\n", file=sys.stderr)
        return None
    return ended - float(done.stdout)


class Quitter:
    """Presses the keys, waits for the moment and then a little, and presses Ctrl+Q."""

    def __init__(self, snapshot, delay):
        _, self._keys, self._has_come = MOMENTS[snapshot]
        self._app, self._delay, self._since = application(), delay, None
        self._deadline = time.monotonic() + _LATE
        self._timer = QTimer(interval=1, timeout=self._look)
        self._timer.start()

    def _look(self):
        window = self._app.activeWindow()
        if not isinstance(window, MainWindow):
            return
        now = time.monotonic()
        if self._keys:
            QTest.keySequence(window.plane, QKeySequence(self._keys.pop(0)))
        elif self._has_come(window):
            self._since = self._since or now
            if now >= self._since + self._delay:
                self._quit(window)
        elif self._since or now > self._deadline:
            self._start_again(window)

    def _start_again(self, window):
        """The work ended too soon, so set it going again, and wait only half as long."""
        self._delay, self._since, self._deadline = self._delay / 2, None, time.monotonic() + _LATE
        workspace = window.pages.workspace
        model = replace(
            workspace.model, strength=3 * workspace.model.strength, seed=workspace.model.seed + 1
        )
        workspace.set_model(model, "change the model")

    def _quit(self, window):
        self._timer.stop()
        print(time.time(), flush=True)
        QTimer.singleShot(0, self._discard)
        QTest.keySequence(window.plane, QKeySequence("Ctrl+Q"))

    def _discard(self):
        if isinstance(box := self._app.activeModalWidget(), QMessageBox):
            (button,) = (each for each in box.buttons() if each.text() == "Discard")
            QTest.mouseClick(button, Qt.LeftButton)


if __name__ == "__main__":
    quitter = Quitter(sys.argv[1], float(sys.argv[2]))
    sys.exit(cli.main(sys.argv[3:]))
