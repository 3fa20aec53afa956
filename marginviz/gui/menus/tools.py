"""The commands that choose a class, a mouse tool, or setting the line by hand."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QApplication, QWidget

from marginviz.gui.panels.hand_bar import set_by_hand
from marginviz.gui.plane.tools import TOOLS, Toolbox
from marginviz.gui.plots.glyphs import class_glyph
from marginviz.gui.plots.icons import glyph_icon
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
        self.classes = {
            sign: self.add_choice("", partial(toolbox.set_class, sign), key, hint)
            for sign, key in ((-1.0, "1"), (1.0, "2"))
        }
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
        for sign, action in self.classes.items():
            action.setIcon(glyph_icon(class_glyph(self._workspace.theme, sign, 12)))
            action.setIconVisibleInMenu(False)

    def _refresh(self) -> None:
        scene, metrics = self._workspace.scene, QFontMetrics(QApplication.font())
        for (sign, action), name in zip(
            self.classes.items(), scene.source.class_names, strict=True
        ):
            text = literal(
                metrics.elidedText(name, Qt.TextElideMode.ElideRight, text_width(_WIDEST_NAME))
            )
            action.setText(text)
            action.setChecked(sign == self._toolbox.sign)
        for tool, action in self.tools.items():
            action.setChecked(tool is self._toolbox.tool)
        self.by_hand.setEnabled(scene.model.is_linear)
        self.by_hand.setToolTip(tip(_CURVED if not scene.model.is_linear else _BY_HAND))
        self.by_hand.setChecked(scene.hand is not None)
