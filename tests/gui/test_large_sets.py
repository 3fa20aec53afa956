"""Sets too large for markers: the density image, thinned marks and picking."""

import re

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from marginviz.gui.plots.density import density_image
from marginviz.gui.plots.plot_area import PlotArea
from marginviz.gui.plots.scatter import Scatter
from marginviz.learn.model_spec import ModelSpec
from marginviz.scene.display import ViewRange
from tests.gui.user import framed, like, pixels_of
from tests.scenes import scene_of_arrays

OUTLIER = (-5.0, 4.0)
AREA = PlotArea(100, 50, left=0, right=10, bottom=0, top=5)


@pytest.fixture
def user(open_window):
    """Clouds about (−2, 0) and (2, 0), and a positive outlier in the first row."""
    rng = np.random.default_rng(0)
    y = np.resize([1.0, -1.0], 60_000)
    X = rng.normal(size=(len(y), 2)) * (1.2, 0.7) + np.outer(y, (2, 0))
    X[0] = OUTLIER
    return open_window(framed(scene_of_arrays(X, y, ("no", "yes"), [], ModelSpec()), 6))


def notes(user):
    user.screenshot()
    return "; ".join(user.plane.notes)


def test_the_image_has_each_points_colour_where_it_lies_and_nothing_elsewhere():
    across, up, labels = np.array([[2.05, 1.05, 0], [7.05, 3.95, 1], [-40, 2, 1], [5, 1e300, 1]]).T
    image = density_image(AREA, across, up, labels.astype(np.uint8), ("#0000ff", "#ff0000"))
    seen = {
        (column, row): colour.name()
        for column in range(100)
        for row in range(50)
        if (colour := image.pixelColor(column, row)).alpha()
    }
    around = [(i, j) for i in (-1, 0, 1) for j in (-1, 0, 1)]
    blue = {(20 + i, 39 + j): "#0000ff" for i, j in around}
    assert seen == blue | {(70 + i, 10 + j): "#ff0000" for i, j in around}


def test_a_pixel_shows_the_classes_shares_and_a_lone_point_survives_beside_thousands():
    across = np.append(np.full(40_000, 2.05), 7.05)
    labels = np.append(np.resize([1, 1, 1, 0], 40_000), 1)
    image = density_image(AREA, across, np.full(len(labels), 1.05), labels, ("#0000ff", "#ff0000"))
    crowd, lone = image.pixelColor(20, 39), image.pixelColor(70, 39)
    assert (crowd.redF(), crowd.blueF()) == pytest.approx((0.75, 0.25), abs=0.01)
    assert crowd.alphaF() > 0.99
    assert 0.35 < lone.alphaF() < 0.5


def test_picking_agrees_with_measuring_every_distance():
    rng = np.random.default_rng(1)
    X = rng.uniform(0, 5, (5000, 2))
    scatter = Scatter(AREA, *X.T, np.ones(5000, np.uint8), np.zeros(5000, dtype=bool))
    for pixel in rng.uniform(0, 60, (50, 2)):
        distances = np.hypot(*(AREA.pixels(X) - pixel).T)
        assert scatter.near(pixel, 3).tolist() == np.flatnonzero(distances <= 3).tolist()
        assert scatter.nearest(pixel, 3) == (distances.argmin() if distances.min() <= 3 else None)


def test_a_density_image_and_thinned_marks_are_declared(user):
    assert like(user.patch((-2, 0), 2), user.workspace.theme.negative).all()
    assert like(user.patch((2, 0), 2), user.workspace.theme.positive).all()
    said = notes(user)
    assert re.search(r"[\d,]+ points drawn as a density", said)
    assert re.search(r"1 in \d+ slack lines and rings drawn", said)


def test_zooming_in_brings_back_markers_and_every_mark(user):
    user.workspace.document.set_display(view=ViewRange(-0.1, 0.1, -0.1, 0.1))
    assert notes(user) == ""
    assert like(user.screenshot(), user.workspace.theme.positive, 5).sum() > 200


def test_a_lone_point_can_be_dragged_but_a_drag_in_the_thick_pans(user):
    user.drag(OUTLIER, (-4, 3))
    assert user.scene.training.X[0] == pytest.approx((-4, 3), abs=0.05)
    source, left = user.scene.source, user.plane.area.left
    user.settle()
    user.drag((-2, 0), (-1, 0))
    assert user.scene.source is source
    assert user.plane.area.left == pytest.approx(left - 1, abs=0.05)


def test_a_box_selects_thousands_which_are_tinted_and_move_together(user):
    X, before = user.scene.training.X, user.patch((2.5, 0), 2)
    user.drag((1, 1), (3, -1), modifier=Qt.ShiftModifier)
    inside = np.count_nonzero((np.abs(X - (2, 0)) <= 1).all(axis=1))
    assert len(user.workspace.selection.selected) == pytest.approx(inside, rel=0.03)
    gold = np.array(QColor(user.workspace.theme.highlight).getRgb()[:3])
    assert user.patch((2.5, 0), 2) == pytest.approx(0.55 * gold + 0.45 * before, abs=8)
    user.drag((2, 0), (2, 3))
    assert (user.scene.training.X != X).any(axis=1).sum() == len(user.workspace.selection.selected)


def test_the_table_shows_a_selection_in_thousands_of_pieces(user):
    view = user.window.docks.show("Points")
    user.workspace.selection.select(np.arange(0, 60_000, 2))
    user.wait_until(lambda: view.settled)
    pixels, paper = pixels_of(view.table.viewport()), user.workspace.theme.paper
    tops = [view.table.rowViewportPosition(line) + 2 for line in range(4)]
    assert like(pixels[tops, 1], paper, 5).tolist() == [False, True, False, True]
