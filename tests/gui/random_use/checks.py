"""What must hold whenever the window has come to rest."""

from dataclasses import replace

import numpy as np

from marginviz.explain.status import fit_state_of
from marginviz.io.scene_file import scene_to_bytes
from marginviz.learn.solvers.solver import EXACT
from marginviz.scene.concealment import concealed
from marginviz.scene.corpus_edits import corpus_scene
from marginviz.scene.fitter import FitRequest, Fitter

#: A longer descent is not taken again. Its optimum is still compared.
_MOST_REPLAYED = 5000


def come_to_rest(user):
    user.window.menus.what_if.sweeper.set_running(False)
    if user.workspace.player.moving:
        user.workspace.player.pause()
    user.wait_until(lambda: all(each.live.settled for each in user.window.pages.workspaces))


def check_pictures(user):
    """Each page must show what a fresh fit of its document gives."""
    scene = user.scene
    try:
        _check_fit(scene, user.workspace.live)
    except AssertionError as error:
        rows = np.column_stack([scene.training.X, scene.training.y])
        error.add_note(f"{scene.model} on {len(rows)} points: {rows[:20].tolist()}")
        raise
    for text in user.window.pages.workspaces[1:]:
        _check_fit(text.scene, text.live)


def undo_everything(user):
    """With the keys, on both pages. Returns the number of steps."""
    window, steps = user.window, 0
    for turn in ["Ctrl+T"] * len(window.pages.workspaces[1:]) + ["Ctrl+Shift+P"]:
        user.keys(turn)
        user.plane.setFocus()
        while window.menus.edit.undo.isEnabled():
            left = _undo_steps(window)
            user.keys("Ctrl+Z")
            assert _undo_steps(window) == left - 1
            steps += 1
    return steps


def check_back_at(user, first):
    scene, opening = user.scene, corpus_scene()
    assert vars(replace(scene, display=first.display)) == vars(first)
    for text in user.window.pages.workspaces[1:]:
        # Undo leaves the display alone, and the page began in whichever convention was last chosen.
        model = opening.model.with_convention(text.model.convention)
        expected = replace(opening, model=model, display=text.scene.display)
        assert scene_to_bytes(text.scene) == scene_to_bytes(expected)


def _undo_steps(window):
    return len(window.pages.workspace.document.history.past)


def _check_fit(scene, live):
    state = live.state
    assert vars(replace(state.scene, display=scene.display)) == vars(scene)
    assert "nan" not in state.message.split()
    assert "unexpectedly" not in state.message
    run = state.run
    if run is None:
        _assert_alike(state, concealed(fit_state_of(scene), live.concealment))
    elif run.snapshot.segment.start == 0 and not run.curves.changes and run.step <= _MOST_REPLAYED:
        fresh = Fitter().state(FitRequest(scene, run.step))
        assert fresh.run.step == run.step
        np.testing.assert_allclose(state.result.m, fresh.result.m, rtol=1e-6, atol=1e-6)
    elif optimum := state.result.optimum:
        # A run that was changed on its way has a past that the scene does not hold.
        fresh = fit_state_of(replace(scene, model=replace(scene.model, solver=EXACT))).result
        assert optimum.status == fresh.status
        np.testing.assert_allclose(optimum.m, fresh.m, rtol=1e-6, atol=1e-6)


def _assert_alike(state, fresh):
    assert state.message == fresh.message, (state.message, fresh.message)
    if fresh.fit:
        np.testing.assert_allclose(state.fit.m, fresh.fit.m, rtol=1e-6, atol=1e-6)
