"""Typing a point's exact coordinates."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from marginviz.gui.state.selection import indices_of
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.controls import ComboBox
from marginviz.gui.widgets.labels import label
from marginviz.gui.widgets.number_field import parse_coordinate
from marginviz.learn.errors import InputError
from marginviz.scene import edits

_Button = QDialogButtonBox.StandardButton


class PointDialog(QDialog):
    """Edits the point in this table row. With no row it adds points, and stays open for more."""

    def __init__(self, workspace: Workspace, sign: float, row: int | None, parent: QWidget) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._rows = None if row is None else np.array([row], dtype=np.intp)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Type a point" if row is None else f"Point {row + 1:,}")
        source = workspace.scene.source
        negative, positive = source.class_names
        self.fields = [QLineEdit(), QLineEdit()]
        self.sign = ComboBox("Class", "", [(-1.0, negative, ""), (1.0, positive, "")])
        self.feedback = label("", "note", wrap=True)
        if self._rows is not None:
            index = indices_of(self._rows, source.dataset)[0]
            sign = source.dataset.y[index]
            for field, value in zip(self.fields, source.dataset.X[index].tolist(), strict=True):
                field.setText(repr(value).removesuffix(".0"))
        self._sign_before = sign
        self.sign.display(sign)
        buttons = QDialogButtonBox(_Button.Ok | (_Button.Close if row is None else _Button.Cancel))
        buttons.button(_Button.Ok).setText("Add" if row is None else "OK")
        buttons.accepted.connect(self._apply)
        buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        for name, field in zip(source.feature_names, self.fields, strict=True):
            field.setAccessibleName(name)
            form.addRow(label(name[:40]), field)
        form.addRow(label("class"), self.sign)
        form.addRow(self.feedback)
        form.addRow(buttons)
        self.setMinimumWidth(320)
        self.fields[0].selectAll()

    def _apply(self) -> None:
        try:
            X = np.array([[parse_coordinate(field.text()) for field in self.fields]])
        except InputError as error:
            self.feedback.setText(str(error))
            return
        document, scene = self._workspace.document, self._workspace.scene
        if self._rows is None:
            document.edit(edits.add_points(scene, X, self.sign.value), "add point")
            self.feedback.setText(
                f"Added ({X[0, 0]:.12g}, {X[0, 1]:.12g}). Type the next, or close."
            )
            self.fields[0].setFocus()
            self.fields[0].selectAll()
            return
        if self.sign.value != self._sign_before:
            scene = edits.flip_points(scene, self._rows)
        document.edit(edits.move_points(scene, self._rows, X), "edit point")
        self.accept()
