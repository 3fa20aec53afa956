"""The strip across the top of the window that tells a lesson's step."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QDockWidget,
    QFrame,
    QMainWindow,
    QSizePolicy,
    QWidget,
)

from marginviz.gui.app.lesson_builder import LessonBuilder
from marginviz.gui.controllers.lesson import LessonController
from marginviz.gui.menus.lessons import LessonsMenu, following
from marginviz.gui.widgets.controls import button
from marginviz.gui.widgets.labels import ShrinkToFitLabel, label
from marginviz.gui.widgets.layouts import boxed, column, row
from marginviz.gui.widgets.theme import resized, styled
from marginviz.learn.prose import isolated
from marginviz.lessons.lesson import LessonStep, unbroken
from marginviz.scene.concealment import Concealment

_NARROW_GAP = 6


class LessonPanel(QFrame):
    """The text is on the left. On the right is the task, which gives way to its answer.

    In the narrow column of a presentation, one stands above the other.
    """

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
        self.buttons = boxed(row(self.back, self.reset, self.answer, self.next, self.leave))
        heading = row(self.title, self.progress, self.buttons)
        heading.setStretch(0, 1)
        self._body = row(self.text, self.task)
        self._column = column(heading, self._body, spacing=3)
        self.setLayout(self._column)
        self.set_narrow(False)
        lesson_controller.changed.connect(self._follow)
        lesson_controller.obstacle_changed.connect(self._refresh)
        lesson_controller.draft.changed.connect(self.keep_place)
        commands.reveal_first = self.reveal
        styled(self, self._refresh)

    def reveal(self) -> bool:
        """Show a prediction's answer. False if there is none still to show."""
        step = self._controller.step
        if step is None or self._revealed or not _has_answer(step):
            return False
        if step.task is not None and step.conceal is Concealment.NOTHING:
            return False
        self._toggle()
        return True

    def set_narrow(self, narrow: bool) -> None:
        self._is_narrow, direction = narrow, QBoxLayout.Direction
        self._body.setDirection(direction.TopToBottom if narrow else direction.LeftToRight)
        self._body.setSpacing(_NARROW_GAP if narrow else 20)
        self._column.setContentsMargins(*((0, 0, 0, _NARROW_GAP) if narrow else (12, 5, 10, 6)))
        self.leave.setVisible(not narrow)
        self.back.setText("◀" if narrow else "Back")
        set_role(self, "narrow" * narrow)
        self.set_text_shown(True)
        self._refresh()

    def set_text_shown(self, shown: bool) -> None:
        self.text.setVisible(shown)
        self._make_room()

    def keep_place(self) -> None:
        """Restoring the views' arrangement also restores these docks, as they were then."""
        shown = {
            self._dock: self._controller.lesson is not None and not self._is_narrow,
            self._builder_dock: self._controller.is_building and not self._is_narrow,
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
        self._controller.reveal()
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
        place, obstacle = (
            f"{lesson_controller.index + 1} of {len(lesson.steps)}",
            lesson_controller.obstacle,
        )
        if not self._is_narrow:
            place = obstacle or f"{isolated(lesson.title[:40])}, {place}"
        self.progress.setText(f"{place} ")
        set_role(self.progress, "problem" if lesson_controller.obstacle else "note")
        set_role(self.reset, "primary" if lesson_controller.obstacle else "")
        set_role(self.next, "" if lesson_controller.obstacle else "primary")
        self.text.setText(unbroken(step.text))
        self.task.setText(obstacle * self._is_narrow or self._wordings()[self._revealed])
        set_role(self.task, "done" if lesson_controller.met else "" if self._revealed else "title")
        self.answer.setText("Question" if self._revealed else "Answer")
        self.answer.setVisible(_has_answer(step))
        self.back.setEnabled(lesson_controller.index > 0)
        is_last = lesson_controller.index + 1 == len(lesson.steps)
        self.next.setText("Next lesson" if is_last and not self._is_narrow else "Next")
        self.next.setVisible(not is_last or following(lesson) is not None)
        self._make_room()

    def _wordings(self) -> tuple[str, str]:
        step, tick = self._controller.step, "✓ " * self._controller.met
        return (tick + unbroken(step.prompt), tick + unbroken(step.answer)) if step else ("", "")

    def _make_room(self) -> None:
        """Enough for the answer too, so that the plane keeps still when a drag meets a task."""
        share, narrow = (self.width() - 50) / 11, self._is_narrow
        bold = QFontMetrics(resized(QApplication.font(), 1, bold=True))

        def height(metrics: QFontMetrics, parts: int, words: str) -> int:
            width = self.width() - 2 if narrow else int(parts * share)
            box = metrics.boundingRect(0, 0, width, 0, Qt.TextFlag.TextWordWrap, words)
            return min(box.height(), (12 if narrow else 9) * bold.height())

        text = 0 if self.text.isHidden() else height(self.fontMetrics(), 6, self.text.text())
        prompt, answer = self._wordings()
        task = max(height(bold, 5, prompt), height(bold, 5, f"✓ {answer}"))
        for place, stretch in enumerate((text, task) if narrow else (6, 5)):
            self._body.setStretch(place, stretch)
        if narrow:
            self.setFixedHeight(self.title.height() + text + task + 3 * _NARROW_GAP + 4)
        else:
            self.setFixedHeight(self.next.sizeHint().height() + max(text, task) + 16)


def _has_answer(step: LessonStep) -> bool:
    return bool(step.answer) or step.conceal is not Concealment.NOTHING


def _top_dock(title: str, strip: QWidget, window: QMainWindow) -> QDockWidget:
    """A dock spans the whole window, above the views too."""
    dock = QDockWidget(title, window, features=QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
    dock.setObjectName(f"{title.lower()} dock")
    dock.setTitleBarWidget(boxed(row()))
    dock.setWidget(boxed(column(strip)))
    window.addDockWidget(Qt.DockWidgetArea.TopDockWidgetArea, dock)
    return dock


def set_role(widget: QWidget, role: str) -> None:
    widget.setProperty("role", role)
    widget.style().polish(widget)
