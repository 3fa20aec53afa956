"""In a presentation a view shows one of its charts at a time, and these buttons choose it."""

from collections.abc import Collection

from PySide6.QtWidgets import QWidget

from marginviz.gui.widgets.controls import SegmentedButtons
from marginviz.gui.widgets.theme import is_enlarged, styled
from marginviz.scene.display import CHARTS


class ChartChooser(SegmentedButtons):
    """The `charts` come by their buttons' titles, in the order of the view's entry in `CHARTS`."""

    def __init__(self, view: str, charts: dict[str, QWidget]) -> None:
        titles = dict(zip(CHARTS[view], charts, strict=True))
        super().__init__((name, title, "Show this chart.") for name, title in titles.items())
        self._charts = dict(zip(titles, charts.values(), strict=True))
        self._wanted: str | None = None
        self._offered: list[str] = [*titles]
        self.chosen.connect(self.show_chart)

    def begin(self) -> None:
        """Once it and the charts are in a layout. Before that they would open as windows."""
        styled(self, self._arrange)

    def show_chart(self, name: str | None) -> None:
        self._wanted = name
        self._arrange()

    def offer(self, names: Collection[str]) -> None:
        """The others have nothing to show."""
        self._offered = [name for name in self._charts if name in names]
        self._arrange()

    def _arrange(self) -> None:
        offered, is_presenting = self._offered, is_enlarged()
        chosen = [name for name in offered if name == self._wanted] or offered[:1]
        self.setVisible(is_presenting and len(offered) > 1)
        for name, chart in self._charts.items():
            chart.setVisible(name in (chosen if is_presenting else offered))
            self.buttons[name].setVisible(name in offered)
            self.buttons[name].setChecked(name in chosen)
