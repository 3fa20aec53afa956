"""The row of buttons under the menus."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from marginviz.gui.widgets.labels import describe
from marginviz.gui.widgets.layouts import row
from marginviz.gui.widgets.theme import line_height, styled

_GAP = 10


class Toolbar(QToolBar):
    """Buttons that do not fit drop out, the most `expendable` first. The menus have them all."""

    def __init__(self) -> None:
        super().__init__("Tools", movable=False)
        self.setObjectName("tools")
        self._row = row(spacing=4)
        self._strip = QWidget()
        self._strip.setLayout(self._row)
        self._strip.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._row.setSizeConstraint(self._row.SizeConstraint.SetNoConstraint)
        self.addWidget(self._strip)
        self.buttons: dict[QAction | QMenu, QToolButton] = {}
        self._ranks: dict[QToolButton, int] = {}
        self._hidden: set[QAction | QMenu] = set()

    def add(self, *actions: QAction, role: str = "", expendable: int = 0) -> None:
        for action in actions:
            button = self._button(action, expendable)
            button.setDefaultAction(action)
            button.setProperty("role", role)
            if not action.icon().isNull():
                button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
                styled(button, lambda b=button: b.setIconSize(QSize(line_height(), line_height())))  # type: ignore[misc]
                action.changed.connect(self._fit)

    def add_menu(self, menu: QMenu, explanation: str, expendable: int = 0) -> None:
        button, title = self._button(menu, expendable), menu.title().replace("&", "")
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        button.setText(f"{title} ▾")
        button.setMenu(menu)
        describe(button, title, explanation)

    def add_gap(self, *, stretching: bool = False) -> None:
        self._row.addSpacing(_GAP)
        if stretching:
            self._row.addStretch(1)

    def set_hidden_items(self, items: set[QAction | QMenu]) -> None:
        """Hide the buttons for these, and show all the others."""
        self._hidden = items
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def showEvent(self, event: QShowEvent) -> None:
        self._fit()

    def _button(self, item: QAction | QMenu, expendable: int) -> QToolButton:
        self.buttons[item] = button = QToolButton()
        self._ranks[button] = expendable
        self._row.addWidget(button)
        return button

    def _fit(self) -> None:
        if not self.isVisible():
            return
        shown = [button for item, button in self.buttons.items() if item not in self._hidden]
        room = self.width() - 8 * _GAP
        while sum(button.sizeHint().width() + 4 for button in shown) > room:
            worst = max(self._ranks[button] for button in shown)
            if not worst:
                break
            shown = [button for button in shown if self._ranks[button] != worst]
        for button in self.buttons.values():
            button.setVisible(button in shown)
