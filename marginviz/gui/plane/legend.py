"""The plane's legend. With several classes, it also chooses the binary problem on show."""

from dataclasses import replace

from PySide6.QtGui import QPen

from marginviz.gui.plane.dual_marks import dual_entries
from marginviz.gui.plane.layers import before_pen, target_pen
from marginviz.gui.plane.point_marks import cross, ring, slack_pen
from marginviz.gui.plots.chart import LegendEntry
from marginviz.gui.plots.drawing import DASHED, pen
from marginviz.gui.plots.glyphs import Glyph
from marginviz.gui.plots.scatter import class_entries, in_use_glyph
from marginviz.gui.state.workspace import Workspace
from marginviz.learn.probabilities import probability_obstacle
from marginviz.learn.prose import isolated
from marginviz.learn.schemes import ClassSplit

_HATCHES = "falling hatch", "rising hatch"


class PlaneLegend:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        #: The class that was clicked last, which the next click can pair with another.
        self._clicked: int | None = None
        self._is_waiting = False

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
        """They depend on the settings alone, so that the plane never changes size in mid-drag."""
        scene, theme = self._workspace.scene, self._workspace.theme
        shows = scene.display.shows
        if not shows("legend"):
            return []
        has_margins = scene.split is not None
        has_support = has_margins and scene.model.loss_function.has_support_vectors
        solver = scene.model.solver_type if scene.is_descent else None
        has_target = scene.hand is not None or (solver is not None and solver.own_loss is None)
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
            (
                curved and shows("boundary"),
                "threshold" if scene.threshold else "f = 0",
                pen(theme.ink, 2.4),
            ),
            (curved and scene.shows_margins, "f = ±1", pen(theme.muted, 1.4, DASHED)),
            (has_support and shows("support"), "on margin", ring(theme, 12, on_margin=True)),
            (has_support and shows("support"), "violates it", ring(theme, 12, on_margin=False)),
            (has_slack and shows("slack"), "slack", slack_pen(theme)),
            (has_margins and is_logistic and shows("shading"), probability, pen(positive, 1)),
            (shows("mistakes"), "mistake", cross(theme, 10)),
            (has_target and shows("target"), "optimum", target_pen(theme)),
            (solver and shows("boundary"), "previous", before_pen(theme)),
            (has_point, "point used", in_use_glyph(theme, -2)),
            *dual_entries(self._workspace),
        ]
        hatched = scene.display.ambiguities and not scene.ambiguity_obstacle
        for name, shape in zip(scene.model.scheme_type.ambiguity_names, _HATCHES, strict=False):
            candidates.append((hatched, name, Glyph(shape, 12, stroke=theme.muted)))
        entries = [LegendEntry(text, symbol) for wanted, text, symbol in candidates if wanted]
        return self._class_entries() + entries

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
