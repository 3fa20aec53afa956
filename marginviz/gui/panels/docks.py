"""The linked views as tabs beside the plane, each able to float or to sit beside the others."""

from functools import partial
from importlib import import_module

from PySide6.QtCore import QByteArray, QObject, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QApplication,
    QDockWidget,
    QMainWindow,
    QSizePolicy,
    QTabBar,
    QTabWidget,
    QToolButton,
    QWidget,
)

from marginviz.gui.panels.readouts import Readouts
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.views.view import View
from marginviz.gui.widgets.labels import ShrinkToFitLabel, describe
from marginviz.gui.widgets.layouts import boxed, column, on_paper, row, scrolling
from marginviz.gui.widgets.menu import Menu
from marginviz.gui.widgets.theme import resized
from marginviz.scene.display import FIRST_VIEWS, VIEWS

_RIGHT = Qt.DockWidgetArea.RightDockWidgetArea
_OWN_CHILDREN = Qt.FindChildOption.FindDirectChildrenOnly
_TAB_PADDING = 12
#: More would need smaller type than can be read.
_MOST_TABS = 7
#: Until they have been looked at, these are the first to give up their tabs.
_LEAST_MISSED = "Landscape", "Descent"
_Feature = QDockWidget.DockWidgetFeature


def make_view(title: str, workspace: Workspace) -> View:
    """The view with this title in `VIEWS`, in upper or lower case."""
    module = import_module(f"marginviz.gui.views.{title.lower()}_view")
    kind: type[View] = getattr(module, f"{title.capitalize()}View")
    return kind(workspace)


class ViewDock(QDockWidget):
    """Its title bar can be dragged, and has a menu for the same moves.

    The view is made when it is first wanted, which spares a launch a fifth of its time.
    """

    def __init__(self, title: str, workspace: Workspace, window: QMainWindow, others: Menu) -> None:
        super().__init__(title, window, allowedAreas=_RIGHT)
        self.setObjectName(title)
        self.title, self._workspace, self._holder = title, workspace, column()
        self._view: View | None = None
        self.setWidget(scrolling(boxed(self._holder)))
        self.setFeatures(_Feature.DockWidgetMovable | _Feature.DockWidgetFloatable)
        self.moves = Menu(self)
        caption = ShrinkToFitLabel("note")
        place = _menu_button("Move", self.moves)
        describe(place, f"Move {title}", "Float this view, or show it beside another.")
        self.more = _menu_button("More", others)
        describe(self.more, "More views", "The views that have no tab at present.")
        self.more.hide()
        bar = QWidget()
        on_paper(bar)
        layout = row(caption, self.more, place)
        layout.setContentsMargins(8, 4, 4, 0)
        layout.setStretch(0, 1)
        bar.setLayout(layout)
        self.setTitleBarWidget(bar)
        self.visibilityChanged.connect(self._set_active)
        self._caption = caption
        self.topLevelChanged.connect(self._set_caption)

    @property
    def view(self) -> View:
        if self._view is None:
            self._view = view = make_view(self.title, self._workspace)
            self._holder.addWidget(view)
            view.show()
            view.caption_changed.connect(self._set_caption)
            self._set_caption()
        return self._view

    @property
    def is_active(self) -> bool:
        return self._view is not None and self._view.active

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.isFloating():
            with QPainter(self) as painter:
                painter.setPen(self._workspace.theme.muted)
                painter.drawRect(self.rect().adjusted(0, 0, -1, -1))

    def _set_active(self, active: bool) -> None:
        if active or self._view:
            self.view.set_active(active)

    def _set_caption(self) -> None:
        """Afloat it has no tab to name it, and the system gives it no frame."""
        caption = self._view.caption if self._view else ""
        self._caption.setText(f"{self.title}. {caption}" if self.isFloating() else caption)


def _menu_button(text: str, menu: Menu) -> QToolButton:
    button = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
    button.setText(f"{text} ▾")
    button.setProperty("role", "flat")
    button.setMenu(menu)
    return button


class Docks(QObject):
    """A view gets a tab when the scene calls for it, or when it is asked for.

    It keeps that while the data stays, or while it is open. Where there would be too many tabs,
    those that were looked at longest ago give way, and are listed under More.
    """

    #: A view has been asked for while they are all put away.
    wanted_elsewhere = Signal(str)

    def __init__(self, workspace: Workspace, window: QMainWindow, readouts: Readouts) -> None:
        super().__init__(window)
        self._window, self._workspace = window, workspace
        self._put_away: QByteArray | None = None
        #: The titles of the views that should have a tab, with the last looked at last.
        self._wanted = sorted(FIRST_VIEWS, key=lambda title: title not in _LEAST_MISSED)
        self._source, self._called = workspace.scene.source, set[str]()
        window.setDockNestingEnabled(True)
        window.setAnimated(False)
        window.setTabPosition(_RIGHT, QTabWidget.TabPosition.North)
        self._readouts = QDockWidget("Readouts", window)
        self._readouts.setObjectName("readouts")
        self._readouts.setFeatures(_Feature.NoDockWidgetFeatures)
        # A bare QWidget would count as −1 pixel high.
        self._readouts.setTitleBarWidget(boxed(row()))
        self._readouts.setWidget(boxed(column(readouts)))
        self._readouts.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        readouts.reshaped.connect(self._fit_readouts, Qt.ConnectionType.QueuedConnection)
        self.others = Menu(window)
        self._other_actions = {
            each: self.others.add(each, partial(self.show, each)) for each in VIEWS
        }
        self.by_title = {title: ViewDock(title, workspace, window, self.others) for title in VIEWS}
        self._follow_scene()
        for dock in self.by_title.values():
            dock.moves.add("Into the tabs", partial(self.into_tabs, dock))
            dock.moves.add("Below the others", partial(self.below, dock))
            dock.moves.add("Beside the others", partial(self.beside, dock))
            dock.moves.add("Into its own window", partial(self.float_out, dock))
        window.tabifiedDockWidgetActivated.connect(self._note_click)
        workspace.throttle.scene_changed.connect(self._offer)
        workspace.view_requested.connect(self.show)

    def show(self, title: str) -> View:
        dock = self.by_title[title]
        if title not in self._workspace.scene.views:
            return dock.view
        if self._put_away is not None:
            self.wanted_elsewhere.emit(title)
        else:
            self._want(title)
            self._offer()
            dock.show()
            dock.raise_()
        return dock.view

    def arrange(self) -> None:
        if self._put_away is not None:
            return
        window = self._window
        first, *others = docks = self._offered
        for dock in self.by_title.values():
            self._remove(dock)
        window.addDockWidget(_RIGHT, self._readouts)
        window.splitDockWidget(self._readouts, first, Qt.Orientation.Vertical)
        for dock in others:
            window.tabifyDockWidget(first, dock)
        for dock in docks:
            dock.show()
        first.raise_()
        self.fit_width()
        self._list_others()

    def into_tabs(self, dock: ViewDock) -> None:
        docked = [d for d in self._offered if not (d is dock or d.isFloating() or d.isHidden())]
        if not docked:
            self.below(dock)
            return
        self._remove(dock)
        self._window.tabifyDockWidget(max(docked, key=self._tab_mates), dock)
        dock.show()
        dock.raise_()

    def below(self, dock: ViewDock) -> None:
        self._remove(dock)
        self._window.addDockWidget(_RIGHT, dock, Qt.Orientation.Vertical)
        dock.show()
        self._window.resizeDocks([dock], [self._window.height() // 3], Qt.Orientation.Vertical)

    def beside(self, dock: ViewDock) -> None:
        self._remove(dock)
        self._window.addDockWidget(_RIGHT, dock, Qt.Orientation.Horizontal)
        dock.show()
        self._set_width(0.22, dock)

    def float_out(self, dock: ViewDock) -> None:
        dock.setFloating(True)
        dock.resize(520, 520)
        dock.move(self._window.geometry().center() - dock.rect().center())

    def set_shown(self, shown: bool) -> None:
        """Put the views away for the Text page or a presentation, or bring them back."""
        if shown and self._put_away is not None:
            arrangement, self._put_away = self._put_away, None
            self.restore(arrangement)
        elif not shown and self._put_away is None:
            self._put_away = self._window.saveState()
            for dock in (self._readouts, *self.by_title.values()):
                dock.hide()

    def arrangement(self) -> QByteArray:
        return self._put_away or self._window.saveState()

    def restore(self, arrangement: QByteArray) -> None:
        self._window.restoreState(arrangement)
        self._offer()
        self._fit_tabs()

    def fit_width(self) -> None:
        """Wide enough for the tabs, unless that would take a third of the window."""
        self._set_width(0.28)

    def close_floating(self) -> None:
        for dock in self.by_title.values():
            if dock.isFloating():
                dock.hide()

    @property
    def _offered(self) -> list[ViewDock]:
        """Those that can be seen stay, however many, as does the last to be wanted."""
        wanted = self._wanted
        kept = [title for title in wanted if self.by_title[title].is_active or title == wanted[-1]]
        titles = sorted(wanted, key=lambda title: title in kept)[-max(_MOST_TABS, len(kept)) :]
        return [self.by_title[title] for title in VIEWS if title in titles]

    def _want(self, title: str) -> None:
        self._wanted = [*(each for each in self._wanted if each != title), title]

    def _note_click(self, dock: ViewDock) -> None:
        """Qt also activates tabs as it rearranges them."""
        if QApplication.mouseButtons() and dock.title in self._wanted:
            self._want(dock.title)

    def _follow_scene(self) -> None:
        scene = self._workspace.scene
        called, is_same_data = scene.views_called_for, scene.source.continues(self._source)
        for title in sorted(called - self._called):
            self._want(title)
        self._source, self._called = scene.source, called
        self._wanted = [
            title
            for title in self._wanted
            if title in scene.views
            and (is_same_data or title in (*FIRST_VIEWS, *called) or self.by_title[title].is_active)
        ]

    def _offer(self) -> None:
        """A view that comes on offer joins the tabs, behind the one that is open."""
        self._follow_scene()
        offered = self._offered
        stray = [dock for dock in self.by_title.values() if (dock in offered) == dock.isHidden()]
        if self._put_away is not None or not stray:
            return
        in_front = [dock for dock in offered if dock.is_active]
        for dock in stray:
            (self.into_tabs if dock in offered else self._remove)(dock)
        for dock in in_front or offered[:1]:
            dock.raise_()
        self._fit_tabs()
        self._list_others()

    def _list_others(self) -> None:
        offered = [dock.title for dock in self._offered]
        for title, action in self._other_actions.items():
            action.setVisible(title in self._workspace.scene.views and title not in offered)
        for dock in self.by_title.values():
            dock.more.setVisible(len(self._wanted) > len(offered))

    def _tabs_width(self, font: QFont) -> int:
        titles = [dock.title for dock in self._offered]
        return (
            QFontMetrics(font).horizontalAdvance("".join(titles)) + _TAB_PADDING * len(titles) + 4
        )

    def _fit_readouts(self) -> None:
        """Qt leaves the views where they were when the readouts grow, and cuts the tabs' names."""
        if (dock := self._readouts).isHidden():
            return
        self._window.resizeDocks([dock], [dock.sizeHint().height()], Qt.Orientation.Vertical)
        self._fit_tabs()

    def _fit_tabs(self) -> None:
        for share in (1, 0.92, 0.84, 0.76, 0.68):
            font = resized(QApplication.font(), share)
            if self._tabs_width(font) <= self._readouts.width():
                break
        for bar in self._window.findChildren(QTabBar, options=_OWN_CHILDREN):
            if bar.font() != font:
                bar.setFont(font)

    def _tab_mates(self, dock: ViewDock) -> int:
        return len(self._window.tabifiedDockWidgets(dock))

    def _remove(self, dock: ViewDock) -> None:
        dock.setFloating(False)
        self._window.removeDockWidget(dock)

    def _set_width(self, share: float, *more: ViewDock) -> None:
        docks = [self._readouts, *more]
        tabs = self._tabs_width(QApplication.font())
        tabs = 0 if more else min(tabs, self._window.width() // 3)
        widths = [max(tabs, round(share * self._window.width()))] * len(docks)
        self._window.resizeDocks(docks, widths, Qt.Orientation.Horizontal)
