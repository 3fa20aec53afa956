"""The strip across the top of the window that tells a lesson's step."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QApplication, QDockWidget, QFrame, QMainWindow, QSizePolicy, QWidget

from marginviz.gui.app.lesson_builder import LessonBuilder
from marginviz.gui.controllers.lesson import LessonController
from marginviz.gui.menus.lessons import LessonsMenu, following
from marginviz.gui.widgets.controls import button
from marginviz.gui.widgets.labels import ShrinkToFitLabel, label
from marginviz.gui.widgets.layouts import boxed, column, row
from marginviz.gui.widgets.theme import resized, styled
from marginviz.learn.prose import isolated
from marginviz.lessons.lesson import unbroken


class LessonPanel(QFrame):
    """The text is on the left. On the right is the task, which gives way to its answer."""

    def __init__(
        self, lesson_controller: LessonController, commands: LessonsMenu, window: QMainWindow
    ) -> None:
        super().__init__()
        self.setObjectName("lesson")
        self.builder = LessonBuilder(lesson_controller)
        self._dock = _top_dock("Lesson", self, window)
        self._builder_dock = _top_dock("Lesson builder", self.builder, window)
        self._controller, self._revealed = lesson_controller, False
        self.title, self.progress = ShrinkToFitLabel("title"), label("", "note")
        self.text, self.task = label("", wrap=True), label("", "title", wrap=True)
        for words in (self.text, self.task):
            words.setAlignment(Qt.AlignmentFlag.AlignTop)
            words.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.back = button("Back", "The step before. Key: Page Up", commands.go_back)
        self.reset = button(
            "Reset",
            "Set this step up again.",
            lambda: lesson_controller.go_to(lesson_controller.index),
        )
        self.answer = button("Answer", "Show the answer, or the question again.", self._toggle)
        self.next = button("Next", "The next step. Key: Page Down", commands.go_on)
        self.leave = button(
            "Leave", "Leave the lesson, and go back to your own work.", lesson_controller.leave
        )
        heading = row(
            self.title, self.progress, self.back, self.reset, self.answer, self.next, self.leave
        )
        heading.setStretch(0, 1)
        self._body = row(self.text, self.task, spacing=20)
        self._body.setStretch(0, 6)
        self._body.setStretch(1, 5)
        layout = column(heading, self._body, spacing=3)
        layout.setContentsMargins(12, 5, 10, 6)
        self.setLayout(layout)
        lesson_controller.changed.connect(self._follow)
        lesson_controller.obstacle_changed.connect(self._refresh)
        lesson_controller.draft.changed.connect(self.keep_place)
        commands.reveal_first = self.reveal
        styled(self, self._refresh)

    def reveal(self) -> bool:
        """Show a prediction's answer. False if there is none still to show."""
        step = self._controller.step
        if step is None or step.task is not None or self._revealed or not step.answer:
            return False
        self._toggle()
        return True

    def keep_place(self) -> None:
        """Restoring the views' arrangement also restores these docks, as they were then."""
        shown = {
            self._dock: self._controller.lesson is not None,
            self._builder_dock: self._controller.is_building,
        }
        # Both at once would force the window wider.
        for dock in sorted(shown, key=shown.__getitem__):
            dock.setVisible(shown[dock])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._make_room()

    def _follow(self) -> None:
        self._revealed = self._controller.met
        self._refresh()

    def _toggle(self) -> None:
        self._revealed = not self._revealed
        self._refresh()

    def _refresh(self) -> None:
        lesson_controller, lesson, step = (
            self._controller,
            self._controller.lesson,
            self._controller.step,
        )
        self.keep_place()
        if lesson is None or step is None:
            return
        self.title.setText(step.title)
        place = (
            f"{isolated(lesson.title[:40])}, {lesson_controller.index + 1} of {len(lesson.steps)}"
        )
        self.progress.setText(f"{lesson_controller.obstacle or place} ")
        set_role(self.progress, "problem" if lesson_controller.obstacle else "note")
        set_role(self.reset, "primary" if lesson_controller.obstacle else "")
        set_role(self.next, "" if lesson_controller.obstacle else "primary")
        self.text.setText(unbroken(step.text))
        self.task.setText(self._wordings()[self._revealed])
        set_role(self.task, "done" if lesson_controller.met else "" if self._revealed else "title")
        self.answer.setText("Question" if self._revealed else "Answer")
        self.answer.setVisible(bool(step.answer))
        self.back.setEnabled(lesson_controller.index > 0)
        self.next.setText(
            "Next" if lesson_controller.index + 1 < len(lesson.steps) else "Next lesson"
        )
        self.next.setVisible(
            lesson_controller.index + 1 < len(lesson.steps) or following(lesson) is not None
        )
        self._make_room()

    def _wordings(self) -> tuple[str, str]:
        step, tick = self._controller.step, "✓ " * self._controller.met
        return (tick + unbroken(step.prompt), tick + unbroken(step.answer)) if step else ("", "")

    def _make_room(self) -> None:
        """Enough for the answer too, so that the plane keeps still when a drag meets a task."""
        share = (self.width() - 50) / 11
        bold = QFontMetrics(resized(QApplication.font(), 1, bold=True))
        blocks = [
            (self.fontMetrics(), 6, self.text.text()),
            *((bold, 5, f"✓ {t}") for t in self._wordings()),
        ]
        heights = (
            metrics.boundingRect(
                0, 0, int(parts * share), 0, Qt.TextFlag.TextWordWrap, text
            ).height()
            for metrics, parts, text in blocks
        )
        self.setFixedHeight(
            self.next.sizeHint().height() + min(max(heights), 9 * bold.height()) + 16
        )


def _top_dock(title: str, strip: QWidget, window: QMainWindow) -> QDockWidget:
    """A dock spans the whole window, above the views too."""
    dock = QDockWidget(title, window, features=QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
    dock.setObjectName(f"{title.lower()} dock")
    dock.setTitleBarWidget(boxed(row()))
    dock.setWidget(strip)
    window.addDockWidget(Qt.DockWidgetArea.TopDockWidgetArea, dock)
    return dock


def set_role(widget: QWidget, role: str) -> None:
    widget.setProperty("role", role)
    widget.style().polish(widget)
