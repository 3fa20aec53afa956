"""Each export, from its dialog to its file."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QInputDialog

from marginviz.data.readers import TABLE_SUFFIXES
from marginviz.gui.controllers.pages import Pages
from marginviz.gui.export.figure import ExportSubject, Figure
from marginviz.gui.export.formats import PICTURE_FORMATS, render_frames, to_gif, to_image
from marginviz.gui.export.lift_animation import lift_frames
from marginviz.gui.export.picture_dialog import PictureDialog
from marginviz.gui.export.report import report_file
from marginviz.gui.jobs.modal_job import ModalJob, modal_job
from marginviz.gui.plane.plane import Plane
from marginviz.gui.widgets import dialogs
from marginviz.io.animation import Still, descent_frames, sweep_frames
from marginviz.io.atomic import write_atomically
from marginviz.io.export_options import (
    ANIMATION_SIZE,
    PICTURE_SIZE,
    Size,
    subjects_of,
)
from marginviz.io.plain_exports import results_file, script_file, weights_file
from marginviz.io.predictions import write_predictions
from marginviz.io.report import default_title
from marginviz.scene.fit_state import FitState
from marginviz.scene.scene import Scene


class Exporter:
    def __init__(self, pages: Pages, plane: Plane, say: Callable[[str], object]) -> None:
        self._pages, self._plane, self._window, self._say = pages, plane, pages.window(), say

    def _subject(self, state: FitState, title: str) -> ExportSubject:
        return ExportSubject(state, title, self._pages.views.get(title.capitalize()))

    def _as_seen(self) -> FitState:
        """The picture on show, with today's layers and view. A descent is paused there."""
        workspace, state = self._pages.workspace, self._pages.workspace.state
        if workspace.player.moving:
            workspace.player.pause()
        display = replace(workspace.scene.display, view=self._plane.view)
        return replace(state, scene=replace(state.scene, display=display))

    def picture(self) -> None:
        state = self._as_seen()
        subjects = [self._subject(state, title) for title in subjects_of(state.scene)]
        dialog = PictureDialog(subjects, self._window)
        accepted = dialog.exec()
        dialog.deleteLater()
        subject, size, suffix = dialog.subject, dialog.chosen_size, dialog.suffix

        def paint(background: ModalJob) -> bytes:
            with Figure(subject, size, background) as figure:
                return PICTURE_FORMATS[suffix](figure)

        if accepted and dialog.is_copy:
            self._copy_subject(subject, size)
        elif accepted:
            self._write(subject.title, suffix, paint)

    def copy(self, title: str) -> None:
        self._copy_subject(self._subject(self._as_seen(), title), PICTURE_SIZE)

    def _copy_subject(self, subject: ExportSubject, size: Size) -> None:
        with (
            modal_job(self._window, "Copying…") as background,
            Figure(subject, size, background) as figure,
        ):
            QGuiApplication.clipboard().setImage(to_image(figure))
            self._say(f"A picture of the {subject.title} is on the clipboard.")

    def _animation(self, what: str, frames: Callable[[Scene], Iterator[Still]]) -> None:
        state = self._as_seen()
        dialog = PictureDialog([ExportSubject(state)], self._window, animated=True)
        accepted = dialog.exec()
        dialog.deleteLater()
        stills, heading = frames(state.scene), dialog.subject.heading

        def make(background: ModalJob) -> bytes:
            def computed() -> Iterator[Still]:
                while still := background.run(lambda: next(stills, None)):
                    background.report(0.9 * still.done)
                    yield still

            return background.run(
                partial(to_gif, render_frames(computed(), ANIMATION_SIZE, background, heading))
            )

        if accepted:
            self._write(what, ".gif", make)

    def report(self) -> None:
        state = self._as_seen()
        dialog = QInputDialog(self._window)
        dialog.setWindowTitle("Export a report")
        dialog.setLabelText("Its title:")
        dialog.setTextValue(default_title(state.scene))
        dialog.resize(480, dialog.sizeHint().height())
        accepted = dialog.exec()
        dialog.deleteLater()
        if accepted:
            self._write("report", ".html", partial(report_file, state, dialog.textValue()))

    def lift(self) -> None:
        frames = partial(lift_frames, self._subject(self._as_seen(), "lift"), ANIMATION_SIZE)
        self._write("lift", ".gif", lambda job: job.run(partial(to_gif, frames(job))))

    def descent(self) -> None:
        self._animation("descent", descent_frames)

    def sweep(self) -> None:
        self._animation("sweep", sweep_frames)

    def results(self) -> None:
        self._document("fit", ".csv", results_file)

    def weights(self) -> None:
        self._document("weights", ".csv", weights_file)

    def script(self) -> None:
        self._document("fit", ".py", script_file)

    def _document(self, what: str, suffix: str, make: Callable[[FitState], bytes]) -> None:
        work = partial(make, self._as_seen())
        self._write(what, suffix, lambda background: background.run(work))

    def predictions(self) -> None:
        state, window = self._as_seen(), self._window
        kinds = f"Tables ({' '.join(f'*{suffix}' for suffix in TABLE_SUFFIXES)})"
        if not (table := dialogs.choose_existing(window, "Table to predict", [kinds])):
            return
        if path := dialogs.choose_new(window, "Export", f"{table.stem}-predicted", ".csv"):
            with modal_job(window, f"Predicting {table.name}…") as background:
                summary = background.run(partial(write_predictions, state, table, path))
                self._say(f"Exported to {path}.")
                dialogs.show_information(window, "\n\n".join(summary))

    def _write(self, what: str, suffix: str, make: Callable[[ModalJob], bytes]) -> None:
        # Not the table's own name, which would invite writing a CSV over its source.
        stem = f"{Path(self._pages.workspace.scene.source.name).stem}-{what}"
        if path := dialogs.choose_new(self._window, "Export", stem, suffix):
            with modal_job(self._window, f"Writing {path.name}…") as background:
                background.run(partial(write_atomically, path, make(background)))
                self._say(f"Exported to {path}.")
