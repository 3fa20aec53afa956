"""The column beside the page in a presentation, with only what the step or the presenter wants."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QFrame, QMenu, QSizePolicy, QToolButton, QWidget

from marginviz.gui.app.lesson_panel import LessonPanel
from marginviz.gui.controllers.pages import Pages
from marginviz.gui.views.view import View
from marginviz.gui.widgets.labels import describe
from marginviz.gui.widgets.layouts import column, row, settle_layouts
from marginviz.gui.widgets.menu import Menu
from marginviz.gui.widgets.slot import Slot
from marginviz.scene.display import CONTROLS, TEXT_VIEWS, VIEWS

Parts = Mapping[str, Sequence[QWidget]]

#: Of the screen's width, which leaves the plane a little over two thirds.
_SHARE, _ENLARGED_SHARE = 0.325, 0.62
#: Of its height, the least for a view with a chart.
_VIEW_SHARE = 0.34
_LEFT, _SPACING = 8, 6
_WITHOUT_A_LESSON = "formula", "loss", "strength"
#: These are there unless there is no room. They give way in this order.
_STATUS, _FIGURES, _TEXT = _IF_ROOM = "status", "figures", "text"
_TITLES = {_TEXT: "The step's text", **CONTROLS, _STATUS: "Status"}


class Stage(QFrame):
    """It only borrows the window's own widgets, which `CONTROLS` names."""

    def __init__(self, pages: Pages) -> None:
        super().__init__()
        self.setObjectName("stage")
        self._pages = pages
        self._parts: Parts = {}
        self._wanted: set[str] = set()
        self._refused: set[str] = set()
        self._has_bars = False
        self.view: View | None = None
        self.slots = {name: Slot() for name in ("lesson", *CONTROLS, "bars", "view", _STATUS)}
        for slot in self.slots.values():
            slot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.slots["view"].setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._buttons = Slot()
        self.menu = Menu(self, toolTipsVisible=True)
        self.button = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.button.setText("Show ▾")
        self.button.setMenu(self.menu)
        describe(self.button, "Show", "Bring a control or a view on, or reach the menus.")
        *upper, status = self.slots.values()
        buttons = row(self._buttons, None, self.button, spacing=2)
        layout = column(*upper, status, buttons, spacing=_SPACING)
        layout.insertStretch(len(upper), 0)
        layout.setContentsMargins(_LEFT, _SPACING, 6, _SPACING)
        layout.setStretchFactor(self.slots["view"], 1)
        # The screen decides the size, and the contents are chosen to suit it.
        layout.setSizeConstraint(layout.SizeConstraint.SetNoConstraint)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
        self._arranging = QTimer(self, singleShot=True)
        self._arranging.timeout.connect(self._arrange)
        pages.scene_changed.connect(self._follow_scene)
        self._fitting = QTimer(self, singleShot=True)
        self._fitting.timeout.connect(self._keep_within_screen)
        self.hide()

    @property
    def is_open(self) -> bool:
        return bool(self._parts)

    def furnish(self, lesson: LessonPanel, menus: Iterable[QMenu]) -> None:
        self._lesson = lesson
        self.switches = {
            name: self.menu.add_toggle(title, partial(self._switch, name))
            for name, title in _TITLES.items()
        }
        self.menu.addSeparator()
        chooser = self.menu.add_menu("A &view")
        self.view_switches = {
            title: chooser.add_toggle(title, partial(self._switch_view, title))
            for title in dict.fromkeys((*VIEWS, *TEXT_VIEWS))
        }
        self.enlarge = self.menu.add_toggle(
            "&Enlarge this side", lambda _: self._arrange(), "X", "Give it most of the screen."
        )
        self.addAction(self.enlarge)
        self.menu.addSeparator()
        for each in menus:
            self.menu.addMenu(each)
        for watched in (self.window(), *self.slots.values()):
            watched.installEventFilter(self)

    def borrow(self, parts: Parts) -> None:
        """Those of the page on show. With none, the stage closes."""
        self.show_view(None)
        for slot in (*self.slots.values(), self._buttons):
            slot.give_back()
        self._parts = {**parts, "lesson": [self._lesson]} if parts else {}
        self._lesson.set_narrow(self.is_open)
        for name, widgets in self._parts.items():
            self.slots[name].borrow(*widgets)
        if self.is_open:
            self._buttons.borrow(self._lesson.buttons)
        self.setVisible(self.is_open)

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
        is_offered = self.is_open and title in self._pages.workspace.scene.views
        self.view = self._pages.view(title) if title and is_offered else None
        if self.view:
            self.slots["view"].borrow(self.view)
            self.view.set_active(True)
        self._arrange()
        self._arranging.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if self.is_open and isinstance(watched, Slot):
            if event.type() == QEvent.Type.LayoutRequest:
                self._fitting.start()
        elif self.is_open and event.type() == QEvent.Type.Resize:
            self._arrange()
            self._arranging.start()
        return False

    @property
    def _needs_bars(self) -> bool:
        scene = self._pages.workspace.scene
        return scene.is_descent or scene.hand is not None or not scene.is_planar

    def _follow_scene(self) -> None:
        if self.view and self.view.title not in self._pages.workspace.scene.views:
            self.show_view(None)
        elif self.is_open and self._has_bars != self._needs_bars:
            self._arranging.start()

    def _keep_within_screen(self) -> None:
        """A fit can lengthen what is written. Nothing comes back, or the column would jitter."""
        if self.is_open:
            self._drop_spare({name for name, each in self.switches.items() if each.isChecked()})

    def _switch(self, name: str, on: bool) -> None:
        (self._wanted if on else self._refused).add(name)
        (self._refused if on else self._wanted).discard(name)
        self._arrange()

    def _switch_view(self, title: str, on: bool) -> None:
        self.show_view(title if on else None)

    def _arrange(self) -> None:
        if not self.is_open:
            return
        share = _ENLARGED_SHARE if self.enlarge.isChecked() else _SHARE
        self.setFixedWidth(int(share * self.window().width()))
        self._has_bars = self._needs_bars
        self.slots["bars"].setVisible(self._has_bars and "bars" in self._parts)
        self._display(shown := (self._wanted | {*_IF_ROOM}) - self._refused)
        self._drop_spare(shown)

    def _drop_spare(self, shown: set[str]) -> None:
        for spare in _IF_ROOM:
            if self._fit_slots() > self.window().height() and spare in shown - self._wanted:
                self._display(shown := shown - {spare})
        self._fit_slots()

    def _display(self, shown: set[str]) -> None:
        for name, action in self.switches.items():
            action.setChecked(name in shown)
            if name != _TEXT:
                action.setVisible(name in self._parts)
                self.slots[name].setVisible(name in shown and name in self._parts)
        self._lesson.set_text_shown(_TEXT in shown)
        self.switches[_TEXT].setVisible(not self.slots["lesson"].isHidden())
        for title, action in self.view_switches.items():
            action.setVisible(title in self._pages.workspace.scene.views)
            action.setChecked(self.view is not None and self.view.title == title)

    def _fit_slots(self) -> int:
        """Qt would squeeze the controls for the view's sake. Returns the height that all need."""
        settle_layouts()
        width, view = self.width() - _LEFT - _SPACING, self.slots["view"]
        shown = [each for each in self.slots.values() if not each.isHidden() and each is not view]
        for slot in shown:
            slot.setFixedHeight(slot.height_needed(width))
        needed = sum(slot.minimumHeight() + _SPACING for slot in shown) + 3 * _SPACING
        if self.view:
            least = round(_VIEW_SHARE * self.window().height()) if self.view.charts else 0
            needed += max(self.view.minimumSizeHint().height(), least)
        return needed + self.button.sizeHint().height()
