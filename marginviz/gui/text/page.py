"""The Text page, which only puts its panels together."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QSplitter, QTabWidget, QWidget

from marginviz.data.text.builtin import rare_feature
from marginviz.explain.term_weights import TermWeights
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.text.margin_chart import MarginChart
from marginviz.gui.text.mistakes import MistakesView
from marginviz.gui.text.sentence_panel import SentencePanel
from marginviz.gui.text.sidebar import TextSidebar
from marginviz.gui.text.strength_table import StrengthTable
from marginviz.gui.text.words import TopWordsPanel
from marginviz.gui.views.decisions_view import DecisionsView
from marginviz.gui.views.descent_view import DescentView
from marginviz.gui.views.path_view import PathView
from marginviz.gui.views.view import View
from marginviz.gui.widgets.labels import NumberRow, label
from marginviz.gui.widgets.layouts import boxed, column, on_paper, row, scrolling
from marginviz.gui.widgets.theme import line_height, styled
from marginviz.learn.result import BinaryResult
from marginviz.scene.fit_state import FitState

_FIGURES = {
    "training error": "The share of the training texts with y·f(x) ≤ 0.",
    "test error": "The same for the held-out texts, which the fit has never seen.",
    "support vectors": "The training texts with y·f(x) ≤ 1.",
    "weights": "How many weights are not zero. ℓ₁ makes them few.",
}


class TextPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self._is_rare_word = False
        self.sidebar = TextSidebar(workspace)
        self.about = label("", "note", wrap=True)
        self.scores, self.words = MarginChart(workspace), TopWordsPanel(workspace)
        self.sentence_panel = SentencePanel(workspace)
        middle = column(self.about, self.scores, self.sentence_panel, self.words, spacing=6)
        middle.setContentsMargins(12, 8, 12, 4)
        middle.setStretch(1, 3)
        middle.setStretch(3, 2)
        on_paper(centre := boxed(middle))
        self.figures = NumberRow(_FIGURES)
        self.path, self.descent = PathView(workspace), DescentView(workspace)
        self.table, self.mistakes = StrengthTable(self.path), MistakesView(workspace)
        self.path.show_table(self.table)
        self.decisions = DecisionsView(workspace)
        self._views: list[View] = [self.path, self.mistakes, self.descent, self.decisions]
        self.tabs = QTabWidget(documentMode=True)
        for view in self._views:
            self.tabs.addTab(scrolling(boxed(column(view))), view.title)
        splitter = QSplitter(Qt.Orientation.Horizontal, childrenCollapsible=False)
        splitter.addWidget(scrolling(centre))
        splitter.addWidget(results := boxed(column(self.figures, self.tabs)))
        self._beside: list[QWidget] = [self.sidebar, results]
        self._is_presenting = False
        splitter.setSizes([1300, 900])
        self.setLayout(row(self.sidebar, splitter, spacing=0))
        styled(self, lambda: self.about.setVisible(workspace.theme.zoom == 1))
        styled(self, lambda: self.scores.setMinimumHeight(10 * line_height()))
        styled(self, self._name_figures)
        self.sentence_panel.scored.connect(self.scores.show_typed)
        self.mistakes.pointed.connect(self.scores.mark)
        self.tabs.currentChanged.connect(self._activate_view)
        workspace.document.changed.connect(self._follow_corpus)
        workspace.live.changed.connect(self._follow_fit)
        self._follow_corpus()

    @property
    def parts(self) -> dict[str, list[QWidget]]:
        """By their names in `CONTROLS`."""
        return {**self.sidebar.parts, "figures": [self.figures]}

    def set_presenting(self, presenting: bool) -> None:
        """The stage then holds whichever control or view is wanted."""
        if presenting and not self._is_presenting:
            for view in self._views:
                view.set_active(False)
        self._is_presenting = presenting
        for widget in self._beside:
            widget.setVisible(not presenting)
        self._activate_view()

    def show_view(self, title: str) -> None:
        self.tabs.setCurrentIndex([view.title for view in self._views].index(title))

    def showEvent(self, event: QShowEvent) -> None:
        self._activate_view()

    def hideEvent(self, event: QHideEvent) -> None:
        self._activate_view()

    def _name_figures(self) -> None:
        for place, (name, explanation) in enumerate(_FIGURES.items()):
            brief = self.workspace.theme.zoom != 1 and name == "support vectors"
            self.figures.rename(place, "SVs" if brief else name, explanation)

    def _activate_view(self) -> None:
        for index, view in enumerate([] if self._is_presenting else self._views):
            view.set_active(self.isVisible() and index == self.tabs.currentIndex())

    def _follow_corpus(self) -> None:
        corpus = self.workspace.scene.corpus_source.corpus
        self.about.setText(f"{corpus.summary}. {corpus.note}".strip())
        if self._is_rare_word != (corpus.name == rare_feature().name):
            self._is_rare_word = not self._is_rare_word
            self.show_view("Descent" if self._is_rare_word else "Path")

    def _follow_fit(self) -> None:
        """While the same features are being fitted again, the last fit stays on show."""
        state = self.workspace.state
        if state.outdated is None:
            fit = state.part
            weights = TermWeights(fit, state.scene.corpus_source.dictionary) if fit else None
            self.scores.display(state)
            self.words.display(weights)
            self.sentence_panel.display(weights)
            self.figures.display(_figures(state, fit) if fit else None)


def _figures(state: FitState, fit: BinaryResult) -> list[str | None]:
    test_error = state.test.error_rate if state.test else None
    return [
        f"{fit.errors / len(fit.m):.1%}",
        None if test_error is None else f"{test_error:.1%}",
        f"{np.count_nonzero(fit.support):,}" if fit.problem.loss.has_support_vectors else None,
        f"{np.count_nonzero(fit.w):,}",
    ]
