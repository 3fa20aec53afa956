"""How the objective is written: the convention, which is kept between runs, and ν."""

from functools import partial

from marginviz.gui.controllers.pages import Pages
from marginviz.gui.state.convention import remember_convention
from marginviz.gui.widgets.labels import tip
from marginviz.gui.widgets.menu import Menu
from marginviz.learn.objective.conventions import CONVENTIONS
from marginviz.scene.strength_edits import NU_EXPLANATION, in_form, nu_obstacle


class ConventionMenu(Menu):
    """The convention is that of both pages. ν is for the page on show."""

    def __init__(self, pages: Pages) -> None:
        super().__init__("&Convention and ν", pages.window(), toolTipsVisible=True)
        self._pages = pages
        self.choices = {
            name: self.add_choice(each.title, partial(self._choose, name), None, each.description)
            for name, each in CONVENTIONS.items()
        }
        self.addSeparator()
        self.nu = self.add_toggle("Give the &strength as ν", self._use_nu)
        pages.scene_changed.connect(self._refresh)
        self._refresh()

    def _choose(self, name: str) -> None:
        remember_convention(name)
        for workspace in self._pages.workspaces:
            workspace.set_model(workspace.model.with_convention(name), "change the convention")
        self._refresh()

    def _use_nu(self, wanted: bool) -> None:
        workspace = self._pages.workspace
        model = in_form(workspace.scene, workspace.state, "nu" if wanted else "C")
        workspace.set_model(model, f"switch to {model.symbol}")

    def _refresh(self) -> None:
        scene = self._pages.workspace.scene
        for name, action in self.choices.items():
            action.setChecked(name == scene.model.convention)
        is_nu, obstacle = scene.model.form == "nu", nu_obstacle(scene)
        self.nu.setChecked(is_nu)
        self.nu.setEnabled(is_nu or not obstacle)
        self.nu.setToolTip(tip(obstacle or NU_EXPLANATION))
