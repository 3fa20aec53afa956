"""Putting widgets together: rows, columns, scrolling and backgrounds."""

from collections.abc import Iterable

from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtWidgets import QHBoxLayout, QLayout, QScrollArea, QVBoxLayout, QWidget

_DEPTH = 6


def row(*items: QWidget | QLayout | None, spacing: int = 5) -> QHBoxLayout:
    """None is a stretch."""
    layout = QHBoxLayout()
    _fill(layout, items, spacing)
    return layout


def column(*items: QWidget | QLayout | None, spacing: int = 5) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, items, spacing)
    return layout


def boxed(layout: QLayout) -> QWidget:
    """A widget round a layout, so that it can be hidden as one."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(widget: QWidget) -> QScrollArea:
    """The widget as it is, until there is too little height for it."""
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QScrollArea.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(widget)
    area.setMinimumWidth(widget.minimumSizeHint().width() + 12)
    return area


def on_paper(widget: QWidget) -> None:
    """Give a widget the charts' background."""
    widget.setProperty("role", "paper")
    widget.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)


def settle_layouts() -> None:
    """So that sizes can be read now. A request for a new layout climbs one parent at a time."""
    for _ in range(_DEPTH):
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)


def _fill(
    layout: QHBoxLayout | QVBoxLayout, items: Iterable[QWidget | QLayout | None], spacing: int
) -> None:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
