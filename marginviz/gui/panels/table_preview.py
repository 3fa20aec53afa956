"""The preview of a table: its first rows, the guessed columns and classes, and the points."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QProgressBar,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from marginviz.data.column_lookup import carried_choice
from marginviz.data.column_selection import ColumnSelection
from marginviz.data.guess import doubtful_labels, guess_choice
from marginviz.data.left_out import all_features, describe_unfit
from marginviz.data.readers import ReadError, ReadOptions, ResolvedReadOptions
from marginviz.data.table import Table
from marginviz.gui.jobs.job import Job
from marginviz.gui.jobs.modal_job import modal_job
from marginviz.gui.panels.column_selector import ColumnSelector
from marginviz.gui.panels.reading_panel import ReadingPanel
from marginviz.gui.plots.chart import Chart
from marginviz.gui.plots.plot_area import PlotArea, fitted_view
from marginviz.gui.plots.scatter import Scatter, class_entries
from marginviz.gui.widgets.controls import button
from marginviz.gui.widgets.dialogs import show_warning
from marginviz.gui.widgets.labels import label
from marginviz.gui.widgets.layouts import boxed, column, row
from marginviz.gui.widgets.menu import literal
from marginviz.gui.widgets.theme import Theme, translucent
from marginviz.io.csv_export import source_of
from marginviz.learn.errors import InputError
from marginviz.learn.prose import counted, isolated, quoted
from marginviz.scene.feature_views import projection_of
from marginviz.scene.scene import Scene
from marginviz.scene.source import TableSource

#: Reads the table by these options, telling its progress. With True, only its start.
Reader = Callable[[ReadOptions, Callable[[float], None], bool], Table]

_ROWS_SHOWN, _COLUMNS_SHOWN, _MOST_ALTERNATIVES = 30, 60, 4
_SIDE, _MOST_COUNTED = 250, 4
_CHANGEABLE = "You can change the features and classes later."
_Button = QDialogButtonBox.StandardButton


class _Attempt(NamedTuple):
    """As far as reading and guessing got. `problem` says why that is not all the way."""

    reading: ResolvedReadOptions
    table: Table | None = None
    guess: ColumnSelection | None = None
    #: Where the label is only a guess, every column with a claim to it.
    labels: tuple[int, ...] = ()
    problem: str = ""


def preview_table(name: str, read: Reader, theme: Theme, window: QWidget) -> TableSource | None:
    """What the user takes from the table, if anything."""
    first = None
    with modal_job(window, f"Reading {name}…") as background:
        first = background.run(lambda: _attempt(read, ReadOptions(), background.report, True))
    if first is None:
        return None
    if first.problem and first.reading == ResolvedReadOptions():  # No setting could mend that.
        show_warning(window, first.problem)
        return None
    preview = TablePreview(name, read, first, theme, window)
    accepted = preview.exec()
    preview.job.stop()
    preview.deleteLater()
    return preview.source if accepted else None


def _attempt(
    read: Reader, options: ReadOptions, report: Callable[[float], None], start_only: bool
) -> _Attempt:
    try:
        table = read(options, report, start_only)
    except ReadError as error:
        return _Attempt(error.reading, problem=str(error))
    reading = table.reading or ResolvedReadOptions()
    try:
        return _Attempt(reading, table, guess_choice(table), tuple(doubtful_labels(table)))
    except InputError as error:
        return _Attempt(reading, table, problem=f"{error} {reading.encoding_advice}".strip())


class TablePreview(QDialog):
    """It shows the start of a large file at once, and reads the rest meanwhile.

    `source` is what the user has chosen.
    """

    def __init__(
        self, name: str, read: Reader, first: _Attempt, theme: Theme, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Open {name}")
        self._name, self._read, self._theme, self._shown = name, read, theme, first
        self.source: TableSource | None = None
        self._picked, self._share = False, 0.0
        self.job: Job[_Attempt] = Job("reading", self)
        self.reading, self.picker, self._scatter = ReadingPanel(), ColumnSelector(), _Plot(theme)
        self.summary, self.doubt = label("", wrap=True), label("", "note", wrap=True)
        self.problem = label("", "problem", wrap=True)
        self.alternatives = [
            button("", "Take the classes from this column.", partial(self._take_alternative, k))
            for k in range(_MOST_ALTERNATIVES)
        ]
        self._size, self._hint = label("", "heading", wrap=True), label("", "note")
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Progress")
        self.cells = self._make_cells()
        self.buttons = QDialogButtonBox(_Button.Ok | _Button.Cancel, self)
        self.buttons.button(_Button.Ok).setText("Use these points")
        self._lay_out()
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.picker.chosen.connect(self._pick)
        self.reading.changed.connect(self._read_again)
        self.job.changed.connect(self._follow_job)
        self._ticker = QTimer(self, interval=100)
        self._ticker.timeout.connect(lambda: self.progress.setValue(round(100 * self._share)))
        self._show(first)
        self.picker.across.setFocus()
        if not first.reading.is_complete:
            self.job.start(self._attempts, ReadOptions(), False)
        self._follow_job()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in the field of rows to skip only applies that number."""
        if event.key() == Qt.Key.Key_Escape or not self.reading.skip_rows.hasFocus():
            super().keyPressEvent(event)

    def _make_cells(self) -> QTableWidget:
        cells = QTableWidget()
        cells.setAccessibleName("The first rows")
        cells.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        cells.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        cells.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        cells.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        cells.horizontalHeader().setMaximumSectionSize(200)
        cells.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        return cells

    def _lay_out(self) -> None:
        pairs = (row(*self.alternatives[k : k + 2]) for k in range(0, _MOST_ALTERNATIVES, 2))
        heading = label("Features and classes", "heading")
        side = boxed(
            column(heading, self.picker, self.doubt, *pairs, self.summary, None, spacing=6)
        )
        side.setFixedWidth(_SIDE)
        self._points = boxed(row(side, self._scatter, spacing=14))
        foot = row(self._hint, self.progress, self.buttons, spacing=10)
        layout = column(
            self._points, self.problem, self._size, self.reading, self.cells, None, foot, spacing=8
        )
        layout.setContentsMargins(12, 12, 12, 12)
        for place, stretch in ((0, 300), (4, 200), (5, 1)):
            layout.setStretch(place, stretch)
        self.setLayout(layout)
        self.resize(820, 660)

    def _read_again(self) -> None:
        self._picked = False
        self.job.start(self._attempts, self.reading.options, True)

    def _attempts(self, options: ReadOptions, start_first: bool) -> Iterator[_Attempt]:
        self._share = 0.0
        report = partial(setattr, self, "_share")
        yield (attempt := _attempt(self._read, options, report, start_first))
        if start_first and not attempt.reading.is_complete:
            yield _attempt(self._read, options, report, False)

    def _follow_job(self) -> None:
        job = self.job
        if job.error:
            self._show(_Attempt(self._shown.reading, problem=job.error_message))
        elif job.latest and job.latest is not self._shown:
            self._show(job.latest)
        self.progress.setVisible(job.running)
        hint = _CHANGEABLE if self.source else "If it is misread, try other settings above."
        self._hint.setText("Reading…" if job.running else hint)
        self.buttons.button(_Button.Ok).setEnabled(self.source is not None and not job.running)
        (self._ticker.start if job.running else self._ticker.stop)()

    def _show(self, attempt: _Attempt) -> None:
        self._shown, table, before = attempt, attempt.table, self.source
        whole = attempt.reading.is_complete
        self.reading.display(attempt.reading, failed=table is None)
        # The start of a file that is sorted by class holds only one, which is no fault.
        self.problem.setText(attempt.problem if whole or table is None else "")
        self.problem.setVisible(attempt.guess is None)
        self._points.setVisible(attempt.guess is not None)
        size = ""
        if table is not None:
            rows, columns = counted(len(table), "row"), counted(len(table.columns), "column")
            size = f": {'' if whole else 'the first '}{rows} and {columns}"
        self._size.setText(isolated(self._name) + size)
        self.source = None
        if table is None or attempt.guess is None:
            self._fill_cells(table, {})
        elif before and self._picked:
            self._choose(carried_choice(before.table, before.columns, table) or attempt.guess)
        else:
            self._choose(attempt.guess)

    def _pick(self, choice: ColumnSelection) -> None:
        self._picked = True
        self._choose(choice)

    def _take_alternative(self, place: int) -> None:
        assert self.source
        self._pick(guess_choice(self.source.table, self._other_labels()[place]))

    def _other_labels(self) -> list[int]:
        return [k for k in self._shown.labels if self.source and k != self.source.columns.label]

    def _offer_alternatives(self, table: Table, chosen: int) -> None:
        others, guess = self._other_labels(), self._shown.guess
        guessed = f"{quoted(table.columns[chosen].name)} is only a guess at the classes. "
        more = len(others) - _MOST_ALTERNATIVES
        self.doubt.setText(
            guessed * bool(guess and guess.label == chosen)
            + (f"Try another (the y list has {more:,} more):" if more > 0 else "Try another:")
            * bool(others)
        )
        self.doubt.setVisible(bool(self._shown.labels))
        for place, each in enumerate(self.alternatives):
            each.setVisible(place < len(others))
            if place < len(others):
                name, elide = table.columns[others[place]].name, Qt.TextElideMode.ElideRight
                each.setText(literal(self.fontMetrics().elidedText(name, elide, _SIDE // 2 - 30)))

    def _choose(self, choice: ColumnSelection) -> None:
        table = self._shown.table
        assert table is not None
        self.source = source = source_of(table, choice)
        self.picker.display(table, choice)
        self._scatter.display(source)
        self._offer_alternatives(table, choice.label)
        points = source.dataset
        *first, last = (
            f"{size:,} {quoted(name)}"
            for size, name in zip(points.class_sizes, source.class_names, strict=True)
        )
        sizes = f"{', '.join(first)} and {last}"
        if len(first) >= _MOST_COUNTED:
            sizes = f"from {min(points.class_sizes):,} to {max(points.class_sizes):,} a class"
        others = len(table) - len(points) - len(source.skipped)
        planar = choice.has_axes(table)
        unfit = (
            ""
            if planar or choice.columns != all_features(table, choice.label)
            else describe_unfit(table, choice.label)
        )
        sentences = [
            f"{counted(len(points), 'point')}: {sizes}.",
            f"Other classes have {counted(others, 'more row')}." if others else "",
            unfit,
            source.skipped_note,
            self._shown.reading.note,
        ]
        self.summary.setText("\n".join(filter(None, sentences)))
        roles = zip(choice.columns, ("x₁", "x₂") if planar else "x" * _COLUMNS_SHOWN, strict=False)
        self._fill_cells(table, {**dict(roles), choice.label: "y"})

    def _fill_cells(self, table: Table | None, roles: dict[int, str]) -> None:
        self.cells.clear()
        self.cells.setVisible(table is not None)
        if table is None:
            return
        shown = sorted({*range(min(len(table.columns), _COLUMNS_SHOWN)), *roles})
        lines = min(len(table), _ROWS_SHOWN)
        self.cells.setRowCount(lines)
        self.cells.setColumnCount(len(shown))
        names = [
            isolated(table.columns[k].name) + (f"  →  {roles[k]}" if k in roles else "")
            for k in shown
        ]
        self.cells.setHorizontalHeaderLabels(names)
        if table.lines is not None:
            self.cells.setVerticalHeaderLabels([f"line {line}" for line in table.lines[:lines]])
        for place, index in enumerate(shown):
            source = table.columns[index]
            for line in range(lines):
                item = QTableWidgetItem(source.text(source.values[line]))
                if index in roles:
                    item.setBackground(translucent(self._theme.highlight, 0.18))
                self.cells.setItem(line, place, item)
        self.cells.resizeColumnsToContents()


class _Plot(Chart):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self._scene: Scene | None = None
        self.setMinimumSize(320, 220)

    def display(self, source: TableSource) -> None:
        self._scene = scene = Scene(source)
        self._projection = projection_of(scene.dataset, None)
        for axis, name in zip((self.across, self.up), self._projection.axis_names, strict=True):
            axis.describe(name)
        self.set_legend(class_entries(scene.dataset, self.theme))
        self.set_limits(*fitted_view(scene, self._projection)[:4])

    def draw(self, painter: QPainter, area: PlotArea) -> None:
        if self._scene:
            Scatter.of(self._scene.dataset, self._projection, area, largest=8).draw(
                painter, self.theme
            )
