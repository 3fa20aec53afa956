import threading

import pytest

from marginviz.gui.app.window import MainWindow
from marginviz.gui.jobs.job import wait_for_stopped_jobs
from marginviz.scene.scene import opening_scene
from tests.gui.user import User


@pytest.fixture
def open_window(qtbot, tmp_path, monkeypatch):
    """Open the real window on a scene, and hand back someone to use it."""
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    threads, windows = set(threading.enumerate()), []

    def opened(scene=None, file=None):
        window = MainWindow(scene or opening_scene(), file)
        windows.append(window)
        qtbot.addWidget(window, before_close_func=MainWindow.hide)  # Hidden, it asks nothing.
        window.resize(1366, 768)
        window.show()
        window.docks.arrange()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        user = User(window, qtbot)
        user.settle()
        return user

    yield opened
    for window in windows:
        window.stop()
    wait_for_stopped_jobs()
    assert set(threading.enumerate()) <= threads


@pytest.fixture
def user(open_window):
    """At the opening scene: iris, hinge, C = 2."""
    return open_window()
