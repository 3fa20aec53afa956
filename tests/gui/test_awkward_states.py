import re

import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from tests.gui.user import LEFT, built_in, framed, like, scene_of, two_points

XOR = [(-1, -1), (1, 1)], [(-1, 1), (1, -1)]
CLOUDS = np.array([[(0, 0), (1, 0.2), (0.1, 1)], [(2, 2), (3, 1.7), (1.8, 3)]])


def assert_no_nan(user):
    texts = [user.status, *(each.text() for each in user.window.findChildren(QLabel))]
    assert not [text for text in texts if re.search(r"\b(nan|inf)\b", text, re.IGNORECASE)]


def test_an_empty_plane_invites_a_click_only_if_it_would_add_a_point(open_window):
    user = open_window(built_in("empty"))
    user.keys("S")
    assert user.plane.banner.headline.text().startswith("Choose Add (A)")
    user.keys("A")
    assert "Click anywhere" in user.plane.banner.headline.text()


def test_an_empty_plane_leads_the_way_to_a_first_line(open_window):
    user = open_window(built_in("empty"))
    notice = user.plane.banner
    assert "Click anywhere" in notice.headline.text()
    QTest.mouseClick(notice.headline, LEFT)
    assert "nothing to separate" in user.status
    assert "two classes" in notice.headline.text()
    user.keys("1")
    user.click((0, -3))
    assert user.fit.errors == 0
    assert not notice.isVisible()


def test_no_stale_line_outlives_the_second_class(open_window):
    user = open_window(framed(two_points()))
    user.click((1, 0))
    user.keys("Del")
    assert user.colour_at((0, -1)) == user.workspace.theme.paper
    assert user.window.readouts.margin.text() == "–"


@pytest.mark.parametrize(
    ("scene", "sentence", "offer"),
    [
        (built_in("overlapping", hard=True), "convex hulls meet", "Use the soft margin"),
        (two_points(loss="logistic", regulariser="none"), "No minimum", "Add ℓ₂"),
        (two_points(loss="perceptron"), "Optimal but useless", "Run the perceptron"),
        (built_in("overlapping", 2001, loss="zero-one"), "2,000", "Use the hinge loss"),
        (two_points(loss="zero-one", solver="gd"), "stands still", "Use the hinge loss"),
    ],
    ids=["inseparable", "no minimum", "trivial", "refused", "flat"],
)
def test_a_dead_end_is_explained_and_its_offer_leads_out(open_window, scene, sentence, offer):
    user = open_window(scene)
    assert sentence in user.status
    assert_no_nan(user)
    assert user.plane.banner.button.text() == offer
    user.press(user.plane.banner.button)
    user.wait_until(lambda: user.fit and user.fit.status == "optimal")
    assert user.fit.has_line
    assert not user.plane.banner.isVisible()


def test_an_impossible_hard_margin_shows_where_the_hulls_overlap(open_window):
    negative, positive = [(-2, -2), (-2, 2), (1, 0)], [(2, -2), (2, 2), (-1, 0)]
    user = open_window(framed(scene_of(negative, positive, hard=True)))
    left, both, right, outside = (user.colour_at(p) for p in [(-1.5, 0), (0, 0), (1.5, 0), (0, -2)])
    assert left.blue() > left.red()
    assert right.red() > right.blue()
    assert both.green() < min(left.green(), right.green()) - 30
    assert outside == user.workspace.theme.paper


@pytest.mark.parametrize(
    ("scene", "sentence"),
    [
        (scene_of(*XOR), "w = 0"),
        (two_points(strength=0.0), "C = 0"),
        (two_points(regulariser="l1", strength=0.01), "ℓ₁ penalty"),
        (scene_of([(0, 0)], [(0, 0)]), "share 1 place"),
        (scene_of([(0, 0), (1, 1)], [(2, 2), (3, 3)]), "collinear"),
        (scene_of([(0, 5), (1, 5)], [(2, 5), (3, 5)]), "constant"),
        (scene_of(*(CLOUDS + 1e9)), "far from the origin"),
        (scene_of(*(CLOUDS * 1e-6)), "feature scaling"),
        (scene_of(*(CLOUDS * 1e6)), "Optimal"),
        (scene_of(*(CLOUDS * (1e-6, 1e6))), "feature scaling"),
        (scene_of(*CLOUDS, strength=1e-6), "raise C"),
        (scene_of(*CLOUDS, strength=1e10), "margin is clear"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_odd_data_gets_a_sentence_and_every_view_draws_it(open_window, scene, sentence):
    user = open_window(scene)
    assert sentence in user.status
    assert like(user.screenshot(), user.workspace.theme.positive).any()
    for title in ("Landscape", "Points", "Loss"):
        assert not user.open_view(title).grab().isNull()
    assert_no_nan(user)


@pytest.mark.parametrize(("scale", "offset"), [(1, 1e9), (1e-6, 0), (1e6, 0)])
def test_the_boundary_is_drawn_in_its_place_in_any_units(open_window, scale, offset):
    negative, positive = np.array([[(-1, 0)], [(1, 0)]]) * scale + offset
    user = open_window(scene_of(negative, positive, hard=True))
    assert user.sees(user.workspace.theme.ink, (offset, offset + 0.3 * scale))
    user.drag(positive[0], (offset + 0.5 * scale, offset))
    assert user.sees(user.workspace.theme.ink, (offset - 0.25 * scale, offset + 0.3 * scale))
