"""The words with the largest weights, and how often each occurs."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from marginviz.explain.term_weights import TermWeights, Word
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.labels import label, tip
from marginviz.gui.widgets.layouts import column, row
from marginviz.gui.widgets.plain_table import PlainTable
from marginviz.gui.widgets.theme import is_enlarged, line_height, styled, text_width, translucent
from marginviz.learn.prose import counted, steady

#: A word that occurs this often or less is called rare.
_RARE = 2
_SHARE = Qt.ItemDataRole.UserRole


class TopWordsPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._weights: TermWeights | None = None
        self.tables = {
            sign: PlainTable(name, [name, "weight", "occurs"], wide=0)
            for sign, name in ((-1, "most negative"), (1, "most positive"))
        }
        for sign, table in self.tables.items():
            table.setItemDelegateForColumn(0, _Bars(workspace, sign, table))
            # They scroll, so the chart above has more use for the height that they would ask for.
            table.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        styled(self, lambda: self.setMinimumHeight(7 * line_height()))
        self.note = label("", "note", wrap=True)
        layout = column(row(*self.tables.values(), spacing=14), self.note)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Narrow tables get shorter headings."""
        brief = self.width() < 2 * text_width("most negative  −0.0000  occurs") + 70
        for table in self.tables.values():
            name = table.accessibleName()
            table.name_columns(
                [name.removeprefix("most "), "w", "seen"] if brief else [name, "weight", "occurs"]
            )
        if is_enlarged():
            self.display(self._weights)

    def display(self, weights: TermWeights | None) -> None:
        self._weights, room = weights, self.tables[1].viewport().height() // (line_height() + 5)
        most = room if is_enlarged() else None  # A presentation does not scroll.
        lists = [weights.strongest(sign)[:most] if weights else [] for sign in self.tables]
        largest = max((abs(word.weight) for words in lists for word in words), default=1.0)
        for table, words in zip(self.tables.values(), lists, strict=True):
            table.display([(w.term, steady(w.weight), f"{w.occurrences:,}×") for w in words])
            for line, word in enumerate(words):
                table.cell(line, 0).setData(_SHARE, abs(word.weight) / largest)
                table.cell(line, 2).setToolTip(tip(_usage(word)))
                if word.occurrences <= _RARE:
                    table.cell(line, 2).setForeground(QColor(self._workspace.theme.alert))
        self.note.setText(_rarity(lists[0] + lists[1]) if weights else "")


def _usage(word: Word) -> str:
    return f"{word.in_negative:,} in negative training texts, and {word.in_positive:,} in positive."


def _rarity(words: list[Word]) -> str:
    if not words:
        return "Every weight is zero."
    rare = sum(word.occurrences <= _RARE for word in words)
    return (
        f"{rare} of these {counted(len(words), 'word')} occur only once or twice in training (red)."
    )


class _Bars(QStyledItemDelegate):
    def __init__(self, workspace: Workspace, sign: int, parent: QWidget) -> None:
        super().__init__(parent)
        self._workspace, self._sign = workspace, sign

    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        bar = option.rect.adjusted(0, 1, 0, -1)
        bar.setWidth(round(bar.width() * (index.data(_SHARE) or 0)))
        painter.fillRect(bar, translucent(self._workspace.theme.of_score(self._sign), 0.28))
        super().paint(painter, option, index)
