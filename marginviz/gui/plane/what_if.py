"""The lines that are drawn for comparison: pins, other losses, resamples and a point fewer."""

from typing import NamedTuple

from PySide6.QtGui import QPainter, QPen

from marginviz.gui.plane.levels import draw_classifier, name_path, paths_of
from marginviz.gui.plots.frame import Frame
from marginviz.gui.plots.strokes import DASHED, pen
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.theme import Theme, translucent
from marginviz.learn.classifier import Classifier
from marginviz.learn.objective.losses import LOSSES
from marginviz.learn.prose import counted

_LONGEST_LABEL = 40


class Ghost(NamedTuple):
    label: str
    classifier: Classifier
    stroke: QPen


def loss_colour(theme: Theme, loss: str) -> str:
    return theme.assorted[list(LOSSES).index(loss) % len(theme.assorted)]


def draw_what_if(painter: QPainter, frame: Frame, workspace: Workspace) -> list[str]:
    """Returns the notes that go with the lines."""
    theme, comparison_fits, scene = (
        workspace.theme,
        workspace.comparison_fits,
        workspace.state.scene,
    )
    notes = (
        [f"a comparison failed unexpectedly ({comparison_fits.cause})"]
        if comparison_fits.cause
        else []
    )
    for classifier in comparison_fits.fan:
        draw_classifier(painter, frame, classifier, pen(translucent(theme.ink, 0.2)))
    if comparison_fits.fan:
        notes.append(f"thin lines: fits to {len(comparison_fits.fan)} resamples of the points")
    named = [Ghost(pin.label, pin.classifier, pen(theme.target, 1.6)) for pin in scene.pins]
    named += [
        Ghost(k, classifier, pen(loss_colour(theme, k), 1.8))
        for k, classifier in comparison_fits.losses.items()
    ]
    if comparison_fits.without:
        count, remaining = comparison_fits.without
        text = "without this point" if count == 1 else f"without these {counted(count, 'point')}"
        if remaining is None:
            notes.append(f"{text} there is no line")
        else:
            named.append(Ghost(text, remaining, pen(theme.alert, 2.2, DASHED)))
    elif "without" in workspace.scene.display.comparisons and not comparison_fits.cause:
        notes.append("point at a point to see the line without it")
    for ghost in named:
        draw_classifier(painter, frame, ghost.classifier, ghost.stroke)
    taken, backing = frame.pixels(scene.dataset.X[:500]), translucent(theme.paper, 0.97)
    for text, classifier, stroke in named:
        paths, colour = paths_of(classifier, frame), stroke.color().name()
        taken = name_path(painter, frame, paths, text[:_LONGEST_LABEL], colour, backing, taken)
    return notes
