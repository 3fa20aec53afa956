"""The Export menu: pictures, animations, the points and a script."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from marginviz.gui.export.figure import Figure, Subject
from marginviz.gui.export.formats import PICTURE_FORMATS, render_frames, to_gif, to_image
from marginviz.gui.export.picture_dialog import PictureDialog
from marginviz.gui.jobs.modal_job import ModalJob, modal_job
from marginviz.gui.plane.plane import Plane
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.views.view import View
from marginviz.gui.widgets import dialogs
from marginviz.gui.widgets.menu import Menu
from marginviz.io.animation import Still, descent_frames, sweep_frames
from marginviz.io.atomic import write_atomically
from marginviz.io.documents import DOCUMENT_FORMATS
from marginviz.io.export_options import ANIMATION_SIZE, PICTURE_SIZE, PLANE
from marginviz.scene.fit_state import FitState, Obstacle
from marginviz.scene.scene import Scene


class ExportMenu(Menu):
    status_message = Signal(str)

    def __init__(
        self, workspace: Workspace, plane: Plane, views: list[View], window: QWidget
    ) -> None:
        super().__init__("&Export", window)
        self._workspace, self._plane, self._window = workspace, plane, window
        self._views = {view.title: view for view in views}
        self.picture = self.add("&Picture (PNG, SVG, PDF)…", self._export_picture, "Ctrl+E")
        copy_menu = self.add_menu("&Copy a picture")
        self.copies = {
            title: copy_menu.add(title.capitalize(), partial(self._copy, title))
            for title in (PLANE, *self._views)
        }
        self.copies[PLANE].setShortcut("Ctrl+Shift+C")
        self.descent = self.add(
            "Animation of a &descent (GIF)…",
            partial(self._export_animation, "descent", descent_frames),
        )
        self.sweep = self.add(
            "Animation of a s&weep of C (GIF)…",
            partial(self._export_animation, "sweep", sweep_frames),
        )
        self.addSeparator()
        self.points = self.add("Po&ints (CSV)…", partial(self._export_document, ".csv"))
        self.script = self.add("Python &script…", partial(self._export_document, ".py"))
        workspace.live.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        state = self._workspace.state
        for action in (self.picture, self.points, *self.copies.values()):
            action.setEnabled(state.obstacle is not Obstacle.PENDING)
        for action in (self.descent, self.script):
            action.setEnabled(state.result is not None)
        self.sweep.setEnabled(state.result is not None and not state.scene.model.strength_obstacle)

    def _as_seen(self) -> FitState:
        """The picture on show, with today's layers and view. A descent is paused there."""
        state = self._workspace.state
        if self._workspace.player.moving:
            self._workspace.player.pause()
        display = replace(self._workspace.scene.display, view=self._plane.view)
        return replace(state, scene=replace(state.scene, display=display))

    def _export_picture(self) -> None:
        state = self._as_seen()
        subjects = [Subject(state, title, self._views.get(title)) for title in self.copies]
        dialog = PictureDialog(subjects, self._window)
        accepted = dialog.exec()
        dialog.deleteLater()
        subject, size, suffix = dialog.subject, dialog.chosen_size, dialog.suffix

        def paint(background: ModalJob) -> bytes:
            with Figure(subject, size, background) as figure:
                return PICTURE_FORMATS[suffix](figure)

        if accepted:
            self._write(subject.title.lower(), suffix, paint)

    def _copy(self, title: str) -> None:
        subject = Subject(self._as_seen(), title, self._views.get(title))
        with (
            modal_job(self._window, "Copying…") as background,
            Figure(subject, PICTURE_SIZE, background) as figure,
        ):
            QGuiApplication.clipboard().setImage(to_image(figure))
            self.status_message.emit(f"A picture of the {title.lower()} is on the clipboard.")

    def _export_animation(self, what: str, frames: Callable[[Scene], Iterator[Still]]) -> None:
        stills = frames(self._as_seen().scene)

        def make(background: ModalJob) -> bytes:
            def computed() -> Iterator[Still]:
                while still := background.run(lambda: next(stills, None)):
                    background.report(0.9 * still.done)
                    yield still

            return background.run(
                partial(to_gif, render_frames(computed(), ANIMATION_SIZE, background))
            )

        self._write(what, ".gif", make)

    def _export_document(self, suffix: str) -> None:
        work = partial(DOCUMENT_FORMATS[suffix], self._as_seen())
        self._write("fit", suffix, lambda background: background.run(work))

    def _write(self, what: str, suffix: str, make: Callable[[ModalJob], bytes]) -> None:
        # Not the table's own name, which would invite writing a CSV over its source.
        stem = f"{Path(self._workspace.scene.source.name).stem}-{what}"
        if path := dialogs.choose_new(self._window, "Export", stem, suffix):
            with modal_job(self._window, f"Writing {path.name}…") as background:
                background.run(partial(write_atomically, path, make(background)))
                self.status_message.emit(f"Exported to {path}.")
