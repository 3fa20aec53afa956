"""The live fit beside the pins and the previews, and what changes between one of them and it."""

import math
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QCheckBox, QLineEdit

from marginviz.explain.comparison_table import (
    ERRORS,
    TEST_ERRORS,
    ComparedFit,
    ComparisonTable,
    comparison_table,
)
from marginviz.gui.jobs.job import Job
from marginviz.gui.plane.other_lines import loss_colour, pin_colour
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.views.view import View
from marginviz.gui.widgets.controls import button
from marginviz.gui.widgets.labels import describe, enable, label
from marginviz.gui.widgets.layouts import boxed, column, row, scrolling
from marginviz.gui.widgets.plain_table import PlainTable
from marginviz.gui.widgets.theme import hide_when_presenting, is_enlarged
from marginviz.scene import edits
from marginviz.scene.comparisons import (
    MOST_SWEPT,
    PIN_EXPLANATION,
    back_to,
    pin_obstacle,
    with_changed_pin,
    without_pin,
)
from marginviz.scene.pin_names import LONGEST_NAME, given_name, letter_of, renamed
from marginviz.scene.row_influence import LeftOut
from marginviz.scene.scene import Pin

_GO = (
    "Return to the chosen pin’s model and points, or take the chosen loss. So does a double click."
)
_REMOVE = "Remove the chosen pin."
_NAME = "Your own name for the chosen pin. Without one, it is named by what differs."
_MARGINS = "Draw the chosen pin’s lines f = ±1 too."
_NARROWEST_FIGURE = 60
_ONE_LINE = "Only one line has margins. Click a class in the legend."


class CompareView(View):
    caption = "Click a row to see what changes."

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.job: Job[ComparisonTable] = Job("comparison", workspace)
        self.comparison = ComparisonTable([], [], [])
        #: The keys of the fits that were chosen, the latest last. A preview comes and goes.
        self._choices: list[object] = []
        self.table = PlainTable("Fits to compare", ["fit"], wide=0)
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        #: It stands between the two tables, since both have test errors.
        self.test_note = label("", "note", wrap=True)
        self.changes = PlainTable("Before and after", [""], wide=0)
        self.changes.horizontalHeader().setMinimumSectionSize(_NARROWEST_FIGURE)
        self.pin = button("Pin this fit", PIN_EXPLANATION, workspace.pin_fit)
        self.go = button("Go to it", _GO, self._go)
        self.remove = button("Remove pin", _REMOVE, self._remove)
        self.name = QLineEdit(maxLength=LONGEST_NAME)
        describe(self.name, "The pin’s name", _NAME)
        self.margins = QCheckBox("Margin lines")
        self._pin_controls = boxed(row(self.name, self.margins))
        self.note = label("", "note", wrap=True)
        parts = self.table, self.test_note, self._pin_controls, self.changes, self.note
        page = boxed(column(*parts, None))
        page.setProperty("role", "paper")
        buttons = boxed(row(self.pin, self.go, self.remove, None))
        layout = column(buttons, area := scrolling(page))
        layout.setContentsMargins(8, 4, 8, 6)
        self.setLayout(layout)
        # A presentation keeps the first table, whole.
        hide_when_presenting(buttons, self.note)
        self._area = area
        self.table.currentCellChanged.connect(lambda line, *_: self._choose(line))
        self.table.chosen.connect(self._choose)
        self.table.cellDoubleClicked.connect(lambda *_: self._go())
        self.name.editingFinished.connect(self._rename)
        self.name.returnPressed.connect(self.setFocus)  # Or K would go on typing.
        self.margins.clicked.connect(self._show_margins)
        self.job.finished.connect(self._receive)
        workspace.comparison_fits.changed.connect(self.invalidate)
        self._display()

    @property
    def settled(self) -> bool:
        return super().settled and not self.job.running

    @property
    def footnote(self) -> str:
        return self.job.error_message or " ".join(self.comparison.notes)

    def refresh(self) -> None:
        state, previews = self.workspace.state, self.workspace.comparison_fits
        self.job.start(
            comparison_table, state, previews.losses, previews.left_out, patience=math.inf
        )

    def _receive(self) -> None:
        known = [_key(fit) for fit in self.comparison.fits]
        self.comparison = self.job.latest or ComparisonTable([], [], [])
        fits = self.comparison.fits
        self._choices = [key for key in self._choices if key in map(_key, fits)]
        if not self.name.isModified():
            new = (fit for fit in fits if isinstance(fit.origin, Pin | LeftOut))
            self._choices += [_key(fit) for fit in new if _key(fit) not in known]
        self._display()

    @property
    def _chosen(self) -> ComparedFit | None:
        """Until there is a choice: the first loss that is not the live fit's, or else that fit."""
        fits = {_key(fit): fit for fit in self.comparison.fits}
        losses = [key for key in fits if isinstance(key, str) and key != self.workspace.model.loss]
        return fits.get([None, *losses[:1], *self._choices][-1])

    @property
    def _chosen_pin(self) -> Pin | None:
        """As the document has it now, since the table may be an edit behind."""
        key = _key(fit) if (fit := self._chosen) else None
        return next((pin for pin in self.workspace.scene.pins if pin.classifier is key), None)

    def _choose(self, line: int) -> None:
        if 0 <= line < len(self.comparison.fits) and self.table.hasFocus():
            key = _key(self.comparison.fits[line])
            self._choices = [*(each for each in self._choices if each != key), key]
            self._display()

    def _display(self) -> None:
        comparison, chosen = self.comparison, self._chosen
        columns = {comparison.margin: comparison.margin.replace(", ", ",\n"), ERRORS: "errors"}
        columns |= {TEST_ERRORS: "test\nerrors"} if TEST_ERRORS in comparison.headings else {}
        self.table.blockSignals(True)  # Losing a row would otherwise choose its neighbour.
        self.table.name_columns(["fit", *columns.values()])
        self.table.display([[fit.name, *map(fit.text, columns)] for fit in comparison.fits])
        self.table.blockSignals(False)
        theme = self.workspace.theme
        for line, fit in enumerate(comparison.fits):
            self.table.cell(line, 0).setForeground(QColor(self._colour(fit)))
            if fit is chosen and len(comparison.fits) > 1:
                for place in range(self.table.columnCount()):
                    self.table.cell(line, place).setBackground(theme.tint(theme.accent, 0.12))
        self.table.fit_height()
        self._area.setMinimumHeight(self.table.height() if is_enlarged() else 0)
        self.changes.setVisible(chosen is not None and not is_enlarged())
        if chosen:
            self._display_changes(chosen)
        self._display_controls(chosen)
        edited = self.workspace.state.scene.source.test_rows_note
        of_test = [note for note in comparison.notes if edited and edited in note]
        self.test_note.setText(" ".join(of_test))
        self.test_note.setVisible(bool(of_test))
        others = (note for note in comparison.notes if note not in of_test)
        self.note.setText(self.job.error_message or " ".join([*others, self._hint()]).strip())

    def _display_changes(self, chosen: ComparedFit) -> None:
        comparison = self.comparison
        pair = comparison.before_and_after(chosen)
        fits = pair or (chosen,)
        self.changes.name_columns(["", *map(_short_name, fits), *["change"] * bool(pair)])
        self.changes.display(
            [
                [heading, *(fit.text(heading) for fit in fits)]
                + [comparison.change(chosen, heading)] * bool(pair)
                for heading in comparison.headings
                if any(heading in fit.figures for fit in fits)
            ]
        )
        self.changes.fit_height()

    def _display_controls(self, chosen: ComparedFit | None) -> None:
        scene, pin = self.workspace.scene, self._chosen_pin
        can_go = pin or (chosen and isinstance(chosen.origin, str))
        no_pin = "Click a pin’s row first." if scene.pins else "There are no pins."
        enable(self.pin, pin_obstacle(self.workspace.state), PIN_EXPLANATION)
        enable(self.go, None if can_go else "Click the row of a pin or a loss first.", _GO)
        enable(self.remove, None if pin else no_pin, _REMOVE)
        enable(self.margins, None if scene.split else _ONE_LINE, _MARGINS)
        self._pin_controls.setVisible(pin is not None and not is_enlarged())
        if pin:
            self.name.setPlaceholderText(f"Rename pin {letter_of(pin)}")
            self.margins.setChecked(pin.shows_margins)
            if not self.name.isModified() and self.name.text() != given_name(pin):
                self.name.setText(given_name(pin))

    def _colour(self, fit: ComparedFit) -> str:
        theme, origin = self.workspace.theme, fit.origin
        if isinstance(origin, Pin):
            return pin_colour(theme, origin)
        if isinstance(origin, str):
            return loss_colour(theme, origin)
        return theme.alert if origin else theme.ink

    def _hint(self) -> str:
        scene = self.workspace.state.scene
        if self.workspace.comparison_fits.losses:
            if scene.model.scheme_type.is_joint and not scene.is_binary:
                return "Only the hinge and the logistic loss can be fitted jointly."
            if not scene.is_planar:
                return "The perceptron loss has no line, and the 0-1 loss needs two features."
            limit = f", and the 0-1 loss is left out above {MOST_SWEPT} points"
            return f"The perceptron loss has no line{limit * (len(scene.training) > MOST_SWEPT)}."
        if len(self.comparison.fits) > 1:
            return ""
        return "Pin the fit, then change something. The What if menu has more comparisons."

    def _go(self) -> None:
        chosen, document = self._chosen, self.workspace.document
        if pin := self._chosen_pin:
            document.edit(back_to(document.scene, pin), "return to the pin")
        elif chosen and isinstance(loss := chosen.origin, str):
            document.edit(edits.with_option(document.scene, "loss", loss), "change the loss")

    def _remove(self) -> None:
        if pin := self._chosen_pin:
            self.workspace.document.edit(without_pin(self.workspace.scene, pin), "remove the pin")

    def _rename(self) -> None:
        pin, is_typed = self._chosen_pin, self.name.isModified()
        self.name.setModified(False)
        if pin and is_typed and (changed := renamed(pin, self.name.text())).label != pin.label:
            self._change(pin, changed, "rename the pin")

    def _show_margins(self, shown: bool) -> None:
        if pin := self._chosen_pin:
            name = f"{'show' if shown else 'hide'} the pin’s margins"
            self._change(pin, replace(pin, shows_margins=shown), name)

    def _change(self, pin: Pin, changed: Pin, name: str) -> None:
        self.workspace.document.edit(with_changed_pin(self.workspace.scene, pin, changed), name)


def _key(fit: ComparedFit) -> object:
    """It outlasts a refit, and a pin's renaming."""
    if isinstance(fit.origin, Pin):
        return fit.origin.classifier
    return fit.origin.rows if isinstance(fit.origin, LeftOut) else fit.origin


def _short_name(fit: ComparedFit) -> str:
    if isinstance(fit.origin, Pin):
        return f"pin {letter_of(fit.origin)}".strip()
    return "without" if isinstance(fit.origin, LeftOut) else fit.origin or "now"
