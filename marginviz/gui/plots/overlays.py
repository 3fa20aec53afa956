"""What every view adds to its points: the shared selection and hover, notes and a legend."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from marginviz.gui.plots.frame import Frame
from marginviz.gui.plots.glyphs import Glyph, class_glyph, held_out_glyph, stamp
from marginviz.gui.plots.legend import Entry
from marginviz.gui.plots.scatter import Scatter
from marginviz.gui.plots.strokes import draw_label
from marginviz.gui.state.selection import indices_of
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.theme import Theme, translucent
from marginviz.learn.prose import isolated
from marginviz.scene.source import Source

_MOST_HALOS = 5000


def draw_selection(painter: QPainter, scatter: Scatter, workspace: Workspace) -> None:
    """A halo round each selected or hovered point of `all_points`, which is then drawn again."""
    theme, points, size = workspace.theme, workspace.state.scene.dataset, scatter.size
    for rows, halo in (
        (workspace.selection.selected, Glyph("circle", size + 10, theme.highlight, opacity=0.75)),
        (
            workspace.selection.hovered,
            Glyph("circle", size + 13, theme.highlight, theme.ink, opacity=0.6),
        ),
    ):
        if not len(rows):
            continue
        marked = scatter.only(indices_of(rows, points))
        if marked.shown > _MOST_HALOS:
            painter.setOpacity(0.55)  # The lines and the classes show through.
            marked.draw_density(painter, (theme.highlight, theme.highlight))
            painter.setOpacity(1.0)
        else:
            stamp(painter, halo, marked.pixels(np.flatnonzero(marked.in_view)))
            marked.draw(painter, theme)


def draw_notes(
    painter: QPainter, frame: Frame, theme: Theme, notes: list[str], *, left: bool = False
) -> None:
    """What the viewer should know of the picture, from a bottom corner upwards."""
    across, anchor = (4, (0, 1)) if left else (frame.width - 4, (1, 1))
    for line, note in enumerate(notes):
        place = QPointF(across, frame.height - 4 - line * painter.fontMetrics().height())
        draw_label(painter, note, place, theme.muted, anchor, translucent(theme.paper, 0.92))


def in_use_glyph(theme: Theme, size: float) -> Glyph:
    """Round the point that a one-point step has just used."""
    return Glyph("square", size + 13, stroke=theme.third, width=2.5)


def class_entries(source: Source, theme: Theme) -> list[Entry]:
    negative, positive = map(isolated, source.class_names)
    return [
        Entry(f"{negative} (−1)", class_glyph(theme, -1, 10)),
        Entry(f"{positive} (+1)", class_glyph(theme, 1, 10)),
        *[Entry("held out", held_out_glyph(theme, 0, 10))] * (source.holdout is not None),
    ]
