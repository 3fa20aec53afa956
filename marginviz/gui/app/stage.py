"""The column beside the plane in a presentation, with only what the step or the presenter wants."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QFrame, QMenu, QSizePolicy, QToolButton, QWidget

from marginviz.gui.app.lesson_panel import LessonPanel
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.views.view import View
from marginviz.gui.widgets.labels import describe
from marginviz.gui.widgets.layouts import column, row, settle_layouts
from marginviz.gui.widgets.menu import Menu
from marginviz.gui.widgets.slot import Slot
from marginviz.scene.display import CONTROLS

#: Of the screen's width, which leaves the plane a little over two thirds.
_SHARE, _ENLARGED_SHARE = 0.325, 0.62
_SPACING = 6
_WITHOUT_A_LESSON = "formula", "loss", "strength"
#: These are there unless there is no room. They give way in this order, and so does a step's text.
_STATUS, _TEXT, _FIGURES = _IF_ROOM = "status", "text", "figures"
_TITLES = {_TEXT: "The step's text", **CONTROLS, _STATUS: "Status"}


class Stage(QFrame):
    """`parts` are the window's own widgets, by the names in `CONTROLS`. It only borrows them."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setObjectName("stage")
        self._workspace = workspace
        self._parts: Mapping[str, Sequence[QWidget]] = {}
        self._views: Mapping[str, View] = {}
        self._wanted: set[str] = set()
        self._refused: set[str] = set()
        self.is_open = False
        self.view: View | None = None
        self.slots = {name: Slot() for name in ("lesson", *CONTROLS, "bars", "view", _STATUS)}
        for slot in self.slots.values():
            slot.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.slots["view"].setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._buttons = Slot()
        self.menu = Menu(self, toolTipsVisible=True)
        self.button = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.button.setText("Show ▾")
        self.button.setMenu(self.menu)
        describe(self.button, "Show", "Bring a control or a view on, or reach the menus.")
        layout = column(
            *self.slots.values(), row(self._buttons, None, self.button), spacing=_SPACING
        )
        layout.setContentsMargins(10, _SPACING, 8, _SPACING)
        layout.setStretchFactor(self.slots["view"], 1)
        # The screen decides the size, and the contents are chosen to suit it.
        layout.setSizeConstraint(layout.SizeConstraint.SetNoConstraint)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
        self._arranging = QTimer(self, singleShot=True)
        self._arranging.timeout.connect(self._arrange)
        workspace.changed.connect(self._arranging.start)
        workspace.document.changed.connect(self._follow_scene)
        self._has_bars = False
        self.hide()

    def furnish(
        self,
        parts: Mapping[str, Sequence[QWidget]],
        views: Mapping[str, View],
        lesson: LessonPanel,
        menus: Iterable[QMenu],
    ) -> None:
        self._parts, self._views, self._lesson = {**parts, "lesson": [lesson]}, views, lesson
        self.switches = {
            name: self.menu.add_toggle(title, partial(self._switch, name))
            for name, title in _TITLES.items()
        }
        self.menu.addSeparator()
        chooser = self.menu.add_menu("A &view")
        self.view_switches = {
            title: chooser.add_toggle(title, lambda on, t=title: self.show_view(t if on else None))  # type: ignore[misc]
            for title in views
        }
        self.enlarge = self.menu.add_toggle(
            "&Enlarge this side", lambda _: self._arrange(), "X", "Give it most of the screen."
        )
        self.addAction(self.enlarge)
        self.menu.addSeparator()
        for each in menus:
            self.menu.addMenu(each)
        self.window().installEventFilter(self)

    def set_open(self, is_open: bool) -> None:
        if is_open == self.is_open:
            return
        self.show_view(None)
        self.is_open = is_open
        self._lesson.set_narrow(is_open)
        for name, widgets in self._parts.items():
            self.slots[name].borrow(*widgets) if is_open else self.slots[name].give_back()
        self._buttons.borrow(self._lesson.buttons) if is_open else self._buttons.give_back()
        self.setVisible(is_open)

    def set_up(self, controls: Iterable[str] | None, view: str | None) -> None:
        """For a step of a lesson. Without one, `controls` is None."""
        self._wanted = {*(_WITHOUT_A_LESSON if controls is None else controls)}
        self._refused = set()
        self.slots["lesson"].setVisible(controls is not None)
        self._buttons.setVisible(controls is not None)
        self.enlarge.setChecked(False)
        self.show_view(view)

    def show_view(self, title: str | None) -> None:
        if self.view:
            self.view.set_active(False)
            self.slots["view"].give_back()
        self.view = self._views[title] if title and self.is_open else None
        if self.view:
            self.slots["view"].borrow(self.view)
            self.view.set_active(True)
        self._arrange()
        self._arranging.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self.is_open:
            self._arrange()
            self._arranging.start()
        return False

    @property
    def _needs_bars(self) -> bool:
        scene = self._workspace.scene
        return scene.is_descent or scene.hand is not None or not scene.is_planar

    def _follow_scene(self) -> None:
        if self.view and self.view.title not in self._workspace.scene.views:
            self.show_view(None)
        elif self._has_bars != self._needs_bars:
            self._arranging.start()

    def _switch(self, name: str, on: bool) -> None:
        (self._wanted if on else self._refused).add(name)
        (self._refused if on else self._wanted).discard(name)
        self._arrange()

    def _arrange(self) -> None:
        if not self.is_open:
            return
        share = _ENLARGED_SHARE if self.enlarge.isChecked() else _SHARE
        self.setFixedWidth(int(share * self.window().width()))
        self._has_bars = self._needs_bars
        self.slots["bars"].setVisible(self._has_bars)
        shown = (self._wanted | {*_IF_ROOM}) - self._refused
        for spare in _IF_ROOM:
            self._display(shown)
            if self._height_needed() > self.window().height() and spare not in self._wanted:
                shown -= {spare}
        self._display(shown)

    def _display(self, shown: set[str]) -> None:
        for name, action in self.switches.items():
            action.setChecked(name in shown)
            if name != _TEXT:
                self.slots[name].setVisible(name in shown)
        self._lesson.set_text_shown(_TEXT in shown)
        self.switches[_TEXT].setVisible(not self.slots["lesson"].isHidden())
        for title, action in self.view_switches.items():
            action.setVisible(title in self._workspace.scene.views)
            action.setChecked(self._views[title] is self.view)

    def _height_needed(self) -> int:
        settle_layouts()
        width = self.slots["view"].width()
        shown = [each for each in self.slots.values() if not each.isHidden()]
        heights = [max(k.heightForWidth(width), k.minimumSizeHint().height()) for k in shown]
        return sum(heights) + self.button.sizeHint().height() + _SPACING * (len(shown) + 2)
