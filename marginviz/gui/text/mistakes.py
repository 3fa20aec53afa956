"""The texts that the fit gets wrong, the worst first."""

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from marginviz.gui.text.bench import TextBench
from marginviz.gui.widgets.labels import label
from marginviz.gui.widgets.layouts import column, on_paper
from marginviz.gui.widgets.plain_table import PlainTable
from marginviz.gui.widgets.theme import styled
from marginviz.learn.prose import counted, steady

_MOST_LISTED = 500


class Mistakes(QWidget):
    #: The index of the text that the user points at or has moved to, or None.
    pointed = Signal(object)

    def __init__(self, workspace: TextBench) -> None:
        super().__init__()
        on_paper(self)
        self._workspace = workspace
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
        workspace.fitted.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)

    def _point_at(self, line: int) -> None:
        fit = self._workspace.fit
        if fit and 0 <= line < len(fit.mistakes):
            self.pointed.emit(int(fit.mistakes[line]))

    def _refresh(self) -> None:
        fit = self._workspace.fit
        if fit is None or not self.isVisible():
            self.table.display([])
            self.note.setText("")
            return
        corpus, count = fit.experiment.corpus, len(fit.mistakes)
        self.table.display(
            [
                (
                    " ".join(corpus.texts[k][:1000].split()),
                    corpus.class_names[int(corpus.y[k] > 0)],
                    steady(fit.scores[k], 2),
                    "test" if fit.held_out[k] else "training",
                )
                for k in fit.mistakes[:_MOST_LISTED]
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
