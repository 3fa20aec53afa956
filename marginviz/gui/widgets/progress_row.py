"""A button that starts long work, and turns into its progress bar and a way to cancel."""

from collections.abc import Callable

from PySide6.QtWidgets import QProgressBar, QWidget

from marginviz.gui.widgets.controls import button
from marginviz.gui.widgets.layouts import row


class ProgressRow(QWidget):
    def __init__(
        self, start: Callable[[], None], cancel: Callable[[], None], explanation: str
    ) -> None:
        super().__init__()
        self.start = button("Choose by cross-validation", explanation, start)
        self.bar = QProgressBar(maximum=100, textVisible=False)
        self.bar.setAccessibleName("Progress")
        self.bar.setMinimumWidth(12)  # In a narrow view it gives way to the buttons.
        self.cancel = button("Cancel", "Stop computing.", cancel)
        self.setLayout(row(self.start, self.bar, self.cancel))
        self.display(None)

    def display(self, progress: float | None) -> None:
        """None means that nothing is running."""
        for widget in (self.bar, self.cancel):
            widget.setVisible(progress is not None)
        self.bar.setValue(round(100 * (progress or 0)))
