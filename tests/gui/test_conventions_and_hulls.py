from dataclasses import replace

import pytest

from marginviz.cli import main
from marginviz.explain.formulas import objective_tex
from marginviz.gui.panels.formula import ObjectiveFormula, typeset
from marginviz.gui.state.convention import remember_convention
from marginviz.io.scene_file import scene_to_bytes
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.schemes import OneVsRest
from marginviz.scene.scene import opening_scene
from tests.gui.user import built_in, framed, scene_of


def test_switching_the_convention_keeps_the_line_and_halves_the_objective(user):
    menu, before = user.window.menus.convention, user.fit
    user.pick(menu, menu.choices["textbook"])
    assert user.window.sidebar.model.strength.field.text() == "1"
    assert user.fit.theta == pytest.approx(before.theta)
    assert user.fit.objective == pytest.approx(before.objective / 2)
    assert user.window.pages.text.workspace.model.convention == "textbook"
    user.keys("Ctrl+Z")
    assert menu.choices["lecture"].isChecked()


def test_only_a_new_scene_takes_the_remembered_convention(qapp, tmp_path, monkeypatch):
    opened, saved = [], tmp_path / "old.marginviz"
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr(
        "marginviz.gui.app.application.run_window", lambda scene, *_: opened.append(scene.model)
    )
    saved.write_bytes(scene_to_bytes(opening_scene()))
    remember_convention("textbook")
    for arguments in ([], [str(saved)], ["iris", "--C", "3"]):
        assert main(arguments) == 0
    found = [(model.convention, model.C) for model in opened]
    assert found == [("textbook", 1), ("lecture", 2), ("lecture", 3)]


def test_nu_takes_over_from_c_and_gives_way_to_it(user):
    menu, panel, before = user.window.menus.convention, user.window.sidebar.model, user.fit
    assert not panel.strength.form.buttons["nu"].isVisible()
    user.pick(menu, menu.nu)
    assert user.fit.theta == pytest.approx(before.theta, abs=1e-4)
    assert "Equivalent C = 2\n" in panel.strength.equivalents.text()
    user.slide(panel.strength.slider, 0.1, 0.5)
    assert user.scene.model.strength == pytest.approx(0.5, abs=0.1)
    C = user.fit.C
    user.choose(panel.choices["loss"].editor, "Logistic")
    assert (user.scene.model.form, user.scene.model.C) == ("C", pytest.approx(C, rel=1e-5))
    assert not menu.nu.isEnabled()


@pytest.mark.parametrize(
    ("name", "nu", "words"), [("overlapping", 0.1, "part above"), ("imbalanced", 0.9, "at most")]
)
def test_a_nu_with_no_fit_is_explained_and_mended(open_window, name, nu, words):
    user = open_window(built_in(name, form="nu", strength=nu))
    assert words in user.status
    user.press(user.plane.banner.button)
    assert (user.scene.model.form, user.fit.status) == ("nu", "optimal")


def test_the_hulls_and_their_shortest_segment_are_drawn_when_asked_for(open_window):
    negative, positive = [(-2.5, -2), (-2.5, 2), (-1, 1)], [(1, -2), (1, 2), (2.5, 0)]
    user = open_window(framed(scene_of(negative, positive, hard=True)))
    view, theme = user.window.menus.view, user.window.workspace.theme
    inside = user.colour_at((-2, 0.5))
    assert not user.sees(theme.target, (-0.5, 1))
    user.pick(view, view.hulls)
    assert user.sees(theme.target, (-0.5, 1))
    assert user.colour_at((-2, 0.5)) != pytest.approx(inside)


def test_the_formula_follows_the_convention_and_says_that_w_is_scaled(open_window):
    model = ModelSpec("logistic", convention="textbook", scale="standard")
    tex = objective_tex(model)
    assert (r"\frac{1}{2}" in tex, r"\ln" in tex, r"\log_2" in tex) == (True, True, False)
    assert objective_tex(ModelSpec(hard=True)).endswith(r"\|\mathbf{w}\|^2")
    assert typeset((objective_tex(ModelSpec(form="nu"), OneVsRest, weighted=True), "black"))
    user = open_window(replace(opening_scene(), model=model))
    assert "scaled" in user.window.findChild(ObjectiveFormula).footnote
