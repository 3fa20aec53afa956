"""Small controls that report only what the user does, never what the program sets."""

from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QStandardItemModel, QWheelEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QComboBox,
    QLayout,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QSlider,
    QToolButton,
    QWidget,
)

from marginviz.gui.widgets.labels import describe, enable, tip
from marginviz.gui.widgets.layouts import boxed, column, row


def button(text: str, explanation: str, action: Callable[[], object]) -> QPushButton:
    widget = QPushButton(text, autoDefault=False)
    describe(widget, text, explanation)
    widget.clicked.connect(lambda: action())
    return widget


def link(text: str, explanation: str, action: Callable[[], object]) -> QPushButton:
    """A button that looks like a line of text. A click leaves the focus where it is."""
    widget = button(text, explanation, action)
    widget.setProperty("role", "link")
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.setCursor(Qt.CursorShape.PointingHandCursor)
    return widget


Option = tuple[Any, str, str]  # a value, its title and its tooltip


class ComboBox(QComboBox):
    chosen = Signal(object)

    def __init__(self, name: str, explanation: str, options: Iterable[Option] = ()) -> None:
        super().__init__(maxVisibleItems=20)
        describe(self, name, explanation)
        self._options: list[Option] = []
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.set_options(options)
        self.activated.connect(lambda index: self.chosen.emit(self._options[index][0]))

    @property
    def value(self) -> Any:
        return self._options[self.currentIndex()][0]

    def set_options(self, options: Iterable[Option]) -> None:
        options = list(options)
        if options == self._options:
            return
        self._options = options
        self.clear()
        for index, (_, title, explanation) in enumerate(options):
            self.addItem(title)
            self.setItemData(index, tip(explanation), Qt.ItemDataRole.ToolTipRole)
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, 420))

    def display(self, value: object) -> None:
        values = [option[0] for option in self._options]
        self.setCurrentIndex(values.index(value) if value in values else -1)

    def disable_options(self, obstacle: Callable[[Any], str | None]) -> None:
        """Disable the entries that do not apply, with the reason as their tooltip."""
        entries = self.model()
        assert isinstance(entries, QStandardItemModel)
        for index, (value, _, explanation) in enumerate(self._options):
            reason = obstacle(value)
            entries.item(index).setEnabled(reason is None)
            entries.item(index).setToolTip(tip(reason or explanation))

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling the panel must not change whatever passes under the mouse."""
        event.ignore()


class SegmentedButtons(QWidget):
    """A row of buttons of which one is down."""

    chosen = Signal(object)

    def __init__(self, options: Iterable[Option]) -> None:
        super().__init__()
        self.buttons: dict[Any, QPushButton] = {}
        self._options = options = list(options)
        group = QButtonGroup(self)
        for value, title, explanation in options:
            self.buttons[value] = button(title, explanation, self._chooser(value))
            self.buttons[value].setCheckable(True)
            self.buttons[value].setMinimumWidth(28)
            group.addButton(self.buttons[value])
        self.setLayout(row(*self.buttons.values(), spacing=4))

    def display(self, value: object) -> None:
        self.buttons[value].setChecked(True)

    def disable_options(self, obstacle: Callable[[Any], str | None]) -> None:
        for value, _, explanation in self._options:
            enable(self.buttons[value], obstacle(value), explanation)

    def _chooser(self, value: object) -> Callable[[], None]:
        return lambda: self.chosen.emit(value)


class Slider(QSlider):
    """`slid` carries the value, and a token that is the same throughout one drag."""

    slid = Signal(int, object)

    def __init__(self, name: str, explanation: str, low: int, high: int) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setRange(low, high)
        describe(self, name, explanation)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._drag = object()
        self.sliderPressed.connect(self._begin_drag)
        self.valueChanged.connect(self._report)

    def display(self, value: int, limits: tuple[int, int] | None = None) -> None:
        if not self.isSliderDown():
            self.blockSignals(True)
            self.setRange(*(limits or (self.minimum(), self.maximum())))
            self.setValue(value)
            self.blockSignals(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling the panel must not change whatever passes under the mouse."""
        event.ignore()

    def _begin_drag(self) -> None:
        self._drag = object()

    def _report(self, value: int) -> None:
        self.slid.emit(value, self._drag if self.isSliderDown() else None)


class CollapsibleSection(QWidget):
    """A heading that opens to show less common settings."""

    def __init__(self, title: str, content: QLayout) -> None:
        super().__init__()
        self._title, self._content = title, boxed(content)
        self.toggle = QToolButton()
        self.toggle.setCheckable(True)
        self.toggle.setAccessibleName(title)
        self.toggle.setProperty("role", "fold")
        self.toggle.toggled.connect(self._open)
        self.setLayout(column(self.toggle, self._content))
        self._open(False)
        self._in_use = False

    def set_in_use(self, in_use: bool) -> None:
        """It opens when a setting inside comes into use, and may then be folded again."""
        if in_use and not self._in_use:
            self.toggle.setChecked(True)
        self._in_use = in_use

    def _open(self, opened: bool) -> None:
        self.toggle.setText(f"{'▾' if opened else '▸'} {self._title}")
        self._content.setVisible(opened)


class ProgressRow(QWidget):
    def __init__(
        self, start: Callable[[], None], cancel: Callable[[], None], explanation: str
    ) -> None:
        super().__init__()
        self.start = button("Choose by cross-validation", explanation, start)
        self.bar = QProgressBar(maximum=100, textVisible=False)
        self.bar.setAccessibleName("Progress")
        self.bar.setMinimumWidth(12)  # In a narrow view it gives way to the buttons.
        self.cancel = button("Cancel", "Stop computing.", cancel)
        self.setLayout(row(self.start, self.bar, self.cancel))
        self.display(None)

    def display(self, progress: float | None) -> None:
        """None means that nothing is running."""
        for widget in (self.bar, self.cancel):
            widget.setVisible(progress is not None)
        self.bar.setValue(round(100 * (progress or 0)))
