"""The commands on points."""

from PySide6.QtCore import QObject, QPoint
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from marginviz.gui.plane.point_dialog import PointDialog
from marginviz.gui.plane.tools import Toolbox
from marginviz.gui.state.selection import indices_of
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.actions import make_action
from marginviz.scene import edits


class EditCommands(QObject):
    def __init__(self, workspace: Workspace, toolbox: Toolbox, window: QWidget) -> None:
        super().__init__(window)
        self._workspace, self._toolbox, self._window = workspace, toolbox, window
        document, keys = workspace.document, QKeySequence.StandardKey
        self.type_point = make_action(self, "&Type a point…", self._type_point, "T")
        self.coordinates = make_action(self, "Edit c&oordinates…", self._edit_point, "F2")
        self.flip = make_action(self, "&Flip the label", self._flip, "F")
        self.oppose = make_action(self, "Add the other class &here", self._oppose)
        self.delete = make_action(self, "&Delete", self._delete, ["Del", "Backspace"])
        self.select_all = make_action(self, "Select &all", self._select_all, keys.SelectAll)
        self.clear = make_action(self, "C&lear the plane", self._clear, "Ctrl+L")
        self.point_menu = QMenu(window)
        self.point_menu.addActions([self.flip, self.coordinates, self.oppose, self.delete])
        for signal in (
            document.changed,
            workspace.selection.hovered_changed,
            workspace.selection.selection_changed,
        ):
            signal.connect(self._refresh)
        self._refresh()

    def fill(self, menu: QMenu) -> None:
        menu.addActions([self.type_point, *self.point_menu.actions()])
        menu.addSeparator()
        menu.addActions([self.select_all, self.clear])

    def offer_at(self, place: QPoint) -> None:
        self.point_menu.popup(place)

    def _refresh(self) -> None:
        workspace = self._workspace
        chosen = len(workspace.selection.subject)
        for action in (self.flip, self.delete):
            action.setEnabled(chosen > 0)
        for action in (self.coordinates, self.oppose):
            action.setEnabled(chosen == 1)
        for action in (self.select_all, self.clear):
            action.setEnabled(len(workspace.scene.source.all_points) > 0)

    def _flip(self) -> None:
        workspace = self._workspace
        workspace.document.edit(
            edits.flip_points(workspace.scene, workspace.selection.subject), "flip"
        )

    def _oppose(self) -> None:
        workspace, points = self._workspace, self._workspace.scene.source.all_points
        chosen = indices_of(workspace.selection.subject, points)
        scene = edits.add_points(workspace.scene, points.X[chosen], -points.y[chosen[0]])
        workspace.document.edit(scene, "add point")

    def _delete(self) -> None:
        workspace = self._workspace
        workspace.document.edit(
            edits.delete_points(workspace.scene, workspace.selection.subject), "delete"
        )

    def _select_all(self) -> None:
        self._workspace.selection.select(self._workspace.scene.source.all_points.rows)

    def _clear(self) -> None:
        workspace = self._workspace
        workspace.document.edit(
            edits.delete_points(workspace.scene, workspace.scene.source.all_points.rows), "clear"
        )

    def _type_point(self) -> None:
        PointDialog(self._workspace, self._toolbox.sign, None, self._window).open()

    def _edit_point(self) -> None:
        PointDialog(
            self._workspace,
            self._toolbox.sign,
            int(self._workspace.selection.subject[0]),
            self._window,
        ).open()
