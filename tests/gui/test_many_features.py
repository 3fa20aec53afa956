"""The margin view, the class view and slices in the real window."""

import numpy as np
import pytest

from marginviz.gui.plane.point_dialog import PointDialog
from tests.gui.user import built_in
from tests.scenes import blobs, iris, scene_of_labels


def at_rest(user):
    user.wait_until(lambda: user.workspace.settled)
    return user.workspace.projection.current


def lone_point(user):
    """The index and the place of the point that stands furthest from any other."""
    places = at_rest(user).places(user.scene.dataset)
    pixels = user.plane.area.pixels(places)
    gaps = np.linalg.norm(pixels[:, None] - pixels, axis=2) + 1e9 * np.eye(len(pixels))
    index = int(gaps.min(axis=1).argmax())
    return index, places[index]


def test_two_features_have_no_bar_and_no_caption(user):
    assert not user.window.plane_panel.feature_view.isVisible()
    assert user.plane.caption == ""


def test_the_margin_view_says_what_it_is_and_draws_the_margin_at_its_distance(open_window):
    user = open_window(iris(classes=(1, 2)))
    assert user.plane.caption.startswith("Margin view of 4 features")
    height = user.plane.area.bottom + 0.03 * (user.plane.area.top - user.plane.area.bottom)
    assert user.sees(user.workspace.theme.ink, (0, height))
    assert user.sees_margin(1, (user.fit.margin, height))
    assert not user.window.menus.tools.by_hand.isEnabled()


def test_with_scaling_the_margin_that_is_read_out_is_the_one_that_is_drawn(open_window):
    user = open_window(iris(classes=(1, 2), scale="standard"))
    across = at_rest(user).places(user.scene.dataset)[user.fit.on_margin, 0]
    assert np.abs(across) == pytest.approx(float(user.window.readouts.margin.text()), abs=1e-3)


@pytest.mark.parametrize("classes", [(1, 2), (0, 1, 2)])
def test_the_axes_stand_still_in_a_drag_and_glide_after_it(open_window, classes):
    user = open_window(iris(classes=classes))
    (index, place), before, area = lone_point(user), at_rest(user), user.plane.area
    w, goal = user.fit.theta, np.array([-np.sign(place[0]) * 0.6, place[1]])
    user.drag(place, goal, release=False)
    assert not np.allclose(user.fit.theta, w)
    assert (user.workspace.projection.current, user.plane.area) == (before, area)
    np.testing.assert_allclose(before.places(user.scene.dataset)[index], goal, atol=0.03)
    user.screenshot()
    assert any("stand still" in note for note in user.plane.notes)
    user.release(goal)
    assert user.workspace.projection.is_gliding
    assert at_rest(user) is user.workspace.state.projection is not before
    assert user.undo_steps == ["move point"]


def test_points_are_added_relabelled_and_removed_in_the_margin_view(open_window):
    user = open_window(iris(classes=(1, 2)))
    before, area = at_rest(user), user.plane.area
    corner = area.data(area.size * (0.04, 0.96))
    user.click(corner)
    np.testing.assert_allclose(before.places(user.scene.dataset)[-1], corner, atol=0.03)
    user.hover(at_rest(user).places(user.scene.dataset)[-1])
    user.keys("F")
    assert user.fit.dataset.labels[-1] == 0
    user.keys("Del")
    assert len(user.fit.dataset) == 100


def test_a_slice_is_chosen_held_and_edited(open_window):
    user = open_window(iris(multiclass="one-vs-one"))
    bar = user.window.plane_panel.feature_view
    user.press(bar.kind.buttons[True])
    user.choose(bar.across, "sepal length")
    assert at_rest(user).axis_names == ("sepal length (cm)", "petal width (cm)")
    user.choose(bar.held, "petal length")
    at_medians = user.screenshot()
    user.slide(bar.slider, 1.0)
    assert (at_rest(user).held[2], bar.value.text()) == (6.9, "6.9")
    assert (user.screenshot() != at_medians).mean() > 0.1
    index, place = lone_point(user)
    row = user.scene.dataset.X[index]
    user.click(place)
    user.press(bar.through)
    assert (at_rest(user).held == row).all()
    user.drag(place, (6.0, 0.7))
    np.testing.assert_allclose(user.scene.dataset.X[index], [6.0, *row[1:3], 0.7], atol=0.03)
    user.press(bar.medians)
    assert user.scene.display.slice.held is None
    user.press(bar.kind.buttons[False])
    assert at_rest(user).caption.startswith("Class view")


def test_every_feature_of_a_point_can_be_typed(open_window):
    user = open_window(iris())
    user.keys("T")
    dialog = user.window.findChild(PointDialog)
    for field, text in zip(dialog.fields, "1234", strict=True):
        field.setText(text)
    user.type(dialog.fields[-1], "4")
    dialog.close()
    assert user.scene.dataset.X[-1].tolist() == [1, 2, 3, 4]


def test_a_pin_in_a_turned_view_says_that_it_is_only_a_cut(open_window):
    user = open_window(iris(classes=(1, 2)))
    user.keys("K")
    user.screenshot()
    assert any("where they cut this plane" in note for note in user.plane.notes)


def test_a_scrolled_table_of_many_columns_gives_way_to_one_of_few(open_window):
    user = open_window(built_in("breast-cancer"))
    view = user.open_view("Points")
    for bar in (view.table.horizontalScrollBar(), view.table.verticalScrollBar()):
        bar.setValue(bar.maximum())
    user.choose(user.window.sidebar.data.data_set, "The AND points")
    user.wait_for_view(view)
    assert view.model.rowCount() == 4


def test_a_slice_asked_for_before_the_fit_of_new_data_has_that_datas_axes(open_window):
    X, labels = blobs(0, 2, 3)
    user = open_window(scene_of_labels(np.column_stack([np.zeros((len(X), 5)), X]), labels))
    user.open_view("Landscape")
    with user.slow_solver():
        user.workspace.live._overdue.setInterval(60_000)  # The old fit stays on show.
        user.workspace.document.edit(scene_of_labels(X, labels), "open")
        user.press(user.window.plane_panel.feature_view.kind.buttons[True])
    assert at_rest(user).axis_names == user.scene.source.feature_names[:2]
