"""The pins and the previews: how each is drawn, and what the plane and its legend call it."""

from typing import NamedTuple

from PySide6.QtGui import QPen

from marginviz.gui.plots.drawing import DASHED, DOTTED, pen
from marginviz.gui.plots.glyphs import Glyph
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.theme import Theme
from marginviz.learn.classifier import Classifier
from marginviz.learn.objective.losses import LOSSES
from marginviz.scene.pin_names import letter_of
from marginviz.scene.scene import Pin, Scene

#: Pins whose colours are nearest differ in these. All are longer than a margin line's dashes.
_PIN_DASHES = (8.0, 1.5), (6.0, 1.5, 1.0, 1.5), (5.0, 1.2, 1.0, 1.2, 1.0, 1.2), (7.0, 1.5, 2.5, 1.5)


class OtherLine(NamedTuple):
    """The `tag` is short enough to stand at the plane's edge."""

    tag: str
    classifier: Classifier
    stroke: QPen
    margin_stroke: QPen | None = None


def pin_lines(scene: Scene, theme: Theme) -> list[OtherLine]:
    return [
        OtherLine(
            letter_of(pin),
            pin.classifier,
            pen(pin_colour(theme, pin), 1.8, _PIN_DASHES[pin.colour % len(_PIN_DASHES)]),
            pen(pin_colour(theme, pin), 1.4, DOTTED) if pin.shows_margins else None,
        )
        for pin in scene.pins
    ]


def loss_lines(workspace: Workspace) -> list[OtherLine]:
    return [
        OtherLine(loss, classifier, pen(loss_colour(workspace.theme, loss), 1.8))
        for loss, classifier in workspace.comparison_fits.losses.items()
    ]


def pin_colour(theme: Theme, pin: Pin) -> str:
    return theme.pins[pin.colour]


def loss_colour(theme: Theme, loss: str) -> str:
    return theme.assorted[list(LOSSES).index(loss) % len(theme.assorted)]


def without_pen(theme: Theme) -> QPen:
    return pen(theme.alert, 2.2, DASHED)


def flip_glyph(theme: Theme, size: float) -> Glyph:
    """Round a point whose prediction changes without some others."""
    return Glyph("diamond", size + 8, stroke=theme.alert, width=2.0)
