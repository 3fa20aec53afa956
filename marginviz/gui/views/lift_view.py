"""The kernel trick in three dimensions: the points rise, and a flat plane parts them."""

import math

from PySide6.QtCore import QEasingCurve, Qt, QVariantAnimation

from marginviz.explain.lift import describe_lift, lift_obstacle
from marginviz.gui.plots.chart import Chart
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.views.lift_chart import LiftChart
from marginviz.gui.views.view import BackgroundView, View
from marginviz.gui.widgets.controls import Slider, button
from marginviz.gui.widgets.labels import label
from marginviz.gui.widgets.layouts import boxed, column, row
from marginviz.gui.widgets.theme import hide_when_presenting, line_height, styled
from marginviz.scene.camera import Camera
from marginviz.scene.lifted_fit import LiftedFit, lift_fit

_TURN, _IDLE = "Drag, or use the arrow keys, to turn it.", "The kernel trick in three dimensions"
_TICKS, _RISE_MS = 100, 1600


class LiftView(BackgroundView[LiftedFit]):
    caption = _TURN

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.chart = LiftChart(workspace)
        self.replay = button("Rise", "Raise the points from the floor again.", self._begin_rise)
        self.slider = Slider("Height", "How far the points have risen.", 0, _TICKS)
        self.edge_on = button(
            "Edge on", "Look along the plane, so that it is a line. Home turns back.", self._edge_on
        )
        self.from_above = button(
            "Above",
            "Look straight down, to see the curved boundary. Home turns back.",
            lambda: self._look(Camera(0.0, 90.0)),
        )
        self.invitation = label("", "note", wrap=True)
        self.remedy = button("Lift the points", "This can be undone.", self._take_advice)
        self._lay_out()
        self._rising = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=_RISE_MS)
        self._rising.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._rising.valueChanged.connect(self.set_rise)
        self.slider.slid.connect(self._slide)
        self.job.finished.connect(self._receive)
        self.set_rise(1.0)

    @property
    def charts(self) -> list[Chart]:
        return [self.chart]

    @property
    def footnote(self) -> str:
        return describe_lift(self.chart.lifted) if self.chart.lifted else self.note.text()

    def imitate(self, other: View) -> None:
        assert isinstance(other, LiftView)
        self.chart.look(other.chart.camera)
        self.set_rise(other.chart.rise)
        self.workspace.selection.select(other.workspace.selection.selected)

    def refresh(self) -> None:
        state, shown = self.workspace.state, self.chart.lifted
        if shown and not state.scene.source.continues(shown.state.scene.source):
            self.chart.display(shown := None)
            self.job.clear()
        if state.outdated is not None and shown:
            return
        advice = lift_obstacle(state)
        self._body.setVisible(advice is None)
        self._idle.setVisible(advice is not None)
        self.set_caption(_IDLE if advice else _TURN)
        if advice:
            self.needs = advice.headline
            self.invitation.setText(advice.headline)
            self.remedy.setText(advice.offer)
            self.remedy.setVisible(advice.remedy is not None)
            self.job.clear()
            self.chart.display(None)
            return
        # The floor stands still under a drag, as the plane's axes do.
        floor = shown.floor if shown and self.workspace.document.mouse_down else None
        self.job.request(lift_fit, state, floor, patience=math.inf)

    def set_active(self, active: bool) -> None:
        super().set_active(active)
        if not active and self._rising.state() == QVariantAnimation.State.Running:
            self._rising.setCurrentTime(_RISE_MS)

    def set_rise(self, rise: float) -> None:
        self.chart.rise = rise
        self.chart.redraw()
        self.slider.display(round(_TICKS * rise))

    def _lay_out(self) -> None:
        controls = row(self.replay, self.slider, self.edge_on, self.from_above)
        for part in (controls, self.note):
            part.setContentsMargins(8, 2, 8, 2)
        self.slider.setMinimumWidth(30)
        self.note.setAlignment(Qt.AlignmentFlag.AlignTop)
        # Its height is fixed, so that the picture does not jump as the figures change.
        styled(self, lambda: self.note.setFixedHeight(3 * line_height() + 4))
        self._body = boxed(body := column(controls, self.chart, self.note, spacing=0))
        body.setStretch(1, 1)
        self.invitation.setMargin(12)
        self.invitation.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._idle = boxed(column(None, self.invitation, row(None, self.remedy, None), None))
        self.setLayout(column(self._body, self._idle))
        self._idle.hide()
        hide_when_presenting(self.note)

    def _receive(self) -> None:
        lifted, is_first = self.job.latest, self.chart.lifted is None
        self.chart.display(lifted)
        if lifted is None:
            self.note.setText(f"The lift could not be computed ({self.job.cause}).")
            return
        has_others = lifted.state.scene.split is None
        hint = " Choose another problem in the plane’s legend." * has_others
        self.note.setText(describe_lift(lifted) + hint)
        if is_first and self.workspace.gives_hints and not self.workspace.document.mouse_down:
            self._begin_rise()

    def _begin_rise(self) -> None:
        self._rising.stop()
        self.set_rise(0.0)
        self._rising.start()

    def _slide(self, tick: int, _: object) -> None:
        self._rising.stop()
        self.set_rise(tick / _TICKS)

    def _edge_on(self) -> None:
        if lifted := self.chart.lifted:
            self._look(Camera.along(lifted.plane[:2], self.chart.camera))

    def _look(self, camera: Camera) -> None:
        self.chart.look(camera)
        self.chart.setFocus()

    def _take_advice(self) -> None:
        workspace = self.workspace
        advice = lift_obstacle(workspace.state)
        if advice and advice.remedy and workspace.scene.source is workspace.state.scene.source:
            workspace.document.edit(advice.remedy(workspace.scene), "lift the points")
