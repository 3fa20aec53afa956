"""The strip across the top of the window in which a lesson is built from the scenes on show."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QFrame,
    QGridLayout,
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from marginviz.gui.controllers.lesson import LessonController
from marginviz.gui.controllers.lesson_draft import UNTITLED
from marginviz.gui.widgets.controls import ComboBox, button
from marginviz.gui.widgets.labels import ShrinkToFitLabel, describe, tip
from marginviz.gui.widgets.layouts import row
from marginviz.gui.widgets.menu import Menu
from marginviz.gui.widgets.theme import line_height, styled
from marginviz.learn.prose import isolated
from marginviz.lessons.lesson import LessonStep, flowed
from marginviz.lessons.schema import LONGEST_NAME, LONGEST_PROSE
from marginviz.scene.concealment import Concealment
from marginviz.scene.display import CONTROLS

_UNTITLED_STEP = "A step"
_HOW_TO_BEGIN = "Set up a scene in the window, then press “Add this scene”."
_CONCEALING = "What is kept from the class until the step's answer is shown."
_CONCEALMENTS = (
    (Concealment.NOTHING, "Hide nothing", "The fit and its status are there from the start."),
    (Concealment.VERDICT, "Hide the verdict", "Hide the status, and cross-validation's choice."),
    (Concealment.FIT, "Hide the fit", "Let the class guess the line, or draw it by hand."),
)


class ProseField(QPlainTextEdit):
    """A few sentences. Like a line edit, it takes no more than its limit."""

    def __init__(self, name: str, hint: str, edited: Callable[[str], object]) -> None:
        super().__init__(placeholderText=hint, tabChangesFocus=True)
        describe(self, name, f"{hint}. Up to {LONGEST_PROSE:,} characters.")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._edited = edited
        self.textChanged.connect(self._report)

    def display(self, text: str) -> None:
        if flowed(self.toPlainText()) != text:
            with QSignalBlocker(self):
                self.setPlainText(text)

    def _report(self) -> None:
        text = flowed(flowed(self.toPlainText())[:LONGEST_PROSE])
        self._edited(text)
        self.display(text)


class LessonBuilder(QFrame):
    """The steps are listed on the left. The chosen one's words stand where the class sees them."""

    def __init__(self, lesson_controller: LessonController) -> None:
        super().__init__()
        self.setObjectName("lesson")
        self._draft = draft = lesson_controller.draft
        self.title = _name_field("The lesson's title", UNTITLED, lambda t: draft.edit(title=t))
        self.summary = _name_field("Its summary", "", lambda text: draft.edit(summary=text))
        self.summary.setMaxLength(LONGEST_PROSE)
        self.step_title = _name_field("The step's title", _UNTITLED_STEP, self._setter("title"))
        self.text = ProseField("Text", "What the step says", self._setter("text"))
        self.prompt = ProseField("Question", "A question (optional)", self._setter("prompt"))
        self.answer = ProseField("Answer", "Its answer (optional)", self._setter("answer"))
        self.steps = QListWidget()
        describe(self.steps, "Steps", "Click a step to edit it, or double-click to show its scene.")
        self.steps.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.steps.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.steps.currentRowChanged.connect(
            lambda index: draft.choose(index) if index >= 0 else None
        )
        self.steps.itemDoubleClicked.connect(lambda: draft.show_scene())
        self.about = ShrinkToFitLabel("note")
        self.playing = QCheckBox("Play at once")
        self.playing.setToolTip(tip("Or the descent waits at step 0."))
        self.playing.clicked.connect(self._setter("playing"))
        self.conceal = ComboBox("Until the answer", _CONCEALING, _CONCEALMENTS)
        self.conceal.chosen.connect(self._setter("conceal"))
        self.controls = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.controls.setText("Controls ▾")
        describe(self.controls, "Controls", "Those that a presentation shows with this step.")
        # PySide6 6.8 can drop a menu's entries if Python holds no reference to the menu.
        self._controls_menu = menu = Menu(self)
        self.controls.setMenu(menu)
        self.control_switches = {
            name: menu.add_toggle(title, lambda _: self._choose_controls())
            for name, title in CONTROLS.items()
        }
        self._make_buttons(lesson_controller)
        self._lay_out()
        draft.changed.connect(self._refresh)
        draft.step_added.connect(self._ask_for_title)
        styled(self, lambda: self.setFixedHeight(4 * line_height() + 3 * self._row_height + 14))
        self._refresh()

    def _make_buttons(self, lesson_controller: LessonController) -> None:
        draft = self._draft
        self.add = button(
            "Add this scene", "Make the scene and the view on show a new step.", draft.add_step
        )
        self.add.setProperty("role", "primary")
        self.up = button("↑", "Move the step up.", partial(draft.move_step, -1))
        self.down = button("↓", "Move the step down.", partial(draft.move_step, 1))
        self.up.setAccessibleName("Move up")
        self.down.setAccessibleName("Move down")
        self.remove = button("Remove", "Remove the step. It can be put back.", draft.remove_step)
        self.put_back = button(
            "Put back", "Bring back the step that was last removed or replaced.", draft.put_back
        )
        self.drop_task = button(
            "Drop its task", "Leave its question unchecked.", lambda: draft.edit_step(task=None)
        )
        self.show_scene = button("Show its scene", "Open it in the window.", draft.show_scene)
        self.replace_scene = button(
            "Replace its scene", "Give the step the scene and view on show.", draft.replace_scene
        )
        self.rehearse = button(
            "Try it", "Run the lesson from this step. Leave comes back.", lesson_controller.rehearse
        )
        self.save = button("Save", "Save the lesson and its data as one file.", draft.save)
        self.finish = button("Close", "Stop building this lesson.", draft.close)

    def _lay_out(self) -> None:
        grid = QGridLayout(self)
        grid.setContentsMargins(12, 6, 10, 6)
        grid.setSpacing(5)
        about = row(self.about, self.playing, self.drop_task, self.show_scene, self.replace_scene)
        about.setStretch(0, 1)
        grid.addLayout(row(self.title, self.summary), 0, 0)
        grid.addWidget(self.steps, 1, 0)
        grid.addLayout(row(self.add, self.up, self.down, self.remove, self.put_back, None), 2, 0)
        heading = row(
            self.step_title, self.conceal, self.controls, self.rehearse, self.save, self.finish
        )
        heading.setStretch(0, 3)
        heading.setStretch(1, 2)
        grid.addLayout(heading, 0, 1)
        grid.addLayout(words := row(self.text, self.prompt, self.answer), 1, 1)
        grid.addLayout(about, 2, 1)
        for place, share in enumerate((4, 3, 3)):
            words.setStretch(place, share)
        grid.setRowStretch(1, 1)
        grid.setColumnStretch(0, 1)
        grid.setColumnStretch(1, 2)
        for first, second in ((self.step_title, self.text), (self.text, self.prompt)):
            QWidget.setTabOrder(first, second)
        QWidget.setTabOrder(self.prompt, self.answer)

    @property
    def _row_height(self) -> int:
        return self.add.sizeHint().height()

    def _setter(self, field: str) -> Callable[[object], None]:
        return lambda value: self._draft.edit_step(**{field: value})

    def _choose_controls(self) -> None:
        switches = self.control_switches.items()
        self._draft.edit_step(controls=tuple(name for name, each in switches if each.isChecked()))

    def _ask_for_title(self) -> None:
        self.step_title.setFocus()
        self.step_title.selectAll()

    def _refresh(self) -> None:
        draft, step = self._draft, self._draft.step
        _display(self.title, draft.lesson.title if draft.lesson else UNTITLED, UNTITLED)
        _display(self.summary, draft.lesson.summary if draft.lesson else "", "")
        _display(self.step_title, step.title if step else _UNTITLED_STEP, _UNTITLED_STEP)
        fields = {"text": self.text, "prompt": self.prompt, "answer": self.answer}
        for name, field in fields.items():
            field.display(getattr(step, name, ""))
        self._list_steps()
        self.conceal.display(step.conceal if step else Concealment.NOTHING)
        for name, switch in self.control_switches.items():
            switch.setChecked(step is not None and name in step.staged_controls)
        for widget in (
            *(self.step_title, *fields.values(), self.remove, self.conceal, self.controls),
            *(self.show_scene, self.replace_scene, self.rehearse, self.save),
        ):
            widget.setEnabled(step is not None)
        self.up.setEnabled(draft.index > 0)
        self.down.setEnabled(draft.index + 1 < len(draft.steps))
        self.put_back.setEnabled(bool(draft.removed))
        self.drop_task.setVisible(bool(step and step.task))
        self.drop_task.setToolTip(tip(f"It checks: {', '.join(step.conditions)}." if step else ""))
        self.playing.setVisible(bool(step and step.subject.is_descent and not step.subject.is_text))
        self.playing.setChecked(bool(step and step.playing))
        self.save.setText("Save •" if draft.unsaved else "Save")
        self.about.setText(_about(step) if step else _HOW_TO_BEGIN)

    def _list_steps(self) -> None:
        titles = [f"{k}. {isolated(step.title)}" for k, step in enumerate(self._draft.steps, 1)]
        with QSignalBlocker(self.steps):
            if titles != [self.steps.item(k).text() for k in range(self.steps.count())]:
                self.steps.clear()
                self.steps.addItems(titles)
            self.steps.setCurrentRow(self._draft.index)


def _name_field(name: str, default: str, edited: Callable[[str], object]) -> QLineEdit:
    field = QLineEdit(placeholderText=name, maxLength=LONGEST_NAME)
    describe(field, name, f"{name}.")
    field.textEdited.connect(lambda text: edited(flowed(text) or default))
    return field


def _display(field: QLineEdit, text: str, default: str) -> None:
    """An empty field stands for the default, and is left empty."""
    if (flowed(field.text()) or default) != text:
        field.setText(text)
        field.setCursorPosition(0)


def _about(step: LessonStep) -> str:
    scene = step.subject
    parts = [isolated(scene.source.name[:30]), "by hand" if scene.hand else scene.model.description]
    return " · ".join([*parts, *filter(None, [step.view and f"{step.view} view"])])
