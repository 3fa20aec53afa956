"""The middle of the window: the objective, the plane, and the bar beneath it."""

from PySide6.QtWidgets import QWidget

from marginviz.gui.panels.by_hand_bar import ByHandBar
from marginviz.gui.panels.feature_view_bar import FeatureViewBar
from marginviz.gui.panels.formula import ObjectiveFormula
from marginviz.gui.panels.timeline_bar import TimelineBar
from marginviz.gui.plane.plane import Plane
from marginviz.gui.plane.tools import Toolbox
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.layouts import boxed, column, on_paper


class PlanePanel(QWidget):
    def __init__(self, workspace: Workspace, toolbox: Toolbox) -> None:
        super().__init__()
        on_paper(self)
        self.formula = ObjectiveFormula(workspace)
        self.plane = Plane(workspace, toolbox)
        self.timeline = TimelineBar(workspace)
        self.hand = ByHandBar(workspace)
        self.feature_view = FeatureViewBar(workspace)
        self.bars = boxed(column(self.feature_view, self.timeline, self.hand, spacing=0))
        below = column(self.bars)
        below.setContentsMargins(10, 2, 12, 6)
        layout = column(self.formula, self.plane, below, spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
