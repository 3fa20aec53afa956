"""The plane's settings: the data, the model and the test set."""

from PySide6.QtWidgets import QWidget

from marginviz.gui.panels.data_panel import DataPanel
from marginviz.gui.panels.holdout_panel import HoldoutPanel
from marginviz.gui.panels.model_panel import ModelPanel
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.settings_column import SettingsColumn


class Sidebar(SettingsColumn):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.data = DataPanel(workspace)
        self.model = ModelPanel(workspace)
        self.holdout = HoldoutPanel(workspace)
        self.fill(self.data, self.model, self.holdout)
        workspace.throttle.fit_changed.connect(self._follow_run)

    @property
    def parts(self) -> dict[str, list[QWidget]]:
        """By their names in `CONTROLS`."""
        own: dict[str, list[QWidget]] = {"data": [self.data.data_set], "test": [self.holdout]}
        return {**self.model.parts, **own, "columns": [self.data.details]}

    def tidy(self, wanted: set[str]) -> None:
        """Shut the folds that the scene does not use, and show the settings of these names."""
        scene, more = self._workspace.scene, self.model.more
        rare = bool(wanted & {"bias", "scale"})
        weighing = scene.has_weights or "class_weight" in wanted
        is_set = (scene.model.bias, scene.model.scale) != ("free", "none")
        more.toggle.setChecked(rare or weighing or is_set)
        self.holdout.fold.toggle.setChecked(scene.source.holdout is not None)
        curving = not scene.model.is_linear or "kernel" in wanted
        self.model.kernel.toggle.setChecked(curving)
        if wanted & {"columns", "classes"}:
            self.scroll_to(self.data)
        elif curving:
            self.scroll_to(self.model.kernel)
        elif "class_weight" in wanted:
            self.scroll_to(self.model.class_weights)
        elif rare:
            self.scroll_to(self.model.controls["scale" if "scale" in wanted else "bias"])
        elif scene.source.holdout and not wanted:
            self.scroll_to(self.holdout)
        elif wanted & {"solver", "learning_rate"} or scene.model.solver != "exact":
            self.scroll_to(self.model.controls["steps" if scene.is_descent else "solver"])
        else:
            self.scroll_to(self.model.strength)

    def _follow_run(self) -> None:
        if run := self._workspace.state.run:
            self.model.show_automatic_rate(run.snapshot)
