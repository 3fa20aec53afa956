"""The colours and type sizes, and setting them again when they change."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

from PySide6.QtCore import QObject
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from marginviz.learn.schemes import ClassSplit

_Role = QPalette.ColorRole
#: Where each of a theme's colours goes in the palette. The style sheet reads the first role, which
#: for some is just a spare one. Qt 6.8 cannot read PlaceholderText or Accent there.
PALETTE_ROLES = {
    "ink": (_Role.Text, _Role.WindowText, _Role.ButtonText, _Role.ToolTipText),
    "paper": (_Role.Base, _Role.Button, _Role.ToolTipBase, _Role.HighlightedText),
    "panel": (_Role.Window,),
    "accent": (_Role.Highlight, _Role.Link),
    "muted": (_Role.Shadow, _Role.PlaceholderText),
    "border": (_Role.Midlight,),
    "faint": (_Role.Dark,),
    "alert": (_Role.BrightText,),
    "target": (_Role.LinkVisited,),
    "third": (_Role.AlternateBase,),
}


@dataclass(frozen=True)
class Theme:
    """The first six class colours are Okabe and Ito's, which stay apart for all eyes."""

    paper: str = "#ffffff"
    panel: str = "#f4f5f7"
    border: str = "#d3d7de"
    faint: str = "#aab1bd"
    muted: str = "#5b6578"
    ink: str = "#1d2330"
    accent: str = "#0072b2"
    #: By class index.
    classes: tuple[str, ...] = (
        *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"),
        *("#332288", "#8a8a1e", "#882255", "#5fc4b8", "#6b3a10", "#7d8494"),
    )
    target: str = "#8a5fc0"
    third: str = "#009e73"
    highlight: str = "#f0c419"
    alert: str = "#c2183c"
    #: For lines that only need to be told apart. Each also carries its name.
    assorted: tuple[str, ...] = (
        "#5b6578",
        "#7a5c00",
        "#008060",
        "#a8327d",
        "#2b59c3",
        "#c2183c",
        "#946c00",
    )
    #: By `Pin.colour`. Each is clear of the others, and of all the classes'.
    pins: tuple[str, ...] = (
        *("#8a3fd1", "#1f7a1f", "#d6157e", "#00666b"),
        *("#4f5c00", "#2f4bff", "#a31212", "#b800b8"),
    )
    #: How much larger than usual type and lines are.
    zoom: float = 1.0

    @property
    def negative(self) -> str:
        return self.classes[0]

    @property
    def positive(self) -> str:
        return self.classes[1]

    def for_split(self, split: ClassSplit | None) -> "Theme":
        """With the colours of its two sides as `negative` and `positive`."""
        if split is None:
            return self
        negative = self.muted if split.negative is None else self.classes[split.negative]
        return replace(self, classes=(negative, self.classes[split.positive]))

    def of_score(self, f: float) -> str:
        """The colour of the class that a two-class score speaks for."""
        return self.positive if f > 0 else self.negative

    def tint(self, colour: str, share: float) -> QColor:
        """The paper with this share of the colour mixed in."""
        pairs = zip(_channels(self.paper), _channels(colour), strict=True)
        red, green, blue = (base + share * (added - base) for base, added in pairs)
        return QColor.fromRgbF(red, green, blue)

    def palette(self) -> QPalette:
        palette = QPalette(QColor(self.panel), QColor(self.panel))
        for name, roles in PALETTE_ROLES.items():
            for each in roles:
                palette.setColor(each, QColor(getattr(self, name)))
        for each in (_Role.WindowText, _Role.Text, _Role.ButtonText):
            palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(self.faint))
        return palette


@cache
def _channels(colour: str) -> tuple[float, float, float]:
    parsed = QColor(colour)
    return parsed.redF(), parsed.greenF(), parsed.blueF()


def translucent(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


LIGHT = Theme()
DARK = Theme(
    paper="#171b22",
    panel="#222731",
    border="#3b4352",
    faint="#687284",
    muted="#a6afbf",
    ink="#eceff4",
    accent="#56b4e9",
    classes=(
        *("#56b4e9", "#f59a3c", "#2fbf8f", "#e793c3", "#f0e442", "#3d7fe0"),
        *("#b8a9ff", "#a3a84a", "#e0526e", "#b5f0e6", "#b9814f", "#aab1bd"),
    ),
    target="#bfa0f0",
    third="#3fd0a4",
    highlight="#d9b310",
    alert="#ff6b81",
    assorted=("#a6afbf", "#c9b037", "#3fd0a4", "#f08bd0", "#8fabff", "#ff6b81", "#e3cf5f"),
    pins=("#b57bff", "#6fdc4a", "#ff5fb0", "#19dfe6", "#e8d9a0", "#7d8cff", "#ff5a3c", "#f25cff"),
)


class _Restyler(QObject):
    def __init__(self, owner: QObject, apply: Callable[[], object]) -> None:
        super().__init__(owner)
        self.apply = apply


def styled(owner: QObject, apply: Callable[[], object]) -> None:
    """Call this now, and again whenever the window's theme or type size changes."""
    _Restyler(owner, apply)
    apply()


def hide_when_presenting(*widgets: QWidget) -> None:
    """For details that the stage has no room for. They must be in a layout by now."""

    def apply() -> None:
        for each in widgets:
            each.setVisible(not is_enlarged())

    styled(widgets[0], apply)


def restyle(window: QObject) -> None:
    for each in window.findChildren(_Restyler):
        each.apply()


@cache
def plain_font() -> QFont:
    """The system's font, from before any presentation enlarged it."""
    return QApplication.font()


def is_enlarged() -> bool:
    """As it is in a presentation."""
    return QApplication.font() != plain_font()


def resized(font: QFont, factor: float, *, bold: bool = False) -> QFont:
    result = QFont(font)
    result.setPointSizeF(font.pointSizeF() * factor)
    result.setBold(bold)
    return result


def line_height() -> int:
    return QFontMetrics(QApplication.font()).height()


def text_width(text: str) -> int:
    return QFontMetrics(QApplication.font()).horizontalAdvance(text)
