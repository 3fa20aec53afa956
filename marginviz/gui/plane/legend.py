"""The plane's legend. With several classes, it also chooses the binary problem on show."""

from dataclasses import replace

import numpy as np
from PySide6.QtGui import QPen

from marginviz.gui.plane.dual_marks import dual_entries
from marginviz.gui.plane.layers import before_pen, levels_of, target_pen
from marginviz.gui.plane.other_lines import (
    OtherLine,
    flip_glyph,
    loss_lines,
    pin_lines,
    without_pen,
)
from marginviz.gui.plane.point_marks import cross, ring, slack_pen
from marginviz.gui.plots.chart import LegendEntry
from marginviz.gui.plots.drawing import DASHED, pen
from marginviz.gui.plots.glyphs import Glyph
from marginviz.gui.plots.plot_area import PlotArea
from marginviz.gui.plots.scatter import Scatter, class_entries, in_use_glyph
from marginviz.gui.state.workspace import Workspace
from marginviz.learn.arrays import Mask
from marginviz.learn.classifier import Classifier
from marginviz.learn.probabilities import probability_obstacle
from marginviz.learn.prose import isolated
from marginviz.learn.schemes import ClassSplit
from marginviz.scene.concealment import Concealment
from marginviz.scene.fit_state import FitState
from marginviz.scene.pin_names import pin_names

_WITHOUT, _FLIPS = "without the point", "would flip"
_HATCHES = "falling hatch", "rising hatch"


class PlaneLegend:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        #: The class that was clicked last, which the next click can pair with another.
        self._clicked: int | None = None
        self._is_waiting = False
        self._others: list[tuple[LegendEntry, Classifier, tuple[int, ...]]] = []

    def choose(self, label: int) -> None:
        """A class that is already chosen leads back to the whole."""
        scene, first, split = self._workspace.scene, self._first_of_pair, None
        if label in self._chosen:
            self._clicked = None
        elif not self._needs_pairs:
            split = ClassSplit(None, label)
        else:
            other = self._clicked if self._clicked in self._chosen else None
            if other is None and scene.split:
                other = scene.split.negative
            other = first if other is None else other
            self._clicked = label
            split = None if other is None else ClassSplit(*sorted((other, label)))
        self._is_waiting = split is None
        self._workspace.show_split(split)

    def entries(self) -> list[LegendEntry]:
        """A drag changes none of them, so that the plane keeps its size meanwhile."""
        scene, theme = self._workspace.scene, self._workspace.theme
        shows = scene.display.shows
        if not shows("legend"):
            return []
        has_margins = scene.split is not None
        has_support = has_margins and scene.model.loss_function.has_support_vectors
        solver = scene.model.solver_type if scene.is_descent else None
        has_target = scene.hand is not None or (solver is not None and solver.own_loss is None)
        has_target &= self._workspace.live.concealment is not Concealment.FIT
        is_sliced = scene.display.slice is not None
        curved = has_margins and not scene.model.is_linear and (scene.is_planar or is_sliced)
        has_slack = has_support and scene.model.is_linear and not is_sliced
        has_point = solver and solver.uses_one_point and scene.is_binary
        is_logistic, positive = (
            not probability_obstacle(scene.model),
            theme.for_split(scene.split).positive,
        )
        name = scene.source.class_names[scene.split.positive] if scene.split else ""
        probability = f"p({isolated(name)})"
        candidates: list[tuple[object, str, Glyph | QPen | str]] = [
            # Curves have no end at which to carry their names.
            (curved and shows("boundary") and not scene.threshold, "f = 0", pen(theme.ink, 2.4)),
            (scene.threshold and shows("boundary"), "threshold", pen(theme.ink, 2.4)),
            (curved and scene.shows_margins, "f = ±1", pen(theme.muted, 1.4, DASHED)),
            (has_support and shows("support"), "on margin", ring(theme, 12, on_margin=True)),
            (has_support and shows("support"), "violates it", ring(theme, 12, on_margin=False)),
            (has_slack and shows("slack"), "slack", slack_pen(theme)),
            (has_margins and is_logistic and shows("shading"), probability, pen(positive, 1)),
            (shows("mistakes"), "mistake", cross(theme, 10)),
            (has_target and shows("target"), "optimum", target_pen(theme)),
            (solver and shows("boundary"), "previous", before_pen(theme)),
            (has_point, "point used", in_use_glyph(theme, -2)),
            ("without" in scene.display.comparisons, _WITHOUT, without_pen(theme)),
            ("without" in scene.display.comparisons, _FLIPS, flip_glyph(theme, 2)),
            *dual_entries(self._workspace),
        ]
        hatched = scene.display.ambiguities and not scene.ambiguity_obstacle
        for name, shape in zip(scene.model.scheme_type.ambiguity_names, _HATCHES, strict=False):
            candidates.append((hatched, name, Glyph(shape, 12, stroke=theme.muted)))
        entries = [LegendEntry(text, symbol) for wanted, text, symbol in candidates if wanted]
        if not self._workspace.document.mouse_down:
            self._others = self._other_entries()
        return self._class_entries() + entries + [entry for entry, *_ in self._others]

    def absent(self, area: PlotArea) -> list[LegendEntry]:
        """Those of the entries that stand for nothing in this part of the plane."""
        state, projection = self._workspace.state, self._workspace.projection.current
        scene, entries = state.scene, self.entries()

        def crosses(classifier: Classifier | None, *levels: float, is_fit: bool = False) -> bool:
            on_plane = classifier and levels_of(
                classifier, scene.split, projection, area, is_fit=is_fit
            )
            return bool(on_plane and any(map(on_plane.paths, levels)))

        fit = state.shown.classifier if state.shown and state.shown.has_line else None
        in_view = Scatter.of(scene.dataset, projection, area).in_view
        left_out = self._workspace.comparison_fits.without
        is_drawn = marks_drawn(state, in_view) | {
            "f = 0": crosses(fit, 0, is_fit=True),
            "threshold": crosses(fit, scene.threshold, is_fit=True),
            "f = ±1": crosses(fit, -1, 1, is_fit=True),
            "optimum": crosses(state.target, 0),
            "previous": crosses(state.run.before if state.run else None, 0),
            "point used": state.point_in_use is not None,
            _WITHOUT: left_out is not None,
            _FLIPS: bool(left_out and left_out.flipped is not None and len(left_out.flipped)),
        }
        classes, labels = self._class_entries(), scene.dataset.labels[in_view]
        counts = np.bincount(labels, minlength=len(scene.source.class_names)).tolist()
        counts.append(np.count_nonzero(scene.dataset.held_out & in_view))
        marks = entries[len(classes) : len(entries) - len(self._others)]
        return [
            *(entry for entry, count in zip(classes, counts, strict=False) if not count),
            *(entry for entry in marks if not is_drawn.get(entry.text, fit is not None)),
            *(entry for entry, line, levels in self._others if not crosses(line, *levels)),
        ]

    @property
    def hint(self) -> str:
        """What a click on a class would do."""
        scene = self._workspace.scene
        if scene.is_binary or not scene.display.shows("legend"):
            return ""
        if scene.split:
            return f"{scene.split.title(scene.source.class_names)}: click it again for all classes"
        if self._first_of_pair is not None:
            return "now click the other class of the pair"
        return (
            f"click {'two classes' if self._needs_pairs else 'a class'} above for a line’s margins"
        )

    def _other_entries(self) -> list[tuple[LegendEntry, Classifier, tuple[int, ...]]]:
        """For the pins and the other losses, each with the lines f = level that it stands for."""
        workspace, scene = self._workspace, self._workspace.scene
        named: list[tuple[str, OtherLine]] = [
            *zip(pin_names(scene), pin_lines(scene, workspace.theme), strict=True),
            *((line.tag, line) for line in loss_lines(workspace)),
        ]
        found: list[tuple[LegendEntry, Classifier, tuple[int, ...]]] = []
        for name, (tag, classifier, stroke, margin_stroke) in named:
            found.append((LegendEntry(name, stroke), classifier, (0,)))
            if margin_stroke and scene.split:
                found.append((LegendEntry(f"{tag}’s margins", margin_stroke), classifier, (-1, 1)))
        return found

    def _class_entries(self) -> list[LegendEntry]:
        scene = self._workspace.scene
        entries = class_entries(scene.dataset, self._workspace.theme, scene.split)
        if not scene.is_binary:
            for k in range(len(scene.source.class_names)):
                entries[k] = replace(entries[k], key=k, is_chosen=k in self._chosen)
        return entries

    @property
    def _needs_pairs(self) -> bool:
        return self._workspace.model.scheme_type(3).splits[0].negative is not None

    @property
    def _first_of_pair(self) -> int | None:
        scene, clicked = self._workspace.scene, self._clicked
        self._is_waiting &= scene.split is None
        waiting = self._needs_pairs and self._is_waiting and clicked is not None
        return clicked if waiting and (clicked or 0) < len(scene.source.class_names) else None

    @property
    def _chosen(self) -> set[int | None]:
        return {*(self._workspace.scene.split or [self._first_of_pair])} - {None}


def marks_drawn(state: FitState, in_view: Mask | bool = True) -> dict[str, bool]:
    """By its name in a legend, whether any of these points carries each kind of mark."""
    names = "on margin", "violates it", "slack", "mistake"
    if (marks := state.marks) is None:
        return dict.fromkeys(names, False)
    flags = marks.on_margin, marks.support & ~marks.on_margin, marks.slack, marks.wrong
    return {name: bool((each & in_view).any()) for name, each in zip(names, flags, strict=True)}
