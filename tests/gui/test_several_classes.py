"""Three or more classes in the real window."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from marginviz.gui.plots.glyphs import glyph_icon, marker
from marginviz.gui.widgets.theme import DARK, LIGHT
from marginviz.learn.schemes import ClassSplit
from marginviz.scene import edits
from tests.gui.user import LEFT, framed, like, two_points
from tests.scenes import blobs, iris, scene_of_labels

CORNERS = [(-2, -1), (2, -1), (0, 2)]


def triangle(**model):
    return framed(scene_of_labels(CORNERS, ["a", "b", "c"], strength=10, **model))


def click_class(user, label):
    spot = user.plane.legend_buttons[label].center() + user.plane.canvas.pos()
    QTest.mouseClick(user.plane.viewport(), LEFT, Qt.NoModifier, spot.toPoint())
    user.settle()


def test_a_number_key_begins_a_class_which_goes_with_its_last_point(open_window):
    user = open_window(two_points())
    toolbar, third = user.window.menus.toolbar, user.window.menus.tools.classes[2]
    scheme, area = user.window.sidebar.model.controls["multiclass"], user.plane.view
    assert not toolbar.buttons[third].isVisible()
    assert not scheme.isVisible()
    user.keys("3")
    assert toolbar.buttons[third].isVisible()
    user.click((0, 0.8))
    assert user.fit.dataset.class_names == ("no", "yes", "class 3")
    assert user.fit.errors == 0
    assert scheme.isVisible()
    assert user.plane.view == area
    user.hover((0, 0.8))
    user.keys("Del")
    assert user.fit.dataset.class_names == ("no", "yes")
    user.keys("Ctrl+Z")
    assert user.fit.dataset.class_sizes == [1, 1, 1]


def test_the_brush_sprays_one_new_class_in_one_step(open_window):
    user = open_window(framed(two_points()))
    user.keys("3")
    user.keys("B")
    user.drag((-1, 2), (1, 2))
    assert len(user.fit.dataset.class_sizes) == 3
    assert user.fit.dataset.class_sizes[2] > 5
    assert user.undo_steps == ["brush"]


def test_a_point_is_relabelled_by_key_and_by_menu(open_window):
    user = open_window(edits.add_points(triangle(), np.array([[1.0, 1.0]]), 1))
    user.click((1, 1))
    user.keys("F")
    assert user.fit.dataset.labels.tolist() == [0, 1, 2, 2]
    menu = user.window.menus.edit.relabel
    offered = [each for each in menu.actions() if each.isVisible()]
    assert [each.text() for each in offered] == ["a", "b", "c", "New class: class 4"]
    user.pick(menu, offered[3])
    assert user.fit.dataset.labels.tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("scheme", ["one-vs-rest", "one-vs-one", "joint"])
def test_every_place_is_shaded_as_the_fit_predicts(open_window, scheme, kernel):
    scene = scene_of_labels(*blobs(1), multiclass=scheme, kernel=kernel, gamma=0.2)
    user = open_window(edits.with_display(scene, hidden=frozenset({"legend"})))
    area, theme, picture = user.plane.area, user.workspace.theme, user.screenshot()
    pixels = np.random.default_rng(0).uniform(10, area.size - 10, (400, 2))
    around = pixels[:, None] + 5 * np.array([(0, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)])
    classes = user.fit.classifier.predict(area.data(around.reshape(-1, 2))).reshape(-1, 5)
    gaps = np.linalg.norm(pixels[:, None] - area.pixels(scene.dataset.X), axis=2).min(axis=1)
    clear = (np.ptp(classes, axis=1) == 0) & (gaps > 14)
    assert clear.sum() > 250
    for pixel, k in zip(pixels[clear], classes[clear, 0], strict=True):
        across, up = user.spot(area.data(pixel)).toTuple()
        assert like(picture[up, across], theme.tint(theme.classes[k], 0.13), 2)


def test_a_class_in_the_legend_shows_its_own_line_and_margins(open_window):
    user = open_window(triangle())
    whole = user.screenshot()
    click_class(user, 2)
    assert user.scene.split == ClassSplit(None, 2)
    assert user.status.startswith("c against the rest: Optimal. The margin is clear")
    assert user.window.readouts.margin.text() == "1.50"
    assert user.sees(user.workspace.theme.ink, (1, 0.5))
    assert like(user.patch((1, 2), 5), user.workspace.theme.classes[2], 90).any()
    assert user.undo_steps == []
    click_class(user, 2)
    assert (user.screenshot() == whole).all()


@pytest.mark.parametrize("scheme", ["one-vs-one", "joint"])
def test_two_clicks_choose_a_pair(open_window, scheme):
    user = open_window(triangle(multiclass=scheme))
    click_class(user, 1)
    assert user.scene.split is None
    assert user.plane.legend.hint == "now click the other class of the pair"
    click_class(user, 0)
    assert user.scene.split == ClassSplit(0, 1)
    assert user.sees(user.workspace.theme.ink, (0, -2))
    assert not user.sees(user.workspace.theme.classes[2], CORNERS[2])
    click_class(user, 2)
    assert user.scene.split == ClassSplit(0, 2)
    user.keys("]")
    assert user.scene.split == ClassSplit(1, 2)
    user.keys("]")
    assert user.scene.split is None


def test_a_switch_hatches_where_no_class_or_several_claim_a_place(open_window):
    user = open_window(triangle())
    places = (0, 0), (2.5, 2.5), (-2.5, -2.5)
    claims = (user.fit.classifier.scores(np.array(places, float)) > 0).sum(axis=1)
    assert claims.tolist() == [0, 2, 1]
    before = [user.patch(place, 6) for place in places]
    user.press(user.window.sidebar.model.ambiguities)
    after = [user.patch(place, 6) for place in places]
    assert [(old != new).any() for old, new in zip(before, after, strict=True)] == [1, 1, 0]


def test_a_loss_with_no_joint_form_takes_the_scheme_with_it(open_window):
    user = open_window(triangle(multiclass="joint"))
    choices = user.window.sidebar.model.choices
    user.choose(choices["loss"].editor, "Exponential")
    assert user.fit.model.multiclass == "one-vs-rest"
    assert not choices["multiclass"].editor.model().item(2).isEnabled()


@pytest.mark.parametrize("scheme", ["one-vs-one", "joint"])
def test_a_descent_steps_and_begins_afresh_with_a_new_class(open_window, scheme):
    user = open_window(triangle(multiclass=scheme, solver="perceptron"))
    user.step(1)
    assert user.fit.steps == 1
    user.run_to_end()
    assert (user.fit.status, user.fit.errors) == ("optimal", 0)
    user.keys("4")
    user.click((2.5, 2.5))
    user.run_to_end()
    assert (len(user.fit.dataset.class_names), user.fit.errors) == (4, 0)


def test_the_test_set_has_a_cell_for_each_pair_of_classes(open_window):
    user = open_window(edits.with_holdout(iris((2, 3), multiclass="joint"), 0.2, 0))
    cells = user.open_view("Decisions").table.confusion.table.tolist()
    assert np.sum(cells, axis=1).tolist() == [10, 10, 10]
    assert cells == user.workspace.state.test.confusion.tolist()


def test_twelve_classes_fit_the_window_and_a_thirteenth_is_not_offered(open_window):
    user = open_window(scene_of_labels(*blobs(0, classes=12, each=3)))
    tools = user.window.menus.tools
    assert not any(action.text().startswith("New") for action in tools.classes)
    assert user.window.width() == 1366
    assert len(user.plane.legend_buttons) == 12


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_each_class_has_a_colour_and_a_shape_of_its_own(qapp, theme):
    assert len({QColor(colour).name() for colour in theme.classes}) == 12
    outlines = []
    for k in range(12):
        image = glyph_icon(marker(theme, k, 11)).pixmap(16).toImage()
        outlines.append(
            [image.pixelColor(x, y).alpha() > 127 for x in range(16) for y in range(16)]
        )
    differences = (np.array(outlines)[:, None] != np.array(outlines)).sum(axis=2)
    assert differences[~np.eye(12, dtype=bool)].min() >= 12
