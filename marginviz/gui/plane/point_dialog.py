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
    """Edits the point in this table row. With no row it adds points, at first of class k."""

    def __init__(self, workspace: Workspace, k: int, row: int | None, parent: QWidget) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._rows = None if row is None else np.array([row], dtype=np.intp)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Type a point" if row is None else f"Point {row + 1:,}")
        scene = workspace.scene
        classes = [(k, name, "") for k, name in enumerate(scene.dataset.class_names)]
        self.fields = [QLineEdit(), QLineEdit()]
        self.classes = ComboBox("Class", "", classes)
        self.feedback = label("", "note", wrap=True)
        if self._rows is not None:
            index = indices_of(self._rows, scene.dataset)[0]
            k = int(scene.dataset.labels[index])
            for field, value in zip(self.fields, scene.places[index].tolist(), strict=True):
                field.setText(repr(value).removesuffix(".0"))
        self._class_before = k
        self.classes.display(k)
        buttons = QDialogButtonBox(_Button.Ok | (_Button.Close if row is None else _Button.Cancel))
        buttons.button(_Button.Ok).setText("Add" if row is None else "OK")
        buttons.accepted.connect(self._apply)
        buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        for name, field in zip(scene.projection.axis_names, self.fields, strict=True):
            field.setAccessibleName(name)
            form.addRow(label(name[:40]), field)
        form.addRow(label("class"), self.classes)
        form.addRow(self.feedback)
        form.addRow(buttons)
        self.setMinimumWidth(320)
        self.fields[0].selectAll()

    def _apply(self) -> None:
        try:
            across, up = (parse_coordinate(field.text()) for field in self.fields)
        except InputError as error:
            self.feedback.setText(str(error))
            return
        document, scene = self._workspace.document, self._workspace.scene
        places = np.array([[across, up]])
        if self._rows is None:
            document.edit(edits.add_points(scene, places, self.classes.value), "add point")
            self.feedback.setText(f"Added ({across:.12g}, {up:.12g}). Type the next, or close.")
            self.fields[0].setFocus()
            self.fields[0].selectAll()
            return
        if self.classes.value != self._class_before:
            scene = edits.flip_points(scene, self._rows)
        document.edit(edits.move_points(scene, self._rows, places), "edit point")
        self.accept()
