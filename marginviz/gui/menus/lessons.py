"""The Lessons menu: choosing one, moving through it with a clicker, building one, and handouts."""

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
from marginviz.io.atomic import write_atomically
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
        self._draft = draft = lesson_controller.draft
        #: Page Down calls this first, and moves on only if it had nothing to show.
        self.reveal_first: Callable[[], bool] = lambda: False
        self.open = self.add("&Open a lesson…", self._choose)
        self.addSeparator()
        self.next = self.add("&Next step", self._page_down, "PgDown")
        self.back = self.add("Step &before", self.go_back, "PgUp")
        self.leave = self.add("&Leave the lesson", lesson_controller.leave)
        self.addSeparator()
        self.add_step = self.add("&Add this scene as a step", self._add_step)
        self.build = self.add("B&uild a new lesson", partial(self._build, None))
        self.edit = self.add("&Edit this lesson", lambda: self._build(lesson_controller.lesson))
        self.save_as = self.add("&Save the lesson as…", draft.save_as)
        self.addSeparator()
        self.handout = self.add("&Handout (PDF)…", partial(self._export_handout, False))
        self.answers = self.add("Handout &with answers (PDF)…", partial(self._export_handout, True))
        self.lessons: dict[str, QAction] = {}
        self.aboutToShow.connect(self._list_lessons)
        lesson_controller.changed.connect(self._refresh)
        draft.changed.connect(self._refresh)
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

    @property
    def _on_show(self) -> Lesson | None:
        return self._controller.lesson or (self._draft.lesson if self._draft.steps else None)

    def _page_down(self) -> None:
        if not self.reveal_first():
            self.go_on()

    def _choose(self) -> None:
        if path := dialogs.choose_existing(
            self._window, "Open a lesson", [f"Lessons (*{library.SUFFIX})"]
        ):
            self.open_path(path)

    def _add_step(self) -> None:
        self._draft.add_step()
        if self._controller.lesson:  # The builder is out of sight until the lesson is left.
            self._controller.leave()

    def _build(self, lesson: Lesson | None) -> None:
        draft, index = self._draft, self._controller.index
        if not ((lesson and lesson is draft.lesson) or draft.begin(lesson)):
            return
        if self._controller.lesson:
            self._controller.leave()
        if lesson:
            draft.choose(index)
            draft.show_scene()

    def _export_handout(self, answers: bool) -> None:
        lesson = self._on_show
        assert lesson
        stem = f"{lesson.name}-{'answers' if answers else 'handout'}"
        if path := dialogs.choose_new(self._window, "Export a handout", stem, ".pdf"):
            with modal_job(self._window, f"Writing {path.name}…") as background:
                from marginviz.gui.export.handout import handout_pdf  # It would slow a launch.

                pages = handout_pdf(lesson, answers=answers, modal_job=background)
                background.run(partial(write_atomically, path, pages))
                self._draft.status_message.emit(f"Exported to {path}.")

    def _list_lessons(self) -> None:
        """They are read when first wanted, to keep the launch quick."""
        for title, numbered in ({} if self.lessons else library.grouped()).items():
            self.insertMenu(self.open, group := Menu(title, self, toolTipsVisible=True))
            for number, lesson in numbered.items():
                self.lessons[lesson.name] = group.add(
                    literal(f"{number}. {isolated(lesson.title)}"),
                    partial(self._controller.begin, lesson),
                    explanation=lesson.summary,
                )

    def _refresh(self) -> None:
        for action in (self.next, self.back, self.leave):
            action.setEnabled(self._controller.lesson is not None)
        for actions, subject, obstacle in (
            ([self.edit], self._controller.lesson, "Begin or open a lesson first."),
            ([self.save_as], self._draft.steps, "Add a scene as a step first."),
            ([self.handout, self.answers], self._on_show, "Begin, open or build a lesson first."),
        ):
            for action in actions:
                action.setEnabled(bool(subject))
                action.setToolTip("" if subject else tip(obstacle))
