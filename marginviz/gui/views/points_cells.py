"""How a cell of the table of points looks."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from marginviz.gui.plots.glyphs import class_glyph, held_out_glyph
from marginviz.gui.plots.icons import glyph_icon
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.views.points_model import CLASS, Index, PointsModel
from marginviz.gui.widgets.theme import styled, translucent

_Feature = QStyleOptionViewItem.ViewItemFeature
_TEXT = _Feature.HasDisplay
_TEXT_AND_ICON = _TEXT | _Feature.HasDecoration
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class PointsCells(QStyledItemDelegate):
    """One call into Python for each cell. Qt's own delegate makes eight, which stalls a drag."""

    def __init__(self, workspace: Workspace, model: PointsModel) -> None:
        super().__init__(model)
        self._workspace, self._model = workspace, model
        styled(self, self._restyle)

    def _restyle(self) -> None:
        theme = self._workspace.theme
        self._tint = QBrush(translucent(theme.highlight, 0.35))
        self._icons = {
            (sign, tested): glyph_icon(glyph(theme, sign, 11))
            for sign in (-1, 1)
            for tested, glyph in ((False, class_glyph), (True, held_out_glyph))
        }

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        line, column = index.row(), index.column()
        option.text, option.displayAlignment = self._model.text(line, column), _RIGHT
        option.features = _TEXT_AND_ICON if column == CLASS else _TEXT
        if column == CLASS:
            option.icon = self._icons[self._model.kind(line)]
        if self._model.is_marked(line):
            option.backgroundBrush = self._tint
