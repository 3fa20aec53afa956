"""What must hold whenever the window has come to rest."""

from dataclasses import replace

import numpy as np

from marginviz.explain.status import fit_state_of
from marginviz.learn.errors import InputError
from marginviz.learn.solvers.solver import EXACT
from marginviz.scene.fitter import FitRequest, Fitter
from marginviz.scene.text.experiment import Experiment
from marginviz.scene.text.fit import fit_text

#: A longer descent is not taken again. Its optimum is still compared.
_MOST_REPLAYED = 5000


def come_to_rest(user):
    user.window.menus.what_if.sweeper.set_running(False)
    if user.workspace.player.moving:
        user.workspace.player.pause()
    text = user.window.pages.built_text
    user.wait_until(
        lambda: user.workspace.live.settled and (text is None or text.workspace.settled)
    )


def check_pictures(user):
    """Each page must show what a fresh fit of its document gives."""
    scene = user.scene
    try:
        _check_plane(scene, user.workspace.state)
    except AssertionError as error:
        rows = np.column_stack([scene.training.X, scene.training.y])
        error.add_note(f"{scene.model} on {len(rows)} points: {rows[:20].tolist()}")
        raise
    if text := user.window.pages.built_text:
        _check_text(text.workspace)


def undo_everything(user):
    """With the keys, on both pages. Returns the number of steps."""
    window, steps = user.window, 0
    for turn in ["Ctrl+T"] * bool(window.pages.built_text) + ["Ctrl+Shift+P"]:
        user.keys(turn)
        user.plane.setFocus()
        while window.menus.edit.undo.isEnabled():
            left = _undo_steps(window)
            user.keys("Ctrl+Z")
            assert _undo_steps(window) == left - 1
            steps += 1
    return steps


def check_back_at(user, first):
    scene, text = user.scene, user.window.pages.built_text
    assert vars(replace(scene, display=first.display)) == vars(first)
    assert text is None or text.workspace.experiment == Experiment()


def _undo_steps(window):
    pages = window.pages
    return len(
        pages.text.workspace.past if pages.on_text else window.workspace.document.history.past
    )


def _check_plane(scene, state):
    assert vars(replace(state.scene, display=scene.display)) == vars(scene)
    assert "nan" not in state.message.split()
    assert "unexpectedly" not in state.message
    run = state.run
    if run is None:
        _assert_alike(state, fit_state_of(scene))
    elif run.moment.leg.start == 0 and not run.curves.changes and run.step <= _MOST_REPLAYED:
        fresh = Fitter().state(FitRequest(scene, run.step))
        assert fresh.run.step == run.step
        np.testing.assert_allclose(state.result.m, fresh.result.m, rtol=1e-6, atol=1e-6)
    elif optimum := state.result.optimum:
        # A run that was changed on its way has a past that the scene does not hold.
        fresh = fit_state_of(replace(scene, model=replace(scene.model, solver=EXACT))).result
        assert optimum.status == fresh.status
        np.testing.assert_allclose(optimum.m, fresh.m, rtol=1e-6, atol=1e-6)


def _assert_alike(state, fresh):
    assert state.message == fresh.message
    if fresh.fit:
        np.testing.assert_allclose(state.fit.m, fresh.fit.m, rtol=1e-6, atol=1e-6)


def _check_text(workspace):
    try:
        fresh = fit_text(workspace.experiment)
    except InputError as refusal:
        assert (workspace.fit, workspace.message) == (None, str(refusal))  # noqa: PT017
    else:
        assert (workspace.fit.experiment, workspace.message) == (
            workspace.experiment,
            fresh.message,
        )
        np.testing.assert_allclose(workspace.fit.scores, fresh.scores, rtol=1e-6, atol=1e-6)
