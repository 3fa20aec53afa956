"""The texts that the fit gets wrong, the worst first."""

import numpy as np
from PySide6.QtCore import QEvent, Signal

from marginviz.gui.state.workspace import Workspace
from marginviz.gui.views.view import View
from marginviz.gui.widgets.labels import label
from marginviz.gui.widgets.layouts import column
from marginviz.gui.widgets.plain_table import PlainTable
from marginviz.gui.widgets.theme import styled
from marginviz.learn.prose import counted, steady

_MOST_LISTED = 500


class MistakesView(View):
    #: The index of the text that the user points at or has moved to, or None.
    pointed = Signal(object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._listed: list[int] = []
        self.table = PlainTable("Mistakes", ["text", "label", "f", "set"], wide=0)
        self.table.setSelectionMode(PlainTable.SelectionMode.SingleSelection)
        self.table.setMouseTracking(True)
        # A mistake's score gives its label away, so a presentation can spare that column.
        styled(self, lambda: self.table.setColumnHidden(1, workspace.theme.zoom != 1))
        self.note = label("", "note", wrap=True)
        layout = column(self.table, self.note)
        layout.setContentsMargins(8, 4, 8, 6)
        self.setLayout(layout)
        self.table.cellEntered.connect(self._point_at)
        self.table.currentCellChanged.connect(self._point_at)

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)

    def _point_at(self, line: int) -> None:
        if 0 <= line < len(self._listed) and self.settled:
            self.pointed.emit(self._listed[line])

    def refresh(self) -> None:
        state, source = self.workspace.state, self.workspace.state.scene.corpus_source
        if state.outdated is not None:
            return
        if state.fit is None:
            self.table.display([])
            self.note.setText("")
            return
        corpus, held_out, m = source.corpus, source.held_out, state.figures["m"]
        mistakes, count = np.flatnonzero(state.wrong), int(state.wrong.sum())
        self._listed = mistakes[np.argsort(m[mistakes], kind="stable")][:_MOST_LISTED].tolist()
        self.table.display(
            [
                (
                    " ".join(corpus.texts[k][:1000].split()),
                    corpus.class_names[int(corpus.y[k] > 0)],
                    steady(corpus.y[k] * m[k], 2),
                    "test" if held_out[k] else "training",
                )
                for k in self._listed
            ]
        )
        listed = (
            f"The worst {_MOST_LISTED} are listed."
            if count > _MOST_LISTED
            else "Point at one to read it."
        )
        self.note.setText(
            f"{counted(count, 'mistake')}. {listed}" if count else "There are no mistakes."
        )
