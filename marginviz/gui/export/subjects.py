"""What a figure can show: the plane, a linked view, or the texts by score."""

from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtWidgets import QCheckBox, QComboBox, QTableView, QWidget

from marginviz.gui.export.table_sheet import TableSheet
from marginviz.gui.plane.plane import Plane
from marginviz.gui.plane.tools import Toolbox
from marginviz.gui.plots.chart import Chart
from marginviz.gui.state.settings import Settings
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.views.docks import VIEWS
from marginviz.gui.views.view import View
from marginviz.gui.widgets.theme import LIGHT
from marginviz.io.export_options import PLANE
from marginviz.scene.fit_state import FitState

if TYPE_CHECKING:
    from marginviz.scene.text.experiment import Experiment


class Subject(NamedTuple):
    """The plane or a view by its title, set up `like` one in the window."""

    state: FitState
    title: str = PLANE
    like: QWidget | None = None

    def build(self) -> tuple[Settings, Chart | View]:
        workspace = Workspace(self.state.scene, still=self.state)
        kind = next(
            (kind for kind in VIEWS if kind.title.casefold() == self.title.casefold()), None
        )
        if kind is None:
            return workspace, Plane(workspace, Toolbox(workspace))
        view = kind(workspace)
        if view.findChild(QTableView):
            return workspace, TableSheet(
                view, self.like.findChild(QTableView) if self.like else None
            )
        if self.like:
            _copy_switches(self.like, view)
        return workspace, view


class TextSubject(NamedTuple):
    experiment: "Experiment"

    def build(self) -> tuple[Settings, Chart | View]:
        from marginviz.gui.text.bench import TextBench
        from marginviz.gui.text.score_chart import ScoreChart

        workspace = TextBench(LIGHT, None, self.experiment)
        return workspace, ScoreChart(workspace, interactive=False)


def _copy_switches(source: QWidget, copy: QWidget) -> None:
    for old, new in zip(source.findChildren(QCheckBox), copy.findChildren(QCheckBox), strict=True):
        new.setChecked(old.isChecked())
    for was, now in zip(source.findChildren(QComboBox), copy.findChildren(QComboBox), strict=True):
        now.setCurrentIndex(was.currentIndex())
