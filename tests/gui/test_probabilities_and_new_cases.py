"""Probabilities, thresholds, weights and new cases on the plane."""

from dataclasses import replace

import cvxpy as cp
import numpy as np
import pytest
from scipy.special import expit

from marginviz.data.builtin import Recipe
from marginviz.explain.new_case import answer
from marginviz.explain.status import fit_state_of
from marginviz.gui.plane.point_dialog import CaseDialog
from marginviz.scene import edits
from marginviz.scene.scene import Scene
from marginviz.scene.source import built_in_source
from tests.gui.user import framed, like, scene_of, two_points
from tests.scenes import iris


def test_the_logistic_loss_is_shaded_by_probability_and_has_no_margin_lines(open_window):
    user = open_window(framed(two_points(loss="logistic", strength=1.0)))
    theme, w = user.workspace.theme, user.fit.w[0]
    for across in (-2.6, 0.4, 2.6):
        share = 0.3 * abs(2 * expit(w * across) - 1)
        assert like(user.patch((across, -1.7), 0), theme.tint(theme.of_score(across), share), 2)
    assert like(user.patch((np.log(3) / w, -1.7)), theme.positive, 110).any()
    assert not user.sees_margin(1, (1 / w, -1.7))
    view = user.window.menus.view
    assert not view.layers["margins"].isChecked()
    user.pick(view.layer_menu, view.layers["margins"])
    assert user.sees_margin(1, (1 / w, -1.7))


def test_the_corner_gives_the_probability_under_the_pointer(open_window):
    user = open_window(framed(two_points(loss="logistic")))
    user.hover((0.5, 2))
    user.screenshot()
    (note,) = user.plane.notes
    assert note.startswith("here p(yes) = ")
    assert float(note.split("=")[1]) == pytest.approx(expit(0.5 * user.fit.w[0]), abs=0.005)


def test_the_threshold_moves_the_boundary_and_the_mistakes_but_not_the_fit(open_window):
    user = open_window(replace(framed(two_points()), threshold=1.5))
    assert user.fit.w == pytest.approx([1, 0])
    assert user.sees(user.workspace.theme.ink, (1.5, -1))
    assert not user.sees(user.workspace.theme.ink, (0, -1))
    assert user.workspace.state.wrong.tolist() == [False, True]
    assert user.window.readouts.errors.text() == "1 / 2"
    assert user.status.startswith("With the threshold at f = 1.5, 1 point is wrong.")


def test_a_markers_area_follows_its_weight(open_window):
    scene = framed(scene_of([(-2, 0), (-2, 1), (-2, -1)], [(2, 1), (2, -1)]))
    scene = edits.with_display(scene, hidden=frozenset({"support", "margins", "shading"}))
    user = open_window(edits.weigh_points(scene, np.array([0]), 4))
    heavy, plain = (
        like(user.patch(place, 16), user.workspace.theme.negative).sum()
        for place in ((-2, 0), (-2, 1))
    )
    assert 3.5 < heavy / plain < 5.5


def test_one_click_balances_a_fit_that_ignores_the_rare_class(open_window):
    user = open_window(Scene(built_in_source(Recipe("imbalanced", 300, 1.0))))
    assert not user.fit.has_line
    assert "ignores “positive”, which is only 10% of the points: it finds 0 of 30" in user.status
    user.press(user.plane.banner.button)
    assert user.fit.model.class_weight == "balanced"
    assert user.fit.evaluation.confusion[1, 1] > 20
    assert not user.plane.banner.isVisible()


def test_a_new_case_is_placed_typed_and_never_fitted(open_window):
    user = open_window(framed(two_points()))
    source = user.scene.source
    user.keys("Q")
    user.drag((1, 0), (2, -2))
    assert user.scene.display.case == pytest.approx((2, -2), abs=0.02)
    assert user.sees(user.workspace.theme.target, (1, -2))
    user.keys("Shift+Q")
    dialog = user.window.findChild(CaseDialog)
    dialog.fields[1].setText("1")
    user.type(dialog.fields[0], "-2.5")
    user.refocus()
    found = answer(user.workspace.state, np.array(user.scene.display.case))
    assert found.heading == "New case: no"
    assert {("score f(x)", "−2.5"), ("  x₁", "+2.5")} <= set(found.rows)
    assert ("This loss gives scores, not probabilities.", "") in found.rows
    user.keys("Q")
    assert user.scene.display.case is None
    assert user.scene.source is source


@pytest.mark.parametrize(
    ("classes", "threshold", "model"),
    [
        ((1, 2), 0.7, {"scale": "standard"}),
        ((0, 1, 2), 0, {}),
        ((0, 1, 2), 0, {"multiclass": "joint"}),
    ],
)
def test_the_smallest_change_is_cvxpys(classes, threshold, model):
    state = fit_state_of(replace(iris(classes=classes, **model), threshold=threshold))
    x, unit = state.scene.dataset.X[60], state.fit.setup.scaling.unit
    rows = state.fit.coefficients
    rows = np.array([[0, 0, 0, 0, threshold], rows[0]]) if len(rows) == 1 else rows
    own, least = (rows @ [*x, 1]).argmax(), []
    for lead in np.delete(rows[own] - rows, own, axis=0):
        z = cp.Variable(4)
        objective = cp.Minimize(cp.norm((z - x) / unit))
        least.append(cp.Problem(objective, [lead[:-1] @ z + lead[-1] <= 0]).solve())
    flipped = answer(state, x).flipped
    assert np.linalg.norm((flipped - x) / unit) == pytest.approx(min(least), rel=1e-6)
    assert (rows @ [*(x + 1.001 * (flipped - x)), 1]).argmax() != own


def test_a_curved_fit_answers_without_a_smallest_change():
    state = fit_state_of(iris(kernel="rbf", loss="logistic"))
    found = answer(state, state.scene.dataset.X[0])
    assert (found.heading, found.flipped) == ("New case: setosa", None)
