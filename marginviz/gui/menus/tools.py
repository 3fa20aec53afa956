"""The commands that choose a class, a mouse tool, or setting the line by hand."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QApplication, QWidget

from marginviz.gui.panels.by_hand_bar import set_by_hand
from marginviz.gui.plane.tools import TOOLS, Toolbox
from marginviz.gui.plots.glyphs import glyph_icon, marker
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.labels import tip
from marginviz.gui.widgets.menu import Menu, literal
from marginviz.gui.widgets.theme import styled, text_width

_WIDEST_NAME = "not versicolor  "
_BY_HAND = "Move the line yourself, and compare your objective with the optimum. Key: H"
_CURVED = "Only a straight line can be set by hand. Use the linear kernel."


class ToolsMenu(Menu):
    def __init__(self, workspace: Workspace, toolbox: Toolbox, window: QWidget) -> None:
        super().__init__("&Tools", window)
        self._workspace, self._toolbox = workspace, toolbox
        hint = "A click adds this class, and a right-click the other."
        self.classes = [
            self.add_choice("", partial(toolbox.set_class, label), str(label + 1), hint)
            for label in range(len(workspace.theme.classes))
        ]
        self.addSeparator()
        self.tools = {
            tool: self.add_choice(tool.title, partial(toolbox.set_tool, tool), tool.key, tool.hint)
            for tool in TOOLS
        }
        self.addSeparator()
        self.by_hand = self.add_toggle("By &hand", partial(set_by_hand, workspace), "H")
        styled(self, self._draw_icons)
        toolbox.changed.connect(self._refresh)
        workspace.document.changed.connect(self._refresh)
        styled(self, self._refresh)

    def _draw_icons(self) -> None:
        for label, action in enumerate(self.classes):
            action.setIcon(glyph_icon(marker(self._workspace.theme, label, 12)))
            action.setIconVisibleInMenu(False)

    def _refresh(self) -> None:
        scene, metrics = self._workspace.scene, QFontMetrics(QApplication.font())
        for label, name in enumerate(scene.source.class_names):
            text = metrics.elidedText(name, Qt.TextElideMode.ElideRight, text_width(_WIDEST_NAME))
            self.classes[label].setText(literal(text))
            self.classes[label].setChecked(label == self._toolbox.label)
        for tool, action in self.tools.items():
            action.setChecked(tool is self._toolbox.tool)
        self.by_hand.setEnabled(scene.model.is_linear)
        self.by_hand.setToolTip(tip(_BY_HAND if self.by_hand.isEnabled() else _CURVED))
        self.by_hand.setChecked(scene.hand is not None)
