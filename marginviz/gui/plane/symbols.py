"""The plane's symbols, and the legend that explains them."""

from PySide6.QtGui import QPen

from marginviz.gui.plots.glyphs import Glyph
from marginviz.gui.plots.legend import Entry
from marginviz.gui.plots.overlays import class_entries, in_use_glyph
from marginviz.gui.plots.strokes import DASHED, DOTTED, pen
from marginviz.gui.widgets.theme import Theme, translucent
from marginviz.scene.scene import Scene


def ring(theme: Theme, diameter: float, *, on_margin: bool) -> Glyph:
    if on_margin:
        return Glyph("circle", diameter, stroke=theme.ink, width=2.0)
    return Glyph("circle", diameter, stroke=theme.ink, width=1.1, dashed=True, opacity=0.85)


def cross(theme: Theme, size: float) -> Glyph:
    return Glyph("cross", 1.05 * size, stroke=theme.ink, width=1.4 if size > 8 else 1.0)


def slack_pen(theme: Theme, count: int = 1) -> QPen:
    return pen(translucent(theme.ink, 0.75 if count < 25 else 0.4 if count < 200 else 0.15))


def target_pen(theme: Theme) -> QPen:
    return pen(translucent(theme.target, 0.55), 4.0)


def before_pen(theme: Theme) -> QPen:
    return pen(theme.muted, 1.4, DOTTED)


def legend(scene: Scene, theme: Theme) -> list[Entry]:
    """It depends on the settings alone, so that the plane never changes size in mid-drag."""
    shows = scene.display.shows
    if not shows("legend"):
        return []
    has_support = scene.model.loss_function.has_support_vectors
    rule = scene.model.solver_type if scene.is_descent else None
    has_target = scene.hand is not None or (rule is not None and rule.own_loss is None)
    curved = not scene.model.is_linear
    candidates = [
        # Curves have no end at which to carry their names.
        (curved and shows("boundary"), Entry("f = 0", pen(theme.ink, 2.4))),
        (curved and shows("margins"), Entry("f = ±1", pen(theme.muted, 1.4, DASHED))),
        (has_support and shows("support"), Entry("on margin", ring(theme, 12, on_margin=True))),
        (has_support and shows("support"), Entry("violates it", ring(theme, 12, on_margin=False))),
        (has_support and shows("slack") and not curved, Entry("slack", slack_pen(theme))),
        (shows("mistakes"), Entry("mistake", cross(theme, 10))),
        (has_target and shows("target"), Entry("optimum", target_pen(theme))),
        (rule is not None and shows("boundary"), Entry("previous", before_pen(theme))),
        (rule is not None and rule.uses_one_point, Entry("point used", in_use_glyph(theme, -2))),
    ]
    return class_entries(scene.source, theme) + [entry for wanted, entry in candidates if wanted]
