"""The commands that choose a class, a mouse tool, setting the line by hand, or a search."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QFontMetrics
from PySide6.QtWidgets import QApplication, QWidget

from marginviz.data.column_selection import MOST_CLASSES
from marginviz.gui.panels.by_hand_bar import set_by_hand
from marginviz.gui.plane.tools import TOOLS, Toolbox
from marginviz.gui.plots.glyphs import glyph_icon, marker
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.labels import tip
from marginviz.gui.widgets.menu import Menu, literal
from marginviz.gui.widgets.theme import styled, text_width
from marginviz.scene.edits import new_class_name
from marginviz.scene.searches import RANKING, search_options

_WIDEST_NAME = "not versicolor  "
_BY_HAND = "Move the line yourself, and compare your objective with the optimum. Key: H"
#: With more classes than this, a button has room for its number only.
_MOST_NAMED = 4


class ToolsMenu(Menu):
    classes_changed = Signal()

    def __init__(self, workspace: Workspace, toolbox: Toolbox, window: QWidget) -> None:
        super().__init__("&Tools", window)
        self._workspace, self._toolbox, self._window = workspace, toolbox, window
        self._source = workspace.scene.source
        self._shown: object = None
        hint = "A click adds this class, and a right-click the next."
        self.classes = [
            self.add_choice(
                f"Class {k + 1}", partial(toolbox.set_class, k), str(k + 1) * (k < 9), hint
            )
            for k in range(MOST_CLASSES)
        ]
        #: Of those, the ones that stand for no class, and the ones that get no button.
        self.unused: list[QAction] = []
        self.unbuttoned: list[QAction] = []
        self.addSeparator()
        self.tools = {
            tool: self.add_choice(tool.title, partial(toolbox.set_tool, tool), tool.key, tool.hint)
            for tool in TOOLS
        }
        self.addSeparator()
        self.by_hand = self.add_toggle("By &hand", partial(set_by_hand, workspace), "H")
        self.addSeparator()
        self.searches = {
            kind: self.add("", partial(self._search, kind), None, explanation)
            for kind, _, explanation in search_options(workspace.model)
        }
        styled(self, self._draw_icons)
        toolbox.changed.connect(self._refresh)
        workspace.throttle.scene_changed.connect(self._refresh)
        styled(self, self._refresh)

    def _draw_icons(self) -> None:
        for label, action in enumerate(self.classes):
            action.setIcon(glyph_icon(marker(self._workspace.theme, label, 12)))
            action.setIconVisibleInMenu(False)

    def _refresh(self) -> None:
        scene, toolbox = self._workspace.scene, self._toolbox
        before, self._source = self._source, scene.source
        count = len(scene.source.class_names)
        if toolbox.label > count or (toolbox.label == count and not scene.source.continues(before)):
            toolbox.label = count - 1
        self._name_classes()
        for label, action in enumerate(self.classes):
            action.setChecked(label == toolbox.label)
        for tool, action in self.tools.items():
            action.setChecked(tool is toolbox.tool)
        obstacle = scene.line_obstacle
        self.by_hand.setEnabled(obstacle is None)
        self.by_hand.setToolTip(tip(obstacle or _BY_HAND))
        self.by_hand.setChecked(scene.hand is not None)
        for kind, title, _ in search_options(scene.model):
            text = f"&Rank {title.lower()}" if kind == RANKING else f"Search {title}"
            self.searches[kind].setText(text)

    def _search(self, kind: str) -> None:
        from marginviz.gui.views.search_view import SearchView  # It would slow a launch.

        self._workspace.view_requested.emit("Search")
        if view := self._window.findChild(SearchView):
            view.show_search(kind)

    def _name_classes(self) -> None:
        """After the classes that there are comes one that a click would begin."""
        source, metrics = self._workspace.scene.table_source, QFontMetrics(QApplication.font())
        names, adding = source.class_names, self._toolbox.label == len(source.class_names)
        if (shown := (names, adding, source.origin, metrics.height())) == self._shown:
            return
        self._shown = shown
        for k, name in enumerate([*names, new_class_name(source)][:MOST_CLASSES]):
            text = metrics.elidedText(name, Qt.TextElideMode.ElideRight, text_width(_WIDEST_NAME))
            self.classes[k].setText(literal(text if k < len(names) else f"New class: {text}"))
            self.classes[k].setIconText(literal(text) if len(names) <= _MOST_NAMED else str(k + 1))
        self.unused = self.classes[len(names) + 1 :]
        self.unbuttoned = self.classes[len(names) + adding :]
        self.classes_changed.emit()
