"""From starting the process to the first fitted picture, beside an empty pyqtgraph window."""

import os
import subprocess
import sys
import tempfile
import time

import numpy as np

from tests.benchmarks.measuring import heading, milliseconds, row, times

RUNS = 9
# Each prints the time once the paint that it waits for has reached the screen.
REPORT = """
import os, time
from PySide6.QtCore import QTimer

def report():
    QTimer.singleShot(0, lambda: (print(time.time(), flush=True), os._exit(0)))
"""
OURS = """
from marginviz.cli import dispatch, main

def watched(*arguments, run=dispatch.dispatch):
    from marginviz.gui.plane.plane import Plane

    def draw(plane, *arguments, draw=Plane.draw):
        draw(plane, *arguments)
        if plane._workspace.state.fit:
            report()

    Plane.draw = draw
    run(*arguments)

dispatch.dispatch = watched
main()
"""
PEER = """
from PySide6.QtWidgets import QApplication
import pyqtgraph

class Plot(pyqtgraph.PlotWidget):
    def paintEvent(self, event):
        super().paintEvent(event)
        report()

app = QApplication([])
plot = Plot()
plot.resize(1366, 768)
plot.show()
app.exec()
"""


def seconds(program, folder):
    places = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME", "PYTHONPYCACHEPREFIX"), folder)
    environment = os.environ | places | {"PYTHONDONTWRITEBYTECODE": ""}
    command, began = [sys.executable, "-c", REPORT + program], time.time()
    return float(subprocess.check_output(command, env=environment, timeout=60).split()[0]) - began


def main():
    with tempfile.TemporaryDirectory() as folder:
        runs = [(seconds(OURS, folder), seconds(PEER, folder)) for _ in range(RUNS + 1)]
    ours, theirs = np.median(runs[1:], axis=0)  # The first compiles the modules, as pip would.
    heading("Ours", "Peer", "Ours ÷ peer", words=0)
    row(milliseconds(ours), milliseconds(theirs), times(ours / theirs))
