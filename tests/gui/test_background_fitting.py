import os
import subprocess
import sys
import threading

import numpy as np
import pytest

from marginviz.explain.status import fit_state_of
from marginviz.gui.jobs.job import wait_for_stopped_jobs
from marginviz.scene import edits
from marginviz.scene.fit_state import NoFitReason
from tests.gui.user import framed, like, pixels_of, two_points


def test_a_burst_of_500_edits_ends_on_the_fit_of_the_last(user):
    shown = []
    user.workspace.live.changed.connect(lambda: shown.append(user.workspace.state))
    user.drag((2.3, 0.3), (2.4, 0.5), release=False)
    for angle in np.linspace(0, 60, 500):
        user.move_to((3 + 0.8 * np.cos(angle), 0.9 + 0.7 * np.sin(angle)))
    user.release((2.5, 0.7))
    assert user.fit.theta == pytest.approx(fit_state_of(user.scene).result.theta)
    assert shown[-1].scene is user.scene
    assert user.undo_steps == ["move point"]


def test_only_the_newest_of_the_edits_that_wait_is_fitted(user):
    fitted = []
    user.workspace.live.changed.connect(lambda: fitted.append(user.workspace.state.result))
    with user.slow_solver() as begun:
        for k in range(500):
            user.workspace.document.edit(edits.with_model(user.scene, strength=k + 3.0), "change C")
        user.wait_until(begun.is_set)
    assert user.fit.model.C == 502
    assert len([result for result in fitted if result]) <= 2


def test_during_a_slow_fit_new_points_show_and_the_old_line_fades(open_window):
    user = open_window(framed(two_points()))
    theme = user.workspace.theme
    with user.slow_solver():
        user.click((0.5, 2))
        user.wait_until(lambda: user.workspace.state.obstacle is NoFitReason.PENDING)
        pixels = pixels_of(user.plane.viewport())
        across, up = user.spot((0.5, 2)).toTuple()
        assert like(pixels[up, across], theme.positive)
        across, up = user.spot((0, -1)).toTuple()
        line = pixels[up - 10 : up + 10, across - 2 : across + 3]
        assert like(line, theme.faint, 10).any()
        assert not like(line, theme.ink).any()
        assert user.window.status.text == "Solving…"
    assert len(user.fit.m) == 3


def test_a_failing_fit_is_reported_and_the_next_one_works(user, caplog):
    def broken(_):
        raise ZeroDivisionError("no luck")

    user.workspace.live.fitter.state = broken
    user.click((4.0, 0.8))
    assert "ZeroDivisionError: no luck" in user.status
    assert user.fit is None
    assert user.plane.banner.isVisible()
    assert "The fit failed" in caplog.text
    del user.workspace.live.fitter.state
    user.keys("Ctrl+Z")
    assert user.fit.status == "optimal"


def test_closing_during_a_solve_cancels_it_and_ends_the_thread(user):
    with user.slow_solver() as begun:
        user.type(user.window.sidebar.model.strength.field, "5")
        user.wait_until(begun.is_set)
        assert user.window.close()
        wait_for_stopped_jobs()
        assert "fit" not in [thread.name for thread in threading.enumerate()]


CLOSING = """
import threading
from PySide6.QtCore import QTimer
import marginviz
from marginviz.gui.app.application import application
from marginviz.learn.cancel import checkpoint
from marginviz.scene.fitter import Fitter

begun = threading.Event()

def endless(*_):
    begun.set()
    while not threading.Event().wait(0.002):
        checkpoint()

def close():
    begun.wait()
    print("closing in mid-solve")
    app.closeAllWindows()

Fitter.state = endless
app = application()
QTimer.singleShot(0, close)
marginviz.show([[0, 0], [1, 1]], [0, 1])
"""


def test_closing_during_a_solve_exits_cleanly(tmp_path):
    homes = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"), str(tmp_path))
    done = subprocess.run(
        [sys.executable, "-c", CLOSING],
        env=os.environ | homes,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert (done.returncode, done.stdout) == (0, "closing in mid-solve\n"), done.stderr
    assert "Traceback" not in done.stderr
