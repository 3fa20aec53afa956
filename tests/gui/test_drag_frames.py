"""What is kept or put off during a drag, for speed, changes nothing that is seen."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject, QPoint, QRect
from scipy.spatial import KDTree

from marginviz.gui.plane.level_sets import ContourLevels
from marginviz.gui.plots.drawing import evenly, simplified
from marginviz.gui.plots.plot_area import PlotArea
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.training import train
from marginviz.scene import edits
from marginviz.scene.display import ViewRange
from tests.gui.user import built_in, framed, scene_of


def differing(first, second):
    return np.mean(np.abs(first - second).max(axis=-1) > 24)


@pytest.mark.parametrize("count", [100, 3000, 12_000])
@pytest.mark.parametrize("goal", [(-5.0, -1.0), (2.0, 4.5)], ids=["idle", "across the line"])
def test_a_picture_in_mid_drag_is_the_one_drawn_afresh(open_window, count, goal):
    user = open_window(framed(built_in("overlapping", count), reach=6))
    start = user.scene.dataset.X[user.scene.dataset.X[:, 0].argmin()]
    user.drag(start, np.add(goal, 0.3), release=False)
    for offset in (0.2, 0.1, 0.0):
        user.move_to(np.add(goal, offset))
        during = user.screenshot()
    assert user.sees(user.workspace.theme.negative, goal)
    assert not user.sees(user.workspace.theme.negative, np.add(goal, (0.2, 0.2)), reach=0)
    user.plane._drag = None
    user.plane.redraw()
    assert differing(during, user.screenshot()) < 2e-3


def test_a_dragged_point_does_not_wait_for_a_slow_fit(open_window):
    user = open_window(framed(scene_of([(-1, 0), (-2, 1)], [(1, 0)])))
    with user.slow_solver():
        user.drag((-2, 1), (-2, -2), release=False)
        colour = user.plane.viewport().grab().toImage().pixelColor(user.spot((-2, -2)))
        assert colour.name() == user.workspace.theme.negative.lower()
    user.release((-2, -2))


def test_the_readouts_follow_a_drag_that_is_still_held(open_window):
    user = open_window(framed(scene_of([(-1, 0)], [(1, 0)], strength=10.0)))
    user.drag((1, 0), (1.5, 0), release=False)
    for across in np.linspace(1.5, 2, 6):
        user.move_to((across, 0))
        user.wait_until(lambda: user.workspace.live.settled)
    user.wait_until(lambda: abs(float(user.window.readouts.margin.text()) - 1.5) < 0.02)
    user.release((2, 0))


def test_a_gesture_tells_the_panels_its_first_and_last_edit_and_few_between(user):
    heard = []
    user.workspace.throttle.scene_changed.connect(lambda: heard.append(user.scene))
    user.drag(user.scene.dataset.X[0], (4.2, 0.8))
    assert len(heard) == 2
    assert heard[-1] is user.scene


@pytest.mark.parametrize("gamma", [0.1, 1.0, 30.0])
def test_a_simplified_contour_stays_within_half_a_pixel(gamma):
    dataset, area = (
        built_in("moons", 300).dataset,
        PlotArea.showing(ViewRange(-4, 4, -3, 3), 800, 600),
    )
    levels = ContourLevels(train(ModelSpec(kernel="rbf", gamma=gamma), dataset).classifier, area)
    paths = [path for level in (-1, 0, 1) for path in levels.paths(level)]
    for path in paths:
        drawn = np.vstack([evenly(simplified(path), 0.05), path[-1]])
        assert KDTree(drawn).query(path)[0].max() < 0.5
    assert sum(len(simplified(path)) for path in paths) < 0.7 * sum(map(len, paths))


def test_a_layer_that_is_hidden_in_mid_drag_goes_at_once(open_window):
    user = open_window(framed(built_in("overlapping", 100), reach=6))
    start = user.scene.dataset.X[user.scene.dataset.X[:, 0].argmin()]
    user.drag(start, (-5.0, -1.0), release=False)
    for up in (-1.1, -1.2, -1.3):
        user.move_to((-5.0, up))
        shaded = user.screenshot()
    user.workspace.document.set_display(hidden=frozenset({"shading"}))
    assert differing(shaded, user.screenshot()) > 0.3


@pytest.mark.parametrize("weight", [1.0, 50.0])
def test_a_point_beyond_the_margin_is_repainted_alone_and_leaves_no_trail(open_window, weight):
    user = open_window(built_in("overlapping", 60))
    row = user.fit.m.argmax(keepdims=True)
    user.workspace.document.edit(edits.weigh_points(user.scene, row, weight), "weigh")
    user.settle()
    start, viewport, painted = user.scene.dataset.X[row[0]], user.plane.viewport(), []

    class Watcher(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Paint:
                painted.append(event.rect().width())
            return False

    viewport.installEventFilter(watcher := Watcher())
    user.drag(start, start + 0.2, release=False)
    for turn in range(8):
        user.move_to(start + 0.25 * np.array([np.cos(turn), np.sin(turn)]))
        user.settle()
        user.qtbot.wait(1)
    viewport.removeEventFilter(watcher)
    assert painted[-1] < viewport.width() / 3
    corner = viewport.mapTo(user.window, QPoint())
    on_screen = user.window.screen().grabWindow(user.window.winId())
    on_screen = on_screen.copy(QRect(corner, viewport.size())).toImage()
    afresh = viewport.grab().toImage()
    assert on_screen.convertToFormat(afresh.format()) == afresh
    user.release(start)


def test_the_probability_under_the_pointer_follows_a_held_out_point(open_window):
    scene = edits.with_holdout(framed(built_in("overlapping", 80, loss="logistic"), 7), 0.3, 0)
    user, notes = open_window(scene), set()
    m = np.where(scene.dataset.test_mask, user.workspace.state.figures["m"], -np.inf)
    start = scene.dataset.X[m.argmax()]
    user.drag(start, 0.9 * start, release=False)
    for share in (0.8, 0.7, 0.6, 0.5):
        user.move_to(share * start)
        user.screenshot()
        notes.update(note for note in user.plane.notes if note.startswith("here p"))
    user.release(0.5 * start)
    assert len(notes) == 4
