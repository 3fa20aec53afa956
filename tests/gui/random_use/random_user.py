"""Someone who uses every part of the window at random, from a seed."""

from contextlib import contextmanager

from PySide6.QtCore import QEvent, QMimeData, Qt, QUrl
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QLineEdit,
    QScrollBar,
    QTabBar,
    QTableView,
    QToolButton,
)

from marginviz.gui.plots.chart import Chart
from marginviz.gui.views.point_entry import PointEntry
from marginviz.gui.widgets.controls import ComboBox, Slider
from marginviz.gui.widgets.manual import Manual
from marginviz.gui.widgets.number_field import NumberField
from tests.gui.random_use.commands import Commands, close_popups, name_of, routes_from
from tests.gui.random_use.controls import NUMBERS, choose_any, retype, spot_in, usable_in
from tests.gui.random_use.dice import Dice
from tests.gui.random_use.files import CELLS, Files
from tests.gui.random_use.replies import Replies
from tests.gui.user import LEFT, MIDDLE, RIGHT

#: The plane's own keys, and the shortcuts that are used more than the other commands.
KEYS = [
    *"1233]ASBEHFIKPPQRWN,..<>",
    *("Del", "Ctrl+Z", "Ctrl+Z", "Ctrl+Y", "Escape", "Shift+N"),
    *("Left", "Up", "Shift+Right", "Ctrl+Down", "Return", "Shift+Return", "Space"),
]
WORDS = ["", "good bad", "a dull, slow film", "good good", "<b>never</b> & not", "?"]
#: Sliders stay below this share of their length, because larger sets only make the run slow.
REACH = {"Size": 0.5}
_SIZES = [(1366, 768), (1024, 640), (800, 600), (1600, 900)]


class RandomUser:
    """`doing` says what the action under way is. Nothing is written outside `folder`."""

    def __init__(self, user, seed, folder, patience=1.0):
        self.user, self.window, self.dice = user, user.window, Dice(seed)
        self.files, self.commands = Files(folder, self.dice), Commands(user)
        self._replies = Replies(self.dice, self.files, patience)
        self.doing = ""
        self._anywhere = {
            self.command: 18,
            self.choose: 9,
            self.press: 10,
            self.slide: 6,
            self.type: 6,
            self.use_chart: 5,
            self.use_table: 5,
            self.turn_tab: 4,
            self.weigh: 2,
            self.scroll: 1,
            self.drop: 0.5,
            self.resize: 0.3,
            self.wait: 1,
        }
        self._on_the_plane = {self.click: 10, self.drag: 10, self.key: 13, self.wheel: 3}

    def act(self):
        self.dice.next_turn()
        on_the_plane = {} if self.window.pages.on_text else self._on_the_plane
        action = self.dice.weighted(self._anywhere | on_the_plane)
        self.doing = action.__name__
        with self.seeing_it_through():
            action()

    @contextmanager
    def seeing_it_through(self):
        """Answer every dialog that the block brings up, now or a moment later."""
        with self._replies:
            yield
            # A paste or a drop opens its dialog on a timer, which is due before this one.
            self.user.qtbot.wait(1)
            close_popups()
            if manual := self.window.findChild(Manual):
                manual.close()
            self.user.wait_until(lambda: not QApplication.activeModalWidget())
        # Qt deletes these only on returning to an event loop, and here none is running.
        QApplication.sendPostedEvents(None, QEvent.DeferredDelete)
        if QApplication.activeWindow() is not self.window:
            self.window.activateWindow()
            QApplication.processEvents()

    def command(self):
        ways = self.commands.within_reach()
        action = self.dice.pick(ways)
        self.give(action, self.dice.pick(ways[action]))

    def give(self, action, way):
        """Use a command, with something there for it to take."""
        self.doing = f"command {name_of(action)}"
        if action is self.window.menus.file.paste:
            QApplication.clipboard().setText(self.dice.pick(CELLS))
        elif action is self.window.menus.file.recover and self.dice.chance(0.5):
            self.files.leave_unsaved_work()
        way()

    def click(self):
        self.user.click(self._place(), self.dice.pick([LEFT, LEFT, RIGHT]))
        if (menu := self.window.menus.edit.point_menu).isVisible():
            routes = [route for entry in menu.actions() for route in routes_from(entry)]
            self.commands.follow(menu, self.dice.pick([r for r in routes if r[-1].isVisible()]))

    def drag(self):
        button = self.dice.pick([LEFT] * 4 + [MIDDLE])
        modifier = self.dice.pick([Qt.NoModifier] * 4 + [Qt.ShiftModifier])
        end = self._place()
        self.user.drag(self._place(), end, button, modifier, release=False)
        if self.dice.chance(0.15):
            self.key()
            QApplication.processEvents()
            self.user.move_to(end := self._place())
        QTest.mouseRelease(self.user.plane.viewport(), button, modifier, self.user.spot(end))

    def wheel(self):
        self.user.hover(place := self._place())
        self.user.wheel(place, self.dice.pick([-1, 1]))

    def key(self):
        keys = self.dice.pick(KEYS)
        self.doing += f" {keys}"
        self.user.plane.setFocus()
        self.user.keys(keys)

    def choose(self):
        if box := self._control(ComboBox):
            choose_any(box, self.dice)

    def press(self):
        if button := self._control(QAbstractButton, lambda button: not _opens_a_menu(button)):
            self.user.press(button)

    def slide(self):
        if slider := self._control(Slider):
            reach = REACH.get(slider.accessibleName(), 1)
            self.user.slide(slider, *reach * self.dice.rng.random(2))

    def type(self):
        if field := self._control(QLineEdit):
            texts = (
                NUMBERS
                if isinstance(field, NumberField) or isinstance(field.parent(), PointEntry)
                else WORDS
            )
            if field.accessibleName() == "Steps":  # The Text page would take them all, as asked.
                texts = [text for text in texts if text != "1e10"]
            retype(field, self.dice.pick(texts))
            QTest.keyClick(field, self.dice.pick([Qt.Key_Return] * 4 + [Qt.Key_Tab, Qt.Key_Escape]))

    def weigh(self):
        """The weights lie in a fold, and that of a point needs a selection too."""
        pages = self.window.pages
        model = (pages.text if pages.on_text else self.window).sidebar.model
        if self.window.appearance.presenting:
            return
        if not model.more.toggle.isChecked():
            self.user.press(model.more.toggle)
        if pages.on_text or self.dice.chance(0.4):
            choose_any(model.class_weights.kind, self.dice)
            return
        self.user.plane.setFocus()
        self.user.keys("N")
        if model.row_weights.slider.isEnabled():
            self.user.slide(model.row_weights.slider, *self.dice.rng.random(2))

    def use_chart(self):
        if chart := self._control(Chart, lambda chart: chart is not self.user.plane):
            viewport = chart.viewport()
            first, last = (spot_in(viewport, self.dice) for _ in range(2))
            self.user.hover_over(viewport, first)
            if self.dice.chance(0.2):
                middle = chart.area.data(self.dice.rng.random(2) * chart.area.size)
                self.user.wheel(middle, self.dice.pick([-1, 1]), chart)
                return
            QTest.mousePress(viewport, LEFT, pos=first)
            QTest.mouseMove(viewport, last)
            QTest.mouseRelease(viewport, LEFT, pos=last)
            if chart.focusPolicy() != Qt.NoFocus:
                QTest.keyClick(chart, self.dice.pick([Qt.Key_Left, Qt.Key_Down, Qt.Key_PageUp]))
            if self.dice.chance(0.5):  # It takes two bars to make a slice.
                QTest.mouseClick(viewport, LEFT, pos=last)

    def use_table(self):
        if not (table := self._control(QTableView)):
            return
        part = self.dice.pick([table.viewport()] * 4 + [table.horizontalHeader().viewport()])
        spot = spot_in(part, self.dice)
        self.user.hover_over(part, spot)
        modifier = self.dice.pick([Qt.NoModifier] * 3 + [Qt.ShiftModifier, Qt.ControlModifier])
        QTest.mouseClick(part, LEFT, modifier, spot)
        if self.dice.chance(0.5):
            QTest.mouseDClick(part, LEFT, pos=spot)
            QTest.mouseRelease(part, LEFT, pos=spot)
        for editor in usable_in(table, QLineEdit):
            retype(editor, self.dice.pick(NUMBERS))
            QTest.keyClick(editor, Qt.Key_Return)
            QApplication.processEvents()  # Qt commits a cell only once the key has been dealt with.
        if self.dice.chance(0.3):
            keys = [Qt.Key_Down, Qt.Key_End, Qt.Key_Return, Qt.Key_Delete]
            QTest.keyClick(table, self.dice.pick(keys))

    def scroll(self):
        if bar := self._control(QScrollBar):
            QTest.mouseClick(bar, LEFT, pos=spot_in(bar, self.dice))

    def turn_tab(self):
        if bar := self._control(QTabBar, QTabBar.count):
            QTest.mouseClick(
                bar, LEFT, pos=bar.tabRect(self.dice.pick(range(bar.count()))).center()
            )

    def drop(self):
        data = QMimeData()
        if self.dice.chance(0.3):
            data.setText(self.dice.pick(CELLS))
        else:
            paths = [self.files.existing() for _ in range(self.dice.pick([1, 1, 1, 2]))]
            data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        self.user.drop(data, self.window.rect().center())

    def resize(self):
        if not self.window.isFullScreen():
            self.window.resize(*self.dice.pick(_SIZES))

    def wait(self):
        """Long enough for the side work that waits for quiet."""
        self.user.qtbot.wait(200)

    def _control(self, kind, wanted=lambda _: True):
        behind = [dock for dock in self.window.docks.by_title.values() if not dock.view.active]
        found = [
            widget
            for widget in usable_in(self.window, kind)
            if wanted(widget) and not any(dock.isAncestorOf(widget) for dock in behind)
        ]
        if not found:
            return None
        widget = self.dice.pick(found)
        name = widget.text() if isinstance(widget, QAbstractButton) else widget.accessibleName()
        self.doing += f" {name or type(widget).__name__}"
        return widget

    def _place(self):
        area, workspace = self.user.plane.area, self.user.workspace
        points = workspace.state.scene.dataset
        if len(points) and self.dice.chance(0.5):
            place = self.dice.pick(workspace.projection.current.places(points))
            if area.rect.contains(area.point(*place)):
                return place
        return area.data(self.dice.rng.random(2) * area.size)


def _opens_a_menu(button):
    """Those are for `command`."""
    return isinstance(button, QToolButton) and button.menu() is not None
