"""The Lessons menu, and moving through a lesson with a clicker."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from marginviz.gui.controllers.lesson import LessonController
from marginviz.gui.jobs.modal_job import modal_job
from marginviz.gui.widgets import dialogs
from marginviz.gui.widgets.labels import tip
from marginviz.gui.widgets.menu import Menu, literal
from marginviz.learn.prose import isolated
from marginviz.lessons import library
from marginviz.lessons.lesson import Lesson


def following(lesson: Lesson) -> Lesson | None:
    """The built-in lesson after this one."""
    lessons = library.built_in()
    return dict(pairwise(lessons)).get(lesson)


class LessonsMenu(Menu):
    def __init__(self, lesson_controller: LessonController, window: QWidget) -> None:
        super().__init__("&Lessons", window, toolTipsVisible=True)
        self._controller, self._window = lesson_controller, window
        #: Page Down calls this first, and moves on only if it had nothing to show.
        self.reveal_first: Callable[[], bool] = lambda: False
        self._top = self.addSeparator()
        self.next = self.add("&Next step", self._page_down, "PgDown")
        self.back = self.add("Step &before", self.go_back, "PgUp")
        self.leave = self.add("&Leave the lesson", lesson_controller.leave)
        self.open = self.add("&Open a lesson…", self._choose)
        self.lessons: dict[str, QAction] = {}
        self.aboutToShow.connect(self._list_lessons)
        lesson_controller.changed.connect(self._refresh)
        self._refresh()

    def go_on(self) -> None:
        lesson_controller, lesson = self._controller, self._controller.lesson
        if lesson and lesson_controller.index + 1 < len(lesson.steps):
            lesson_controller.go_to(lesson_controller.index + 1)
        elif lesson and (after := following(lesson)):
            lesson_controller.begin(after)

    def go_back(self) -> None:
        if self._controller.index:
            self._controller.go_to(self._controller.index - 1)

    def open_path(self, path: Path) -> None:
        with modal_job(self._window, f"Opening {path.name}…") as background:
            self._controller.begin(background.run(partial(library.load_lesson, path)))

    def _page_down(self) -> None:
        if not self.reveal_first():
            self.go_on()

    def _choose(self) -> None:
        if path := dialogs.choose_existing(
            self._window, "Open a lesson", [f"Lessons (*{library.SUFFIX})"]
        ):
            self.open_path(path)

    def _list_lessons(self) -> None:
        """They are read when first wanted, to keep the launch quick."""
        for number, lesson in enumerate([] if self.lessons else library.built_in(), 1):
            action = self.add(
                literal(f"{number}. {isolated(lesson.title)}"),
                partial(self._controller.begin, lesson),
            )
            action.setToolTip(tip(lesson.summary))
            self.lessons[lesson.name] = action
            self.insertAction(self._top, action)

    def _refresh(self) -> None:
        for action in (self.next, self.back, self.leave):
            action.setEnabled(self._controller.lesson is not None)
