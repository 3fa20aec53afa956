"""The Edit menu: undo and redo for whichever page is on show, and the commands on points."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from marginviz.data.column_selection import MOST_CLASSES
from marginviz.gui.controllers.pages import Pages
from marginviz.gui.plane.point_dialog import PointDialog
from marginviz.gui.plane.tools import Toolbox
from marginviz.gui.state.selection import indices_of
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.menu import Menu, literal
from marginviz.learn.arrays import Indices
from marginviz.scene import edits
from marginviz.scene.scene import Scene


class EditMenu(Menu):
    def __init__(self, workspace: Workspace, toolbox: Toolbox, pages: Pages) -> None:
        super().__init__("&Edit", window := pages.window())
        self._workspace, self._toolbox, self._pages = workspace, toolbox, pages
        keys = QKeySequence.StandardKey
        self.undo = self.add("&Undo", self._undo, keys.Undo, "Take back the last change.")
        self.redo = self.add("&Redo", self._redo, ["Ctrl+Shift+Z", "Ctrl+Y"], "Do it again.")
        self.undo.setIconText("Undo")
        self.redo.setIconText("Redo")
        self.addSeparator()
        self.type_point = self.add("&Type a point…", self._type_point, "T")
        self.coordinates = self.add("Edit c&oordinates…", self._edit_point, "F2")
        self.flip = self.add("&Flip the label", self._flip, "F")
        self.relabel = self.add_menu("&Relabel as")
        for k in range(MOST_CLASSES):
            self.relabel.add("", partial(self._relabel, k))
        self.oppose = self.add("Add the other class &here", self._oppose)
        self.heavier = self.add("Twice as hea&vy", partial(self._scale_weights, 2), ">")
        self.lighter = self.add("Half as heav&y", partial(self._scale_weights, 0.5), "<")
        self.delete = self.add("&Delete", self._delete, ["Del", "Backspace"])
        self.addSeparator()
        self.select_all = self.add("Select &all", self._select_all, keys.SelectAll)
        self.clear_plane = self.add("C&lear the plane", self._clear, "Ctrl+L")
        self.point_menu = QMenu(window)
        self.point_menu.addActions(
            [self.flip, self.relabel.menuAction(), self.coordinates, self.oppose]
        )
        self.point_menu.addActions([self.heavier, self.lighter, self.delete])
        for signal in (
            workspace.throttle.scene_changed,
            workspace.selection.hovered_changed,
            workspace.selection.selection_changed,
        ):
            signal.connect(self._refresh)
        pages.scene_changed.connect(self._refresh_history)
        self._refresh()
        self._refresh_history()

    def _undo(self) -> None:
        self._pages.workspace.document.undo()

    def _redo(self) -> None:
        self._pages.workspace.document.redo()

    def _refresh_history(self) -> None:
        history = self._pages.workspace.document.history
        names = [steps[-1].name if steps else "" for steps in (history.past, history.future)]
        for action, verb, name in zip(
            (self.undo, self.redo), ("&Undo", "&Redo"), names, strict=True
        ):
            action.setEnabled(bool(name))
            action.setText(f"{verb} {literal(name)}".strip())

    def _refresh(self) -> None:
        workspace = self._workspace
        chosen = len(workspace.selection.subject)
        for action in (
            self.flip,
            self.relabel.menuAction(),
            self.heavier,
            self.lighter,
            self.delete,
        ):
            action.setEnabled(chosen > 0)
        for action in (self.coordinates, self.oppose):
            action.setEnabled(chosen == 1)
        for action in (self.select_all, self.clear_plane):
            action.setEnabled(len(workspace.scene.dataset) > 0)

    def _flip(self) -> None:
        self._edit(edits.flip_points, self._workspace.selection.subject, "flip")

    def name_classes(self) -> None:
        source = self._workspace.scene.table_source
        names = [*source.class_names, f"New class: {edits.new_class_name(source)}"]
        for k, action in enumerate(self.relabel.actions()):
            action.setText(literal(names[k]) if k < len(names) else "")
            action.setVisible(k < len(names))

    def _relabel(self, label: int) -> None:
        if len(rows := self._workspace.selection.subject):
            self._edit(partial(edits.relabel_points, label=label), rows, "relabel")

    def _scale_weights(self, factor: float) -> None:
        edit = partial(edits.scale_weights, factor=factor)
        self._edit(edit, self._workspace.selection.subject, "weigh points")

    def _delete(self) -> None:
        self._edit(edits.delete_points, self._workspace.selection.subject, "delete")

    def _clear(self) -> None:
        self._edit(edits.delete_points, self._workspace.scene.dataset.rows, "clear")

    def _edit(self, edit: Callable[[Scene, Indices], Scene], rows: Indices, name: str) -> None:
        self._workspace.document.edit(edit(self._workspace.scene, rows), name)

    def _oppose(self) -> None:
        workspace, points = self._workspace, self._workspace.scene.dataset
        chosen = indices_of(workspace.selection.subject, points)
        other = (int(points.labels[chosen[0]]) + 1) % len(points.class_names)
        scene = edits.add_points(workspace.scene, points.X[chosen], other)
        workspace.document.edit(scene, "add point")

    def _select_all(self) -> None:
        self._workspace.selection.select(self._workspace.scene.dataset.rows)

    def _type_point(self, row: int | None = None) -> None:
        PointDialog(self._workspace, self._toolbox.label, row, self._pages.window()).open()

    def _edit_point(self) -> None:
        self._type_point(int(self._workspace.selection.subject[0]))
