"""The test error, and the confusion matrix of the held-out points."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from marginviz.gui.widgets.labels import NOTHING, FittedLabel, describe
from marginviz.learn.prose import isolated
from marginviz.scene.fit_state import FitState

_LONGEST_NAME = 12


class Confusion(QWidget):
    """A row for each true class, and a column for each class that the line says."""

    def __init__(self) -> None:
        super().__init__()
        self.errors = FittedLabel("equation")
        self.cells = [[FittedLabel("cell") for _ in range(2)] for _ in range(2)]
        self._truths = [FittedLabel("note") for _ in range(2)]
        self._verdicts = [FittedLabel("note") for _ in range(2)]
        describe(self, "Confusion matrix", "The held-out points, by true class and by verdict.")
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 6, 0, 0)
        grid.setSpacing(2)
        grid.addWidget(self.errors, 0, 0, 1, 3)
        for k in range(2):
            grid.addWidget(self._verdicts[k], 1, k + 1)
            grid.addWidget(self._truths[k], k + 2, 0)
            for place, cell in enumerate(self.cells[k]):
                grid.addWidget(cell, k + 2, place + 1)
            for centred in (self._verdicts[k], *self.cells[k]):
                centred.setAlignment(Qt.AlignmentFlag.AlignCenter)
        for place in range(3):
            grid.setColumnStretch(place, 1)
        self.hide()

    def show_matrix(self, shown: bool) -> None:
        for widget in (*self._truths, *self._verdicts, *self.cells[0], *self.cells[1]):
            widget.setVisible(shown)

    def display(self, state: FitState) -> None:
        source, fit = state.scene.source, state.fit
        matrix = state.test.confusion if state.test else None
        self.setVisible(source.holdout is not None)
        if source.holdout is None:
            return
        for k, full in enumerate(source.class_names):
            name = isolated(full if len(full) <= _LONGEST_NAME else full[: _LONGEST_NAME - 1] + "…")
            self._truths[k].setText(f"is {name}")
            self._verdicts[k].setText(f"says {name}")
            for place, cell in enumerate(self.cells[k]):
                cell.setText(NOTHING if matrix is None else f"{matrix[k, place]:,}")
        if fit is None or matrix is None or not matrix.any():
            self.errors.setText(f"test error {NOTHING}")
            return
        count, wrong = matrix.sum(), matrix.sum() - matrix.trace()
        self.errors.setText(
            f"training error {fit.errors / len(fit.m):.1%}, "
            f"test error {wrong / count:.1%} ({wrong:,} / {count:,})"
        )
