"""Typing a point's exact coordinates."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from marginviz.gui.state.selection import indices_of
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.controls import ComboBox
from marginviz.gui.widgets.labels import label
from marginviz.gui.widgets.layouts import boxed, column, scrolling
from marginviz.gui.widgets.number_field import parse_coordinate
from marginviz.learn.arrays import Floats
from marginviz.learn.errors import InputError
from marginviz.scene import edits
from marginviz.scene.feature_views import typical_row

_Button = QDialogButtonBox.StandardButton
#: More fields than this scroll, and those of a new point begin at the medians.
_FEW = 8


class _FeaturesDialog(QDialog):
    """A field for each feature. `use` gets them as a row, once they have been checked."""

    def __init__(self, workspace: Workspace, values: list[float], parent: QWidget | None) -> None:
        super().__init__(parent)
        self.workspace, names = workspace, workspace.scene.dataset.feature_names
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.fields = [QLineEdit() for _ in names]
        for field, value in zip(self.fields, values, strict=False):
            field.setText(repr(value).removesuffix(".0"))
        self.feedback = label("", "note", wrap=True)
        self.buttons = QDialogButtonBox(_Button.Ok | _Button.Cancel)
        self.buttons.accepted.connect(self._apply)
        self.buttons.rejected.connect(self.reject)
        self.form = form = QFormLayout()
        form.setContentsMargins(0, 0, 0, 0)
        for name, field in zip(names, self.fields, strict=True):
            field.setAccessibleName(name)
            form.addRow(label(name[:40]), field)
        cells = scrolling(boxed(form)) if len(names) > _FEW else form
        self.setLayout(layout := column(cells, self.feedback, self.buttons))
        layout.setContentsMargins(10, 10, 10, 10)
        self.setMinimumWidth(320)
        self.begin_again()

    def use(self, X: Floats) -> None:
        raise NotImplementedError

    def begin_again(self) -> None:
        self.fields[0].setFocus()
        self.fields[0].selectAll()

    def _apply(self) -> None:
        source = self.workspace.scene.table_source
        try:
            X = np.array([[parse_coordinate(field.text()) for field in self.fields]])
            source.columns.check_indicators(source.table, X)
        except InputError as error:
            self.feedback.setText(str(error))
        else:
            self.use(X)


class CaseDialog(_FeaturesDialog):
    def __init__(self, workspace: Workspace, parent: QWidget | None) -> None:
        scene = workspace.scene
        values = list(scene.display.case or typical_row(scene.dataset).tolist())
        super().__init__(workspace, values, parent)
        self.setWindowTitle("A new case")

    def use(self, X: Floats) -> None:
        self.workspace.ask_about(X[0])
        self.accept()


class PointDialog(_FeaturesDialog):
    """Edits the point in this table row. With no row it adds points, at first of class k."""

    def __init__(self, workspace: Workspace, k: int, row: int | None, parent: QWidget) -> None:
        source, dataset = workspace.scene.table_source, workspace.scene.dataset
        rows = None if row is None else np.array([row], dtype=np.intp)
        values = typical_row(dataset).tolist() if dataset.X.shape[1] > _FEW else []
        if rows is not None:
            index = indices_of(rows, dataset)[0]
            k, values = int(dataset.labels[index]), dataset.X[index].tolist()
        super().__init__(workspace, values, parent)
        self._rows, self._class_before = rows, k
        number = 0 if row is None else source.table.numbers_of(row)
        self.setWindowTitle(f"Point {number:,}" if number else "Type a point")
        names = [*dataset.class_names, edits.new_class_name(source)]
        offered = names[: max(len(dataset.class_names), k + 1)]
        self.classes = ComboBox("Class", "", [(n, name, "") for n, name in enumerate(offered)])
        self.classes.display(k)
        self.form.addRow(label("class"), self.classes)
        if row is None:
            self.buttons.button(_Button.Ok).setText("Add")
            self.buttons.button(_Button.Cancel).setText("Close")

    def use(self, X: Floats) -> None:
        document, scene = self.workspace.document, self.workspace.scene
        if self._rows is None:
            document.edit(edits.add_points(scene, X, self.classes.value), "add point")
            listed = ", ".join(f"{value:.12g}" for value in X[0, :_FEW]) + ", …" * (X.size > _FEW)
            self.feedback.setText(f"Added ({listed}). Type the next, or close.")
            self.begin_again()
            return
        if self.classes.value != self._class_before:
            scene = edits.relabel_points(scene, self._rows, self.classes.value)
        document.edit(edits.move_points(scene, self._rows, X), "edit point")
        self.accept()
