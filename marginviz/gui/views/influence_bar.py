"""Under the Points table: how far influence has been measured, and what it found."""

from PySide6.QtWidgets import QWidget

from marginviz.explain.influence import summarise_influence
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.controls import ProgressRow
from marginviz.gui.widgets.labels import label
from marginviz.gui.widgets.layouts import column

INFLUENCE_SWITCH = "Refit without each row in turn, and size the points by how far that moves f."


class InfluenceBar(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._influence = influence = workspace.influence
        self.summary = label("", wrap=True)
        self.progress = ProgressRow(influence.start_again, influence.cancel, "Measure every row.")
        self.progress.start.setText("Start again")
        self.setLayout(column(self.summary, self.progress, spacing=2))

    def refresh(self) -> None:
        influence = self._influence
        self.setVisible(influence.is_on)
        found = influence.current.found if influence.current else None
        is_complete, is_running = bool(found and found.is_complete), not influence.settled
        is_stopped = not (is_complete or is_running or influence.obstacle)
        self.progress.display(influence.progress)
        self.progress.start.setVisible(is_stopped)
        self.progress.setVisible(is_running or is_stopped)
        refits = f"{found.done:,} of {found.needed:,} refits are done." if found else ""
        if found and is_complete:
            self.summary.setText(summarise_influence(found))
        else:
            doing = "Leaving out each row in turn…" if is_running else "Stopped."
            self.summary.setText(influence.obstacle or f"{doing} {refits}")
