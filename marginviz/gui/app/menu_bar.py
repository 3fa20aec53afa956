"""Arranging the commands in the menus and on the toolbar, for each page and for presenting."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from marginviz.data.builtin import DATA_SETS
from marginviz.gui.app.toolbar import Toolbar
from marginviz.gui.panels.data_panel import load_built_in
from marginviz.gui.widgets.actions import make_action

if TYPE_CHECKING:
    from marginviz.gui.app.window import MainWindow


class MenuBar(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        turn = window.pages.turn_to
        self.to_plane = make_action(
            self, "Plane", partial(turn, False), "Ctrl+Shift+P", "Points on a plane."
        )
        self.to_text = make_action(
            self, "Text", partial(turn, True), "Ctrl+T", "Sentences as bags of words."
        )
        for action in (self.to_plane, self.to_text):
            action.setCheckable(True)
        self._plane_only: list[QAction] = []
        self._build_menus()
        self.toolbar = self._build_toolbar()
        window.addToolBar(self.toolbar)
        window.pages.turned.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        """An action that is not visible has no shortcut either."""
        window = self._window
        on_text, presenting = window.pages.on_text, window.appearance.presenting
        self.to_plane.setChecked(not on_text)
        self.to_text.setChecked(on_text)
        for action in self._plane_only:
            action.setVisible(not on_text)
        withheld: set[QAction | QMenu] = set()
        if on_text:
            withheld |= {*self._plane_only, window.what_if.menu, window.export_menu.menu}
        if presenting:
            withheld |= {window.view_menu.snap, window.file_menu.open, window.export_menu.menu}
        else:
            withheld.add(window.lessons.menu)
        self.toolbar.withhold(withheld)
        # Hiding the menu bar would switch its shortcuts off.
        window.menuBar().setMaximumHeight(0 if presenting else 1000)

    def _build_menus(self) -> None:
        window, timeline = self._window, self._window.plane_panel.timeline
        bar = window.menuBar()
        files = bar.addMenu("&File")
        window.file_menu.fill(files)
        files.addMenu(window.export_menu.menu)
        self._for_plane(files, but=[window.file_menu.open])
        files.addSeparator()
        files.addAction(make_action(self, "&Quit", window.close, "Ctrl+Q"))
        edit = bar.addMenu("&Edit")
        window.edit_menu.fill(edit)
        self._for_plane(edit)
        first = edit.actions()[0]
        edit.insertActions(first, [window.undo_menu.undo, window.undo_menu.redo])
        edit.insertSeparator(first)
        data = bar.addMenu("&Data")
        data.addActions([window.file_menu.open, window.file_menu.paste])
        data.addSeparator()
        for name, data_set in DATA_SETS.items():
            data.addAction(
                make_action(self, data_set.title, partial(load_built_in, window.workspace, name))
            )
        window.tools_menu.fill(tools := bar.addMenu("&Tools"))
        descent = bar.addMenu("De&scent")
        descent.addActions([timeline.play, timeline.forward, timeline.back, timeline.restart])
        bar.addMenu(window.what_if.menu)
        for menu in (data, tools, descent, window.what_if.menu):
            self._for_plane(menu, but=[window.file_menu.open])
            self._plane_only.append(menu.menuAction())
        view = bar.addMenu("&View")
        window.view_menu.fill(view)
        window.docks.fill(view)
        self._for_plane(view)
        view.addSeparator()
        view.addActions([self.to_plane, self.to_text])
        window.appearance.fill(view)
        bar.addMenu(window.lessons.menu)
        window.help_menu.fill(bar.addMenu("&Help"))

    def _for_plane(self, menu: QMenu, but: list[QAction] | None = None) -> None:
        for action in menu.actions():
            if action not in (but or []):
                self._plane_only.append(action)
            if isinstance(inner := action.menu(), QMenu):
                self._for_plane(inner)

    def _build_toolbar(self) -> Toolbar:
        window, bar = self._window, Toolbar()
        window.file_menu.open.setIconText("Open")
        bar.add(self.to_plane, self.to_text, role="page")
        bar.add_gap()
        bar.add(*window.tools_menu.classes.values(), role="class")
        bar.add_gap()
        bar.add(*window.tools_menu.tools.values())
        bar.add_gap()
        bar.add(window.view_menu.snap, expendable=5)
        bar.add(window.view_menu.fit, expendable=2)
        bar.add(window.tools_menu.by_hand)
        bar.add_menu(window.what_if.menu, "Pin this fit, or compare it with others.")
        bar.add_gap(stretching=True)
        bar.add(window.undo_menu.undo, window.undo_menu.redo, expendable=3)
        bar.add_gap()
        bar.add(window.file_menu.open, expendable=4)
        bar.add_menu(
            window.export_menu.menu, "A picture, an animation, the points, or a script.", 1
        )
        bar.add_menu(window.lessons.menu, "Begin a lesson.", 1)
        bar.add(window.appearance.present)
        return bar
