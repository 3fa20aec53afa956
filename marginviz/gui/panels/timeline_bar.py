"""The descent's transport controls, and the step on show written out."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from marginviz.explain.arithmetic import position, written_step
from marginviz.explain.dual import written_pair_step
from marginviz.gui.plots.glyphs import shape_icon
from marginviz.gui.state.player import SPEEDS
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.controls import ComboBox, Slider, button
from marginviz.gui.widgets.labels import ShrinkToFitLabel, label
from marginviz.gui.widgets.layouts import boxed, column, row
from marginviz.gui.widgets.menu import Menu
from marginviz.gui.widgets.theme import is_enlarged, line_height, styled, text_width
from marginviz.learn.solvers.iterative.gradient import GradientDescent
from marginviz.learn.solvers.solver import EXACT

_SHORTEST_SCRUBBER = 140


class TimelineBar(QWidget):
    """Beside the exact solver it is one button, which starts a descent."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, player = workspace, workspace.player
        self.menu = Menu("De&scent", self)
        self.play = self.menu.add("&Play", self._play_or_pause, "P", "Play or pause the descent.")
        self.forward = self.menu.add("Step &on", lambda: player.step_by(1), ".", "One step on.")
        self.back = self.menu.add("Step &back", lambda: player.step_by(-1), ",", "One step back.")
        self.restart = self.menu.add("&Restart", player.restart, "R", "Go back to the start.")
        speeds = self.menu.add_menu("&Speed")
        self.speeds = {
            name: speeds.add_choice(name, partial(player.set_speed, name)) for name in SPEEDS
        }
        self.buttons = {
            name: self._button_for(action, name)
            for name, action in (
                ("restart", self.restart),
                ("back", self.back),
                ("play", self.play),
                ("forward", self.forward),
            )
        }
        self.scrubber = Slider("Step", "Drag to any step taken so far.", 0, 0)
        self.position = label("", "note")
        self.position.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.speed = ComboBox("Speed", "How fast to play.", [(name, name, "") for name in SPEEDS])
        self.speed.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.heading, self.arithmetic = ShrinkToFitLabel("note"), ShrinkToFitLabel()
        self.arithmetic.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.watch = button(
            " Watch gradient descent",
            "See the line find its way here, step by step.",
            self._play_or_pause,
        )
        styled(self, self._restyle)
        transport = row(*self.buttons.values(), self.scrubber, self.position, self.speed)
        self._running = boxed(column(transport, column(self.heading, self.arithmetic, spacing=0)))
        self._idle = boxed(row(self.watch, None))
        self.setLayout(column(self._idle, self._running))
        self.scrubber.slid.connect(lambda step, _: player.go_to(step))
        self.speed.chosen.connect(player.set_speed)
        for signal in (
            workspace.throttle.fit_changed,
            workspace.throttle.scene_changed,
            player.changed,
        ):
            signal.connect(self._refresh)
        self._refresh()

    def minimumSizeHint(self) -> QSize:
        """Without the step's number, which would otherwise push the views aside before it hid."""
        size = super().minimumSizeHint()
        if self.position.isVisibleTo(self):
            size.setWidth(size.width() - self.position.minimumWidth())
        return size

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The step's number is also in the heading, so it gives its room to the scrubber."""
        needed = self.position.minimumWidth() + self.speed.minimumWidth()
        needed += sum(each.sizeHint().width() for each in self.buttons.values())
        self.position.setVisible(self.width() - needed >= _SHORTEST_SCRUBBER)

    def _restyle(self) -> None:
        self._icons = {
            name: shape_icon(name, self._workspace.theme.ink) for name in (*self.buttons, "pause")
        }
        for name, widget in self.buttons.items():
            moving = name == "play" and self._workspace.player.moving
            widget.defaultAction().setIcon(self._icons["pause" if moving else name])
            widget.setIconSize(QSize(line_height() + 2, line_height() + 2))
        self.watch.setIcon(self._icons["play"])
        self.position.setFixedWidth(text_width("00,000 of 00,000 steps"))
        self.speed.setFixedWidth(text_width("3,000 steps/s") + 36)
        # On the stage there is no room for it, and the Descent menu does as well.
        self.speed.setVisible(not is_enlarged())

    def _button_for(self, action: QAction, icon: str) -> QToolButton:
        action.setIconVisibleInMenu(False)
        widget = QToolButton()
        action.setAutoRepeat(icon in ("back", "forward"))
        widget.setDefaultAction(action)
        return widget

    def _play_or_pause(self) -> None:
        workspace = self._workspace
        if not workspace.scene.is_descent:
            solver = workspace.scene.model.solver
            had_focus = self.watch.hasFocus()
            workspace.use_solver(GradientDescent.name if solver == EXACT else solver)
            if had_focus:
                self.buttons["play"].setFocus()
        elif workspace.player.moving:
            workspace.player.pause()
        else:
            workspace.player.play()

    def _refresh(self) -> None:
        workspace = self._workspace
        descending, run = workspace.scene.is_descent, workspace.state.run
        self._running.setVisible(descending)
        self._idle.setVisible(not (descending or workspace.scene.hand or is_enlarged()))
        self.speed.display(workspace.player.speed)
        for name, action in self.speeds.items():
            action.setChecked(name == workspace.player.speed)
        text = "&Pause" if workspace.player.moving else "&Play"
        if text != self.play.text():
            self.play.setText(text)
            self.play.setIcon(self._icons["pause" if workspace.player.moving else "play"])
        self.play.setEnabled(workspace.count > 1)
        self.restart.setEnabled(run is not None)
        self.back.setEnabled(run is not None and run.step > run.first)
        self.forward.setEnabled(run is not None and not run.at_end)
        self.scrubber.setEnabled(run is not None)
        is_dual = workspace.state.scene.model.solver_type.solves_dual
        write = written_pair_step if is_dual else written_step
        heading, arithmetic = write(workspace.state) if run else ("", "")
        self.heading.setText(heading)
        self.arithmetic.setText(arithmetic)
        self.position.setText(position(workspace.state) if run else "")
        if run:
            self.scrubber.display(run.step, (run.first, run.last))
