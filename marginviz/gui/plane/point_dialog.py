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
from marginviz.learn.errors import InputError
from marginviz.scene import edits
from marginviz.scene.feature_views import typical_row

_Button = QDialogButtonBox.StandardButton
#: More fields than this scroll, and those of a new point begin at the medians.
_FEW = 8


class PointDialog(QDialog):
    """Edits the point in this table row. With no row it adds points, at first of class k."""

    def __init__(self, workspace: Workspace, k: int, row: int | None, parent: QWidget) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._rows = None if row is None else np.array([row], dtype=np.intp)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Type a point" if row is None else f"Point {row + 1:,}")
        source, dataset = workspace.scene.table_source, workspace.scene.dataset
        self.fields = [QLineEdit() for _ in dataset.feature_names]
        values = typical_row(dataset).tolist() if len(self.fields) > _FEW else []
        if self._rows is not None:
            index = indices_of(self._rows, dataset)[0]
            k, values = int(dataset.labels[index]), dataset.X[index].tolist()
        for field, value in zip(self.fields, values, strict=False):
            field.setText(repr(value).removesuffix(".0"))
        names = [*dataset.class_names, edits.new_class_name(source)]
        offered = names[: max(len(dataset.class_names), k + 1)]
        self.classes = ComboBox("Class", "", [(n, name, "") for n, name in enumerate(offered)])
        self.feedback = label("", "note", wrap=True)
        self._class_before = k
        self.classes.display(k)
        buttons = QDialogButtonBox(_Button.Ok | (_Button.Close if row is None else _Button.Cancel))
        buttons.button(_Button.Ok).setText("Add" if row is None else "OK")
        buttons.accepted.connect(self._apply)
        buttons.rejected.connect(self.reject)
        form = QFormLayout()
        form.setContentsMargins(0, 0, 0, 0)
        for name, field in zip(dataset.feature_names, self.fields, strict=True):
            field.setAccessibleName(name)
            form.addRow(label(name[:40]), field)
        form.addRow(label("class"), self.classes)
        cells = scrolling(boxed(form)) if len(self.fields) > _FEW else form
        self.setLayout(layout := column(cells, self.feedback, buttons))
        layout.setContentsMargins(10, 10, 10, 10)
        self.setMinimumWidth(320)
        self.fields[0].setFocus()
        self.fields[0].selectAll()

    def _apply(self) -> None:
        document, scene = self._workspace.document, self._workspace.scene
        try:
            X = np.array([[parse_coordinate(field.text()) for field in self.fields]])
            scene.table_source.columns.check_indicators(scene.table_source.table, X)
        except InputError as error:
            self.feedback.setText(str(error))
            return
        if self._rows is None:
            document.edit(edits.add_points(scene, X, self.classes.value), "add point")
            listed = ", ".join(f"{value:.12g}" for value in X[0, :_FEW]) + ", …" * (X.size > _FEW)
            self.feedback.setText(f"Added ({listed}). Type the next, or close.")
            self.fields[0].setFocus()
            self.fields[0].selectAll()
            return
        if self.classes.value != self._class_before:
            scene = edits.relabel_points(scene, self._rows, self.classes.value)
        document.edit(edits.move_points(scene, self._rows, X), "edit point")
        self.accept()
