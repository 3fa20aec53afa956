"""The menus and the toolbar, and which of their actions each page shows."""

from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QMenuBar

from marginviz.data.builtin import DATA_SETS
from marginviz.gui.app.toolbar import Toolbar
from marginviz.gui.controllers.appearance import SCHEMES, Appearance
from marginviz.gui.controllers.lesson import LessonController
from marginviz.gui.controllers.pages import Pages
from marginviz.gui.controllers.save import SaveController
from marginviz.gui.menus.convention import ConventionMenu
from marginviz.gui.menus.edit import EditMenu
from marginviz.gui.menus.export import ExportMenu
from marginviz.gui.menus.file import FileMenu
from marginviz.gui.menus.help import HelpMenu
from marginviz.gui.menus.lessons import LessonsMenu
from marginviz.gui.menus.tools import ToolsMenu
from marginviz.gui.menus.view import ViewMenu
from marginviz.gui.menus.what_if import WhatIfMenu
from marginviz.gui.panels.data_panel import load_built_in
from marginviz.gui.panels.docks import Docks
from marginviz.gui.panels.plane_panel import PlanePanel
from marginviz.gui.plane.tools import Toolbox
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.menu import Menu, all_actions
from marginviz.scene.concealment import Concealment


class MenuBar(QMenuBar):
    def __init__(
        self,
        workspace: Workspace,
        toolbox: Toolbox,
        plane_panel: PlanePanel,
        docks: Docks,
        pages: Pages,
        appearance: Appearance,
        save_controller: SaveController,
        lesson_controller: LessonController,
    ) -> None:
        super().__init__(window := pages.window())
        self._pages, self._appearance = pages, appearance
        plane = plane_panel.plane
        self.lessons = LessonsMenu(lesson_controller, window)
        self.export = ExportMenu(pages, plane)
        self.file = FileMenu(save_controller, pages, self.lessons.open_path)
        self.file.addMenu(self.export)
        self.edit = EditMenu(workspace, toolbox, pages)
        data = Menu("&Data", window)
        data.addActions([self.file.open, self.file.paste])
        data.addSeparator()
        for name, data_set in DATA_SETS.items():
            data.add(data_set.title, partial(load_built_in, workspace, name))
        self.tools = ToolsMenu(workspace, toolbox, window)
        self.what_if = WhatIfMenu(workspace, toolbox, window)
        self.view = ViewMenu(workspace, plane, docks)
        self.help = HelpMenu(self)
        of_the_plane = data, self.tools, plane_panel.timeline.menu, self.what_if
        self.all = self.file, self.edit, *of_the_plane, self.view, self.lessons, self.help
        for menu in self.all:
            self.addMenu(menu)
        self._plane_only = {
            action for menu in (self.edit, *of_the_plane, self.view) for action in all_actions(menu)
        }
        self._plane_only |= {self.file.paste, *(menu.menuAction() for menu in of_the_plane)}
        self._plane_only -= {self.file.open, self.edit.undo, self.edit.redo}
        self._plane_only -= {*self.edit.relabel.actions()}
        self._add_window_actions()
        self.toolbar = self._build_toolbar()
        pages.turned.connect(self.refresh)
        self.what_if.ask.toggled.connect(self.refresh)
        self.tools.classes_changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        """An action that is not visible has no shortcut either."""
        on_text, presenting = self._pages.on_text, self._appearance.presenting
        self.edit.name_classes()
        self.to_plane.setChecked(not on_text)
        self.to_text.setChecked(on_text)
        self.present.setChecked(presenting)
        for name, action in self.schemes.items():
            action.setChecked(name == self._appearance.scheme)
        for action in self._plane_only:
            action.setVisible(not on_text and action not in self.tools.unused)
        hidden: set[QAction | QMenu] = {*self.tools.unbuttoned}
        if not self.what_if.ask.isChecked():
            hidden.add(self.what_if.ask)
        if on_text:
            hidden |= {*self._plane_only, self.what_if}
        self.toolbar.set_hidden_items(hidden)
        # Hiding the menu bar would switch its shortcuts off.
        self.setMaximumHeight(0 if presenting else 1000)

    def _add_window_actions(self) -> None:
        """These apply to both pages."""
        view, turn = self.view, self._pages.turn_to
        self.convention = ConventionMenu(self._pages)
        self.edit.addSeparator()
        self.edit.addMenu(self.convention)
        self.file.addSeparator()
        self.file.add("&Quit", self.window().close, "Ctrl+Q")
        view.addSeparator()
        self.to_plane = view.add_choice(
            "Plane", partial(turn, False), "Ctrl+Shift+P", "Points on a plane."
        )
        self.to_text = view.add_choice(
            "Text", partial(turn, True), "Ctrl+T", "Sentences as bags of words."
        )
        themes = view.add_menu("&Theme")
        self.schemes = {
            name: themes.add_choice(title, partial(self._appearance.set_scheme, name))
            for name, title in SCHEMES.items()
        }
        themes.triggered.connect(self.refresh)
        explanation = "Let a class guess the line, or draw it by hand, before it is shown."
        self.conceal = view.add_toggle("Hide the fit", self._conceal, "Shift+H", explanation)
        self._pages.fit_changed.connect(self._show_concealment)
        explanation = "Full screen: a large plane, and only the controls that you call for."
        self.present = view.add_toggle(
            "&Present", self._appearance.set_presenting, "F5", explanation
        )

    def _conceal(self, hidden: bool) -> None:
        workspace = self._pages.workspace
        workspace.live.conceal(Concealment.FIT) if hidden else workspace.reveal()

    def _show_concealment(self) -> None:
        self.conceal.setChecked(self._pages.workspace.live.concealment is Concealment.FIT)

    def _build_toolbar(self) -> Toolbar:
        bar = Toolbar()
        self.file.open.setIconText("Open")
        bar.add(self.to_plane, self.to_text, role="page")
        bar.add_gap()
        bar.add(*self.tools.classes[:4], role="class")
        bar.add(*self.tools.classes[4:], role="class", expendable=2)
        bar.add_gap()
        self.what_if.ask.setIconText("Ask")
        bar.add(*self.tools.tools.values(), self.what_if.ask)
        bar.add_gap()
        bar.add(self.view.snap, expendable=5)
        bar.add(self.view.fit, expendable=2)
        bar.add(self.tools.by_hand)
        bar.add_menu(self.what_if, "Pin this fit, or compare it with others.")
        bar.add_gap(stretching=True)
        bar.add(self.edit.undo, self.edit.redo, expendable=3)
        bar.add_gap()
        bar.add(self.file.open, expendable=4)
        bar.add_menu(self.export, "A picture, an animation, the results, or a script.", 1)
        bar.add(self.present)
        return bar
