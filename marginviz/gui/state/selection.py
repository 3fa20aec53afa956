"""The points that the user has selected or is hovering over, shared by all views."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from marginviz.gui.state.document import Document
from marginviz.learn.arrays import Indices
from marginviz.learn.dataset import Dataset

NO_ROWS: Indices = np.empty(0, dtype=np.intp)


class Selection(QObject):
    """Points are named by their rows in the scene's table, which outlive a move or a flip."""

    hovered_changed = Signal()
    selection_changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document, self._source = document, document.scene.source
        self.hovered = NO_ROWS
        self.selected = NO_ROWS
        document.changed.connect(self._forget_vanished)

    @property
    def subject(self) -> Indices:
        """What a command acts on: the selection, or else the point under the mouse."""
        return self.selected if len(self.selected) else self.hovered

    def is_selected(self, row: int) -> bool:
        place = int(self.selected.searchsorted(row))
        return place < len(self.selected) and bool(self.selected[place] == row)

    def hover(self, row: int | None) -> None:
        rows = NO_ROWS if row is None else np.array([row], dtype=np.intp)
        if not np.array_equal(rows, self.hovered):
            self.hovered = rows
            self.hovered_changed.emit()

    def select(self, rows: Indices) -> None:
        rows = np.sort(rows)
        if not np.array_equal(rows, self.selected):
            self.selected = rows
            self.selection_changed.emit()

    def _forget_vanished(self) -> None:
        old, self._source = self._source, self._document.scene.source
        if not self._source.keeps_rows_of(old):
            self.hover(None)
            self.select(NO_ROWS)


def indices_of(rows: Indices, points: Dataset) -> Indices:
    """Where these table rows stand among the points, leaving out any that are not there."""
    if not len(points):
        return NO_ROWS
    if points.rows[-1] == len(points) - 1:  # No row is left out, which spares a search.
        return rows.compress(rows < len(points))
    places = np.minimum(np.searchsorted(points.rows, rows), len(points) - 1)
    return places.compress(points.rows[places] == rows)
