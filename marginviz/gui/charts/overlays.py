"""What every view adds to its points: the shared selection and hover, notes and a legend."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from marginviz.gui.charts.frame import Frame
from marginviz.gui.charts.glyphs import Glyph, class_glyph, held_out_glyph, stamp
from marginviz.gui.charts.legend import Entry
from marginviz.gui.charts.scatter import Scatter
from marginviz.gui.charts.strokes import draw_label
from marginviz.gui.focus import indices_of
from marginviz.gui.theme import Theme, translucent
from marginviz.gui.workbench import Workbench
from marginviz.learn.prose import isolated
from marginviz.scene.scene import Sample

_MOST_HALOS = 5000


def draw_focus(painter: QPainter, scatter: Scatter, bench: Workbench) -> None:
    """A halo round each selected or hovered point of `all_points`, which is then drawn again."""
    theme, points, size = bench.theme, bench.picture.scene.sample.all_points, scatter.size
    for rows, halo in (
        (bench.focus.selected, Glyph("circle", size + 10, theme.highlight, opacity=0.75)),
        (bench.focus.hovered, Glyph("circle", size + 13, theme.highlight, theme.ink, opacity=0.6)),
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


def class_entries(sample: Sample, theme: Theme) -> list[Entry]:
    negative, positive = map(isolated, sample.class_names)
    return [
        Entry(f"{negative} (−1)", class_glyph(theme, -1, 10)),
        Entry(f"{positive} (+1)", class_glyph(theme, 1, 10)),
        *[Entry("held out", held_out_glyph(theme, 0, 10))] * (sample.holdout is not None),
    ]
