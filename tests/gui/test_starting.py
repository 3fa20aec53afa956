"""Starting up: from an installed wheel, from Python, and on a system that cannot."""

import ctypes
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import marginviz
from marginviz.gui.app.preflight import CannotStart, check_system

CHECKOUT = Path(__file__).parents[2]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="The checks are for Linux.")

# Prints the first fit that the window shows, and closes it.
WATCHER = """
from PySide6.QtCore import QTimer
from marginviz.gui.app.application import application

def look():
    for window in app.topLevelWidgets():
        if hasattr(window, "workspace") and window.isVisible() and window.workspace.state.fit:
            data = window.workspace.scene.source
            print(*data.class_names, *data.feature_names, window.readouts.margin.text(), sep="|")
            window.close()

app = application()
timer = QTimer(interval=10, timeout=look)
timer.start()
"""


def run_watched(program, folder, **environment):
    environment = os.environ | {"XDG_DATA_HOME": str(folder), "PYTHONUTF8": "1"} | environment
    arguments = [sys.executable, "-c", WATCHER + program]
    done = subprocess.run(arguments, cwd=folder, env=environment, capture_output=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode().splitlines()


def test_a_wheel_opens_with_iris_away_from_the_checkout(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=CHECKOUT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert not [name for name in wheel.namelist() if "readme/" in name or "tests/" in name]
        wheel.extractall(tmp_path / "site")
    program = "import marginviz.cli as cli; assert cli.main([]) == 0; print(cli.__file__)"
    shown, source = run_watched(program, tmp_path, PYTHONPATH=str(tmp_path / "site"))
    assert shown == "setosa|versicolor|sepal width (cm)|petal width (cm)|0.446"
    assert source.startswith(str(tmp_path))


def test_show_takes_arrays_or_data_frames_and_can_be_called_again(tmp_path):
    program = """
import marginviz, pandas
marginviz.show([0, 4], ["b", "a"], C=float("inf"))
marginviz.show(pandas.DataFrame({"u": [0, 3], "v": [0, 4]}), [0, 1], lam=0.01)
"""
    assert run_watched(program, tmp_path) == ["a|b|x₁|x₂|2.00", "0|1|u|v|2.50"]


@linux_only
def test_a_blas_that_is_loaded_later_also_keeps_to_one_thread_while_the_window_runs(tmp_path):
    program = """
import os, sys
from threadpoolctl import threadpool_info
from marginviz.gui.app.application import window_first

def report():
    print(*{each["num_threads"] for each in threadpool_info()}, os.getenv("OPENBLAS_NUM_THREADS"))

report()
with window_first():
    assert "scipy.linalg" not in sys.modules
    import scipy.linalg
    report()
report()
"""
    before, during, after = run_watched(program, tmp_path, OPENBLAS_NUM_THREADS="2")
    assert (during, after) == ("1 1", before)


@linux_only
def test_the_programs_threads_share_one_heap(tmp_path):
    program = """
import ctypes, os, marginviz.cli as cli
assert cli.main([]) == 0
os.dup2(1, 2)
ctypes.CDLL(None).malloc_stats()
"""
    printed = run_watched(program, tmp_path)
    assert sum(line.startswith("Arena") for line in printed) == 1


@pytest.mark.parametrize(
    ("X", "y", "limit"),
    [([[0] * 1001, [1] * 1001], [0, 1], "1,000"), (range(13), range(13), "12")],
)
def test_show_refuses_more_than_the_window_takes(X, y, limit):
    with pytest.raises(ValueError, match=f"the limit is {limit}"):
        marginviz.show(X, y)


@linux_only
def test_no_display_is_one_message():
    unwanted = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in unwanted}
    arguments = [sys.executable, "-m", "marginviz"]
    done = subprocess.run(arguments, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "There is no display" in done.stderr


@linux_only
def test_a_missing_library_is_named_with_its_cure(monkeypatch):
    def load(path):
        if "xcb" in path:
            raise OSError("libxcb-cursor.so.0: cannot open shared object file")

    monkeypatch.setattr(ctypes, "CDLL", load)
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setenv("DISPLAY", "localhost:10.0")
    with pytest.raises(CannotStart, match=r"(?s)libxcb-cursor.so.0.*apt install libxcb-cursor0"):
        check_system()
    check_system(needs_display=False)
