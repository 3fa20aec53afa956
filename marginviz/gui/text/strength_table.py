"""The path's figures at each decade of C."""

from PySide6.QtGui import QResizeEvent

from marginviz.gui.views.path_view import PathView
from marginviz.gui.widgets.labels import tip
from marginviz.gui.widgets.plain_table import PlainTable
from marginviz.gui.widgets.theme import line_height, styled, text_width, translucent
from marginviz.learn.prose import number
from marginviz.learn.scikit import ScikitStrength, scikit_strength
from marginviz.learn.solvers.solution import Status
from marginviz.learn.strength_path import FitSummary
from marginviz.scene.corpus_source import TABLE_C

_UNPROVED = "* This fit stopped short of a proved optimum."


class StrengthTable(PlainTable):
    """Clicking a row sets its strength."""

    def __init__(self, view: PathView) -> None:
        super().__init__("Results over C", [""] * 5)
        self._view = view
        styled(self, lambda: self.setFixedHeight((len(TABLE_C) + 2) * (line_height() + 5) + 4))
        self.chosen.connect(self._use_row)
        view.job.changed.connect(self._refresh)
        view.workspace.throttle.fit_changed.connect(self._refresh)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a narrow table scikit-learn's C gives way, as it is also under Strength."""
        super().resizeEvent(event)
        self.setColumnHidden(1, self.width() < 5 * text_width("learn's C "))

    @property
    def _fits(self) -> tuple[FitSummary, ...]:
        path = self._view.job.latest
        return path.fits[::2] if path else ()

    def _use_row(self, line: int) -> None:
        if line < len(self._fits):
            self._view.set_strength(self._fits[line].model.strength)

    def _refresh(self) -> None:
        workspace, fits = self._view.workspace, self._fits
        model = workspace.model
        self.setVisible(not model.strength_obstacle)
        scikit = [scikit_strength(fit.model, workspace.count) for fit in fits]
        theirs = scikit[0].parameter if scikit and scikit[0] else "C"
        headings = [model.symbol, f"scikit-\nlearn's {theirs}", "training\nerror", "test\nerror"]
        self.name_columns([*headings, "support\nvectors"])
        is_filling = self._view.job.running and len(fits) < len(TABLE_C)
        self.display([*map(_cells, fits, scikit), *[["…"] * 5] * is_filling])
        for line, fit in enumerate(fits):
            if fit.status is not Status.OPTIMAL:
                self.cell(line, 0).setToolTip(tip(_UNPROVED))
            for place in range(5 * (fit.model.strength == model.strength and not model.hard)):
                self.cell(line, place).setBackground(translucent(workspace.theme.highlight, 0.3))


def _cells(fit: FitSummary, scikit: ScikitStrength | None) -> list[str]:
    return [
        number(fit.model.strength) + ("" if fit.status is Status.OPTIMAL else "*"),
        number(scikit.value) if scikit else "–",
        f"{fit.training_error:.2%}",
        "–" if fit.test_error is None else f"{fit.test_error:.1%}",
        "–" if fit.support_vectors is None else f"{fit.support_vectors:,}",
    ]
