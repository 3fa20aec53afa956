"""The banner on the plane for a state that has no ordinary picture, with a way out of it."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QToolButton, QWidget

from marginviz.explain.fixes import Advice, advise
from marginviz.gui.plane.tools import ADD, Toolbox
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.labels import describe, label
from marginviz.scene.fit_state import NoFitReason

_TAKE_ADD = Advice(f"Choose {ADD.title} ({ADD.key}), and then click to place points.")


class AdviceBanner(QFrame):
    """Clicks beside its button fall through to the plane."""

    def __init__(self, workspace: Workspace, toolbox: Toolbox, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("banner")
        self._workspace, self._toolbox = workspace, toolbox
        self._advice: Advice | None = None
        self._area, self._muted = QRectF(), False
        self.headline = label("")
        self.button = QPushButton()
        self.button.setAccessibleName("Take this advice")
        self.button.setProperty("role", "primary")
        self.button.setCursor(Qt.CursorShape.ArrowCursor)
        self.button.clicked.connect(self._take_advice)
        self.dismiss = QToolButton()
        self.dismiss.setText("×")
        self.dismiss.setProperty("role", "flat")
        self.dismiss.setCursor(Qt.CursorShape.ArrowCursor)
        describe(self.dismiss, "Dismiss this advice", "Keep the fit as it is, and hide this.")
        self.dismiss.clicked.connect(self._dismiss)
        self._dismissed: set[str] = set()
        self._origin = workspace.scene.source.origin
        layout = QHBoxLayout(self)
        layout.setContentsMargins(14, 8, 10, 8)
        layout.setSpacing(12)
        layout.addWidget(self.headline, 1)
        layout.addWidget(self.button)
        layout.addWidget(self.dismiss)
        self.hide()
        workspace.throttle.fit_changed.connect(self._refresh)
        toolbox.changed.connect(self._refresh)

    def place_in(self, area: QRectF) -> None:
        self._area = area
        self.headline.setWordWrap(False)
        size = self.sizeHint()
        if size.width() > area.width() - 16:
            self.headline.setWordWrap(True)
            size.setWidth(int(area.width()) - 16)
            size.setHeight(self.heightForWidth(size.width()))
        self.resize(size)
        empty = not len(self._workspace.state.scene.dataset)
        top = area.center().y() - size.height() if empty else area.top() + 10
        self.move(round(area.center().x() - size.width() / 2), round(top))

    def set_muted(self, muted: bool) -> None:
        """In a lesson it would give the answer away, or offer another one."""
        self._muted = muted
        self._refresh()

    def _refresh(self) -> None:
        state = self._workspace.state
        advice = None if self._muted else advise(state)
        if advice and state.obstacle is NoFitReason.NO_POINTS and not self._toolbox.tool.adds:
            advice = _TAKE_ADD
        if state.scene.source.origin is not self._origin:
            self._origin, self._dismissed = state.scene.source.origin, set()
        if advice and advice.headline in self._dismissed:
            advice = None
        before, self._advice = self._advice, advice
        if (advice and (advice.headline, advice.offer)) == (
            before and (before.headline, before.offer)
        ):
            return
        if advice:
            self.headline.setText(advice.headline)
            self.button.setText(advice.offer)
            self.button.setVisible(advice.remedy is not None)
            self.dismiss.setVisible(advice.is_optional)
            self.place_in(self._area)
        self.setVisible(advice is not None)

    def _dismiss(self) -> None:
        self._dismissed.add(self.headline.text())
        self._refresh()

    def _take_advice(self) -> None:
        if self._advice and self._advice.remedy:
            name = self._advice.offer[0].lower() + self._advice.offer[1:]
            self._workspace.document.edit(self._advice.remedy(self._workspace.scene), name)
            self._workspace.player.resume()
