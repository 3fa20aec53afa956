"""Ctrl+C, sent while the program is held at a known place."""

import os
import signal
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")

PROGRAM = """
import os, runpy, signal, sys, threading

signal.signal(signal.SIGINT, signal.default_int_handler)

def hold(*_):
    print("held", flush=True)
    sys.stdin.read()
{}
runpy.run_module("marginviz", run_name="__main__")
"""
FIRST_IMPORT = """
def watch(event, arguments):
    if event == "import" and arguments[0] not in ("marginviz", "marginviz.cli"):
        hold()

import pkgutil
sys.addaudithook(watch)
"""
WRITING = "os.fsync = hold"
WRITING_BEHIND_AN_IDLE_LOOP = """
from pathlib import Path
from PySide6.QtCore import QCoreApplication, QTimer
from marginviz.cli import window
from marginviz.io.atomic import write_atomically

def idle(*_, **__):
    app = QCoreApplication()
    writer = threading.Timer(0, write_atomically, [Path("old.csv"), b"new"])
    QTimer.singleShot(0, writer.start)
    app.exec()

os.fsync, window.open_window = hold, idle
"""


@pytest.mark.parametrize(
    ("place", "arguments"),
    [
        (FIRST_IMPORT, []),
        (WRITING, ["render", "and", "-o", "old.csv"]),
        (WRITING_BEHIND_AN_IDLE_LOOP, []),
    ],
    ids=["starting", "writing", "writing in the window"],
)
def test_it_ends_without_a_word_and_leaves_the_folder_as_it_was(place, arguments, tmp_path):
    (tmp_path / "old.csv").write_text("old")
    command = [sys.executable, "-c", PROGRAM.format(place), *arguments]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen(command, cwd=tmp_path, env=environment, **pipes) as child:
        try:
            assert child.stdout.readline() == b"held\n"
            child.send_signal(signal.SIGINT)
            assert child.wait(timeout=30) in (-signal.SIGINT, 130)
            assert child.stderr.read() == b""
        finally:
            child.kill()
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"old.csv": "old"}
