"""The Text page, which only puts its panels together."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSplitter, QTabWidget, QWidget

from marginviz.data.text.builtin import rare_feature
from marginviz.gui.text.bench import TextBench
from marginviz.gui.text.mistakes import Mistakes
from marginviz.gui.text.score_chart import ScoreChart
from marginviz.gui.text.sentence_panel import SentencePanel
from marginviz.gui.text.sidebar import TextSidebar
from marginviz.gui.text.steps import Steps
from marginviz.gui.text.strengths import Strengths
from marginviz.gui.text.words import Words
from marginviz.gui.widgets.labels import NumberRow, label
from marginviz.gui.widgets.layouts import boxed, column, on_paper, row, scrolling
from marginviz.gui.widgets.theme import Theme, line_height, styled
from marginviz.scene.text.fit import TextFit

_FIGURES = {
    "training error": "The share of the training texts with y·f(x) ≤ 0.",
    "test error": "The same for the held-out texts, which the fit has never seen.",
    "support vectors": "The training texts with y·f(x) ≤ 1.",
    "weights": "How many weights are not zero. ℓ₁ makes them few.",
}


class TextPage(QWidget):
    status_message = Signal(str)

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.workspace = workspace = TextBench(theme, self)
        self._corpus = workspace.experiment.corpus
        self.sidebar = TextSidebar(workspace)
        self.about = label("", "note", wrap=True)
        self.scores, self.words, self.sentence_panel = (
            ScoreChart(workspace),
            Words(workspace),
            SentencePanel(workspace),
        )
        middle = column(self.about, self.scores, self.sentence_panel, self.words, spacing=6)
        middle.setContentsMargins(12, 8, 12, 4)
        middle.setStretch(1, 1)
        middle.setStretch(3, 1)
        on_paper(centre := boxed(middle))
        self.figures = NumberRow(_FIGURES)
        self.strengths, self.mistakes, self.steps = (
            Strengths(workspace),
            Mistakes(workspace),
            Steps(workspace),
        )
        self.tabs = QTabWidget(documentMode=True)
        for tab, title in (
            (self.strengths, "Choosing C"),
            (self.mistakes, "Mistakes"),
            (self.steps, "Steps"),
        ):
            self.tabs.addTab(tab, title)
        splitter = QSplitter(Qt.Orientation.Horizontal, childrenCollapsible=False)
        splitter.addWidget(scrolling(centre))
        splitter.addWidget(scrolling(boxed(column(self.figures, self.tabs))))
        splitter.setSizes([1300, 900])
        self.setLayout(row(self.sidebar, splitter, spacing=0))
        styled(self, lambda: self.about.setVisible(workspace.theme.zoom == 1))
        styled(self, lambda: self.scores.setMinimumHeight(9 * line_height()))
        self.sentence_panel.scored.connect(self.scores.show_typed)
        self.mistakes.pointed.connect(self.scores.mark)
        for signal in (workspace.changed, workspace.fitted):
            signal.connect(self.refresh)

    def show_tab(self, title: str) -> None:
        titles = [self.tabs.tabText(index) for index in range(self.tabs.count())]
        self.tabs.setCurrentIndex(titles.index(title))

    def refresh(self) -> None:
        workspace = self.workspace
        corpus = workspace.experiment.corpus
        self.about.setText(f"{corpus.summary}. {corpus.note}".strip())
        self.figures.display(_figures(workspace.fit) if workspace.fit else None)
        if corpus is not self._corpus:
            if rare_feature() in (corpus, self._corpus):
                self.tabs.setCurrentWidget(
                    self.steps if corpus is rare_feature() else self.strengths
                )
            self._corpus = corpus
        self.status_message.emit(workspace.message)


def _figures(fit: TextFit) -> list[str | None]:
    summary = fit.summary
    return [
        f"{summary.training_error:.1%}",
        None if summary.test_error is None else f"{summary.test_error:.1%}",
        None if summary.support_vectors is None else f"{summary.support_vectors:,}",
        f"{np.count_nonzero(fit.w):,}",
    ]
