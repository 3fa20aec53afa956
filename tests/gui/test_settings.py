import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from marginviz.data.builtin import DATA_SETS
from marginviz.explain.status import fit_state_of
from marginviz.learn.objective.losses import LOSSES
from tests.gui.user import built_in


def test_sliding_c_down_widens_the_margin_in_one_undo_step(user):
    strength, margin = user.window.sidebar.model.strength, user.fit.margin
    user.slide(strength.slider, 0.45, 0.4, 0.3)
    assert user.fit.margin > 1.5 * margin
    assert float(strength.field.text()) == user.scene.model.C < 0.1
    assert user.undo_steps == ["change C"]


def test_c_and_lambda_are_one_setting(user):
    strength = user.window.sidebar.model.strength
    user.type(strength.field, "1/4")
    theta = user.fit.theta
    assert "scikit-learn's C = 0.125" in strength.equivalents.text()
    user.press(strength.form.buttons["lambda"])
    assert strength.field.text() == "4"
    assert strength.slider.value() > 0
    assert user.fit.theta == pytest.approx(theta)


def test_a_bad_strength_is_explained_and_changes_nothing(user):
    field = user.window.sidebar.model.strength.field
    for text, complaint in [("-1", "must be 0"), ("big", "not a number"), ("1,000", "two ways")]:
        user.type(field, text)
        assert complaint in field.error
    QTest.keyClick(field, Qt.Key_Escape)
    assert (field.text(), field.error, user.undo_steps) == ("2", "", [])


def test_the_hard_margin_on_iris_gives_the_textbook_lines(user):
    sidebar = user.window.sidebar
    user.press(sidebar.model.strength.hard)
    assert user.fit.theta == pytest.approx([-5 / 6, 10 / 3, -1 / 12])
    assert (user.scene.training.rows[user.fit.support] + 1).tolist() == [42, 44, 68]
    assert user.window.readouts.support.text() == "3"
    user.choose(sidebar.data.picker.across, "petal length")
    assert user.fit.theta == pytest.approx([22 / 17, 14 / 17, -322 / 85])


def test_every_loss_and_regulariser_shows_its_own_optimum(user):
    sidebar = user.window.sidebar
    for name, loss in LOSSES.items():
        user.choose(sidebar.model.choices["loss"].editor, loss.title)
        for regulariser, button in sidebar.model.choices["regulariser"].editor.buttons.items():
            assert button.isEnabled() != loss.scale_free
            if button.isEnabled():
                user.press(button)
                assert user.scene.model.regulariser == regulariser
            assert user.scene.model.loss == name
            assert user.fit.objective == pytest.approx(fit_state_of(user.scene).result.objective)


def test_bias_and_scaling_are_one_click_away(user):
    sidebar, free = user.window.sidebar, user.fit
    user.press(sidebar.model.more.toggle)
    user.press(sidebar.model.choices["bias"].editor.buttons["penalised"])
    penalised = user.fit
    assert abs(penalised.b) < abs(free.b)
    user.choose(
        sidebar.model.choices["scale"].editor, sidebar.model.choices["scale"].editor.itemText(1)
    )
    assert user.fit.problem.X.std(axis=0) == pytest.approx([1, 1])


def test_every_data_set_opens_with_all_its_points_in_view(user):
    for name, data_set in DATA_SETS.items():
        user.choose(user.window.sidebar.data.data_set, data_set.title)
        user.wait_until(lambda: user.workspace.settled)
        assert user.workspace.state.scene.source.recipe.name == name
        area = user.plane.area
        pixels = area.pixels(user.workspace.state.projection.places(user.scene.dataset))
        assert np.all((pixels > 0) & (pixels < area.size)), name


def test_one_species_can_stand_against_the_rest(user):
    user.choose(user.window.sidebar.data.picker.negative, "all the rest")
    assert (len(user.fit.m), user.scene.training.y.sum()) == (150, -50)


def test_a_generated_set_follows_its_size_noise_and_seed(open_window):
    user = open_window(built_in("overlapping"))
    data, errors = user.window.sidebar.data, user.fit.errors
    user.slide(data.noise_slider, 0.8, 1)
    assert user.fit.errors > errors
    before = user.scene.training.X
    user.press(data.reseed)
    assert not np.array_equal(user.scene.training.X, before)
    user.slide(data.size_slider, 0.2, 0)
    assert len(user.fit.m) == 4
