"""The Export menu: pictures, animations, a report, results, weights, predictions and a script."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal

from marginviz.gui.controllers.pages import Pages
from marginviz.gui.plane.plane import Plane
from marginviz.gui.widgets.labels import tip
from marginviz.gui.widgets.menu import Menu
from marginviz.io.csv_export import weights_obstacle
from marginviz.io.export_options import (
    NO_ANIMATION,
    NO_SCRIPT,
    SCORES,
    SUBJECTS,
    subjects_of,
)
from marginviz.io.predictions import prediction_obstacle
from marginviz.scene.fit_state import NoFitReason
from marginviz.scene.lifted_fit import lifted_part

if TYPE_CHECKING:
    from marginviz.gui.controllers.exporter import Exporter


class ExportMenu(Menu):
    status_message = Signal(str)

    def __init__(self, pages: Pages, plane: Plane) -> None:
        super().__init__("&Export", pages.window(), toolTipsVisible=True)
        self._pages, self._plane = pages, plane
        self.picture = self.add(
            "&Picture (PNG, SVG, PDF)…", lambda: self._exporter.picture(), "Ctrl+E"
        )
        copy_menu = self.add_menu("&Copy a picture")
        self.copies = {
            title: copy_menu.add(title.capitalize(), partial(self._copy, title))
            for title in (SCORES, *SUBJECTS)
        }
        self.descent = self.add("Animation of a &descent (GIF)…", lambda: self._exporter.descent())
        self.sweep = self.add("Animation of a s&weep of C (GIF)…", lambda: self._exporter.sweep())
        self.lift = self.add("Animation of the &lift (GIF)…", lambda: self._exporter.lift())
        self.addSeparator()
        self.report = self.add("Rep&ort (HTML)…", lambda: self._exporter.report())
        self.results = self.add("&Results (CSV)…", lambda: self._exporter.results())
        self.weights = self.add("W&eights (CSV)…", lambda: self._exporter.weights())
        self.script = self.add("Python &script…", lambda: self._exporter.script())
        self.predictions = self.add(
            "Predictions for another &table (CSV)…", lambda: self._exporter.predictions()
        )
        pages.fit_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        state = self._pages.workspace.state
        scene, subjects = state.scene, subjects_of(state.scene)
        for title, action in self.copies.items():
            action.setVisible(title in subjects)
            action.setShortcut("Ctrl+Shift+C" if title == subjects[0] else "")
        for action in (self.picture, self.report, self.results, *self.copies.values()):
            action.setEnabled(state.obstacle is not NoFitReason.PENDING)
        unfitted = None if state.result else "There is no fit."
        for action, obstacle in (
            (self.descent, NO_ANIMATION if scene.is_text else unfitted),
            (
                self.sweep,
                NO_ANIMATION if scene.is_text else unfitted or scene.model.strength_obstacle,
            ),
            (self.lift, None if lifted_part(state) else "It needs a kernel fit of two features."),
            (self.weights, unfitted or weights_obstacle(state)),
            (self.predictions, prediction_obstacle(state)),
            (self.script, NO_SCRIPT if scene.is_text else unfitted),
        ):
            action.setEnabled(obstacle is None)
            action.setToolTip(tip(obstacle) if obstacle else "")

    def _copy(self, title: str) -> None:
        self._exporter.copy(title)

    @cached_property
    def _exporter(self) -> "Exporter":
        from marginviz.gui.controllers.exporter import Exporter  # It would slow every launch.

        return Exporter(self._pages, self._plane, self.status_message.emit)
