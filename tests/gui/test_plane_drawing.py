import numpy as np
import pytest
from PySide6.QtWidgets import QMenu

from marginviz.explain.points import describe_point
from marginviz.scene.display import LAYERS
from tests.gui.user import built_in, framed, like, pixels_of, scene_of, two_points


@pytest.fixture
def user(open_window):
    """w = (1, 0) and b = 0, with a mistake on each side and two points that coincide."""
    negative = [(-1, -1), (-1, 1), (-1, -2), (-1, 2), (-2, 0), (-2, 0), (0.5, 0.5)]
    positive = [(1, -1), (1, 1), (1, -2), (1, 2), (2, 0), (-0.5, 0.5)]
    user = open_window(framed(scene_of(negative, positive, strength=10.0)))
    assert user.fit.theta == pytest.approx([1, 0, 0], abs=1e-9)
    return user


def toggle(user, action):
    menu = next(each for each in action.associatedObjects() if isinstance(each, QMenu))
    user.pick(menu, action)


def test_the_lines_and_shades_lie_where_f_says(user):
    theme = user.workspace.theme
    assert user.sees(theme.ink, (0, -0.5))
    assert user.sees_margin(1, (1, -0.3))
    assert user.sees_margin(-1, (-1, -0.3))
    right, left = user.colour_at((2.5, 2.5)), user.colour_at((-2.5, 2.5))
    assert right.red() > right.blue()
    assert left.blue() > left.red()


def test_each_layer_can_be_switched_off_and_on(user):
    places = {
        "boundary": ((0, -0.5), 2),
        "margins": ((1, -0.3), 5),
        "shading": ((2.5, 2.5), 0),
        "support": ((1, 1), 12),
        "slack": ((-0.75, 0.5), 2),
        "mistakes": ((0.5, 0.5), 2),
        "counts": ((-2, 0), 14),
    }
    whole = user.screenshot()
    for layer in LAYERS.keys() - {"target"}:
        look = (lambda at=places[layer]: user.patch(*at)) if layer in places else user.screenshot
        shown = look()
        toggle(user, user.window.menus.view.layers[layer])
        assert not np.array_equal(look(), shown), layer
        toggle(user, user.window.menus.view.layers[layer])
        assert np.array_equal(user.screenshot(), whole), layer
    assert user.undo_steps == []


def test_the_optimum_is_a_layer_beside_a_descent(open_window):
    user = open_window(framed(two_points(solver="gd")))
    user.step(0)
    red, green, blue, _ = user.colour_at((0, 1)).getRgb()
    assert blue > red > green
    toggle(user, user.window.menus.view.layers["target"])
    assert user.colour_at((0, 1)) == user.workspace.theme.paper


def test_rings_tell_points_on_the_margin_from_violators_and_the_rest(user):
    toggle(user, user.window.menus.view.layers["mistakes"])
    on, violating, clear = (
        like(user.patch(place, 13), user.workspace.theme.ink, 100).sum()
        for place in [(1, 1), (0.5, 0.5), (2, 0)]
    )
    assert on > 1.5 * violating > clear == 0


def test_rings_can_be_sized_by_alpha(user):
    assert not like(user.patch((0.5, 0.5), 19)[:6], user.workspace.theme.ink, 120).any()
    toggle(user, user.window.menus.view.by_alpha)
    assert like(user.patch((0.5, 0.5), 19)[:6], user.workspace.theme.ink, 120).any()


def test_classes_differ_in_shape_as_well_as_colour(user):
    circle = like(user.patch((-2, 0), 6), user.workspace.theme.negative).sum(axis=1)
    triangle = like(user.patch((2, 0), 6), user.workspace.theme.positive).sum(axis=1)
    assert circle[4] == pytest.approx(circle[8], abs=2)
    assert triangle[8] >= triangle[4] + 3


def test_hovering_shows_a_card_with_the_points_numbers(user):
    corner = (1.3, -0.2)
    before = user.patch(corner, 30)
    user.hover((0.5, 0.5))
    assert user.workspace.selection.hovered.tolist() == [6]
    heading, rows = describe_point(user.workspace.state, 6)
    assert heading == "Point 7: no"
    assert [value for _, value in rows] == ["0.5", "0.5", "−0.5", "1.5", "1.5", "5"]
    assert like(user.patch(corner, 30), "white", 4).mean() > like(before, "white", 4).mean() + 0.3
    user.hover((2.5, 2.5))
    assert np.array_equal(user.patch(corner, 30), before)


def test_axes_are_equally_scaled_unless_the_columns_are_far_apart(open_window):
    across, up = open_window(built_in("overlapping")).plane.area.per_pixel
    assert across == pytest.approx(-up)
    plane = open_window(built_in("badly-scaled")).plane
    sizes = np.abs(plane.area.per_pixel)
    assert sizes.max() > 100 * sizes.min()


def test_a_crowd_of_points_does_not_bury_the_boundary(open_window):
    user = open_window(built_in("overlapping", 10_000))
    w, b = user.fit.w, user.fit.b
    centre = user.scene.training.X.mean(axis=0)
    foot, along = centre - w * (w @ centre + b) / (w @ w), np.array([-w[1], w[0]]) / np.hypot(*w)
    ink = like(user.screenshot(), user.workspace.theme.ink, 2)
    spots = [user.spot(foot + k * along).toTuple() for k in np.linspace(-1, 1, 30)]
    assert all(ink[up - 2 : up + 3, across - 2 : across + 3].any() for across, up in spots)


def test_the_objective_is_typeset_with_its_live_terms(open_window):
    user = open_window(two_points())
    formula = user.window.plane_panel.formula
    user.wait_until(lambda: formula.is_typeset)
    assert formula.terms == ("= 1.000 + 10 × 0 = ", "1.000")
    assert like(pixels_of(formula)[:, :200], user.workspace.theme.ink).sum() > 100


def test_the_live_terms_show_even_if_typesetting_fails(open_window, monkeypatch, caplog):
    monkeypatch.setattr("marginviz.gui.panels.formula.typeset", lambda _: 1 / 0)
    user = open_window(two_points())
    formula = user.window.plane_panel.formula
    user.wait_until(lambda: formula.is_typeset)
    assert like(pixels_of(formula), user.workspace.theme.ink).any()
    assert "The typesetting failed" in caplog.text
