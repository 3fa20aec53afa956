"""The shared objects that every panel and view of a page is given."""

from PySide6.QtCore import QObject, QTimer, Signal

from marginviz.gui.jobs.job import Job
from marginviz.gui.state.comparison_fits import ComparisonFits
from marginviz.gui.state.document import Document
from marginviz.gui.state.live_fit import LiveFit
from marginviz.gui.state.live_influence import LiveInfluence
from marginviz.gui.state.live_projection import LiveProjection
from marginviz.gui.state.player import Player
from marginviz.gui.state.selection import Selection
from marginviz.gui.state.throttle import Throttle
from marginviz.gui.widgets.theme import LIGHT
from marginviz.learn.arrays import LARGEST_VALUE, Floats
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.schemes import ClassSplit
from marginviz.scene import edits
from marginviz.scene.comparisons import pin_obstacle, with_pin
from marginviz.scene.concealment import Concealment, with_guess
from marginviz.scene.display import Slice
from marginviz.scene.fit_state import FitState
from marginviz.scene.model_edits import with_option
from marginviz.scene.scene import Scene


class Workspace(QObject):
    """Controls read `scene` and send edits to `document`. Views draw `state`.

    The plane follows `document` and `live` themselves, and everything else their `throttle`.
    """

    #: The model has changed, the number of training rows, classes or features, or their weighting.
    changed = Signal()
    #: A panel asks for the view with this title to be brought forward.
    view_requested = Signal(str)

    def __init__(
        self, scene: Scene, parent: QObject | None = None, still: FitState | None = None
    ) -> None:
        """A workspace for exports fits nothing, and is handed each `still` to show."""
        super().__init__(parent)
        self.theme = LIGHT
        #: Whether a picture may tell its viewer where to point or click.
        self.gives_hints = still is None
        #: How many terms of w = Σαyx are drawn. None stands for all.
        self.arrows_shown: int | None = None
        self.document = Document(scene, self)
        self.selection = Selection(self.document)
        self.live = LiveFit(self.document, still)
        self.projection = LiveProjection(self.document, self.live, glides=still is None)
        self.player = Player(self.live)
        self.comparison_fits = ComparisonFits(self.document, self.live, self.selection)
        self.influence = LiveInfluence(self.document, self.live)
        self._announced = self._settings
        self.document.changed.connect(self._announce_model)
        self.throttle = Throttle(self.document, self.live)
        self.throttle.scene_changed.connect(self._announce)
        if still:
            self.player.pause()

    @property
    def scene(self) -> Scene:
        return self.document.scene

    @property
    def state(self) -> FitState:
        return self.live.state

    @property
    def model(self) -> ModelSpec:
        return self.scene.model

    @property
    def count(self) -> int:
        return self.scene.source.training_size

    @property
    def settled(self) -> bool:
        parts = self.live, self.comparison_fits, self.influence, self.throttle
        return all(each.settled for each in parts) and not self.projection.is_gliding

    @property
    def shows_its_data(self) -> bool:
        """Whether the plane can be edited. For a moment after loading, it shows other features."""
        shown, scene = self.state.scene, self.scene
        return scene.source.continues(shown.source) or (scene.is_planar and shown.is_planar)

    def set_model(self, model: ModelSpec, name: str, gesture: object = None) -> None:
        self.document.edit(edits.with_whole_model(self.scene, model), name, gesture)

    def use_solver(self, solver: str) -> None:
        model = with_option(self.model, "solver", solver, self.state.shown)
        scene = edits.with_option(edits.with_whole_model(self.scene, model), "solver", solver)
        self.document.edit(scene, "change the solver")
        self.player.resume()

    def show_split(self, split: ClassSplit | None) -> None:
        """Of several classes: one binary problem, or with None the whole."""
        turns = not self.scene.is_planar and self.scene.display.slice is None
        self.document.set_display(split=split, view=None if turns else self.scene.display.view)

    def show_slice(self, cut: Slice | None) -> None:
        """Of many features: a slice, or with None the margin or class view."""
        display = self.scene.display
        same_axes = cut and display.slice and cut.axes == display.slice.axes
        self.document.set_display(slice=cut, view=display.view if same_axes else None)

    def show_arrows(self, count: int | None) -> None:
        self.arrows_shown = count
        self.document.display_changed.emit()

    def ask_about(self, x: Floats) -> None:
        """Make this row of features the new case, with each word wholly on or off."""
        source = self.scene.table_source
        cells = dict(
            source.columns.cells(source.table, x[None].clip(-LARGEST_VALUE, LARGEST_VALUE))
        )
        features = source.columns.features(source.table)
        case = (cells[k][0] if level is None else cells[k][0] == level for k, level in features)
        self.document.set_display(case=tuple(map(float, case)))

    def pin_fit(self) -> None:
        if not pin_obstacle(self.state):
            self.document.edit(with_pin(self.scene, self.state), "pin")

    def reveal(self) -> None:
        """End any concealment. A line that was drawn meanwhile stays beside the fit, as a pin."""
        scene, state = self.scene, self.state
        has_guess = self.live.concealment is Concealment.FIT and scene.hand is not None
        self.live.conceal(Concealment.NOTHING)
        if has_guess:
            self.document.edit(with_guess(scene, state), "reveal the fit")

    def stop(self) -> None:
        """End all background work. Side work makes its `Job` a descendant of this object."""
        self.player.pause()
        self.projection.arrive()
        for job in self.findChildren(Job):
            job.stop()
        for timer in self.findChildren(QTimer):
            timer.stop()

    @property
    def _settings(self) -> tuple[object, ...]:
        scene = self.scene
        return self.model, self.count, scene.is_binary, scene.is_planar, scene.has_row_weights

    def _announce_model(self) -> None:
        """At every move of a slider, whose own field must keep up with it."""
        if self.model != self._announced[0]:
            self._announce()

    def _announce(self) -> None:
        """Moving a point changes no setting, and the controls would cost a drag their refresh."""
        before, self._announced = self._announced, self._settings
        if before != self._announced:
            self.changed.emit()
