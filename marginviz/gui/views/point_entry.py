"""Under the Points table: a line for typing one point after another."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from marginviz.gui.plots.plot_area import fitted_view
from marginviz.gui.plots.scatter import SIGNS
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.controls import ComboBox, button
from marginviz.gui.widgets.labels import describe
from marginviz.gui.widgets.layouts import row
from marginviz.gui.widgets.number_field import parse_coordinate
from marginviz.learn.errors import InputError
from marginviz.learn.prose import isolated
from marginviz.scene import edits

_HOW = "Tab goes on to the next box, and Enter adds the point."


class PointEntry(QWidget):
    """For two features. More are typed in a dialog."""

    refused = Signal(str)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.fields = [QLineEdit(placeholderText=name) for name in ("x₁", "x₂")]
        for field in self.fields:
            describe(field, f"{field.placeholderText()} of a new point", _HOW)
            field.setMinimumWidth(36)
            field.returnPressed.connect(self._add)
        self.classes = ComboBox("Class of a new point", "It stays until another is chosen.")
        self.add = button("Add", "Add a point with these coordinates. Key: Enter", self._add)
        layout = row(*self.fields, self.classes, self.add)
        for place, stretch in enumerate((2, 2, 3)):
            layout.setStretch(place, stretch)
        self.setLayout(layout)

    def refresh(self) -> None:
        scene, chosen = self._workspace.scene, max(self.classes.currentIndex(), 0)
        self.setVisible(scene.is_planar and self._workspace.theme.zoom == 1)
        names = [*map(isolated, scene.source.class_names)]
        if scene.is_binary:
            names = [f"{name} ({sign})" for sign, name in zip(SIGNS, names, strict=True)]
        self.classes.set_options((k, name, "") for k, name in enumerate(names))
        self.classes.display(min(chosen, len(names) - 1))

    def _add(self) -> None:
        workspace, scene = self._workspace, self._workspace.scene
        if empty := [field for field in self.fields if not field.text().strip()]:
            empty[0].setFocus()
            return
        if not scene.is_planar:
            return
        try:
            X = np.array([[parse_coordinate(field.text()) for field in self.fields]])
            scene.table_source.columns.check_indicators(scene.table_source.table, X)
        except InputError as error:
            self.refused.emit(str(error))
            return
        label = min(self.classes.value, len(scene.source.class_names) - 1)
        workspace.document.edit(scene := edits.add_points(scene, X, label), "add point")
        # A typed point can lie anywhere.
        workspace.document.set_display(view=fitted_view(scene, workspace.projection.current))
        for field in self.fields:
            field.clear()
        self.fields[0].setFocus()
