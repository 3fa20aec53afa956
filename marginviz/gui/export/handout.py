"""A lesson as pages of A4: each step's words and pictures, and its answer or room for one."""

import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QBuffer, QLineF, QMarginsF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPageSize, QPainter, QPdfWriter

from marginviz.gui.export.figure import ExportSubject, Figure
from marginviz.gui.jobs.modal_job import ModalJob
from marginviz.gui.widgets.theme import LIGHT, plain_font
from marginviz.io.export_options import Size
from marginviz.learn.errors import InputError
from marginviz.learn.prose import isolated, printable
from marginviz.lessons.handout import StepPictures, step_pictures
from marginviz.lessons.lesson import Lesson, unbroken
from marginviz.scene.scene import Scene

#: Lengths are in pixels, at 96 to the inch.
_PAGE, _MARGIN = Size(794, 1123), 56
_WIDTH, _BOTTOM = _PAGE.width - 2 * _MARGIN, _PAGE.height - _MARGIN
_PICTURE_HEIGHT, _GAP, _RULING, _ANSWER_LINES = 250, 7, 25, 3
#: By the number of pictures that stand side by side.
_PICTURE_WIDTHS = {1: 480, 2: (_WIDTH - _GAP) // 2}
#: Type that shrank in step with so small a picture could not be read.
_ZOOM = 0.7
_SAMPLE_TEXTS = 6
_WRAPPED = Qt.TextFlag.TextWordWrap


class _Style(NamedTuple):
    size: int
    colour: str = LIGHT.ink
    bold: bool = False


_TITLE, _HEADING = _Style(24, bold=True), _Style(15, LIGHT.accent, bold=True)
_BODY, _QUESTION, _NOTE = _Style(12), _Style(12, bold=True), _Style(10, LIGHT.muted)


class _Block(NamedTuple):
    """`draw` paints it at the origin."""

    height: float
    draw: Callable[[], object]


def handout_pdf(lesson: Lesson, *, answers: bool, modal_job: ModalJob | None = None) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setCreator("marginviz")
    writer.setTitle(lesson.title)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    # The charts' type keeps its size only at the screen's resolution.
    writer.setResolution(round(QGuiApplication.primaryScreen().logicalDotsPerInch()))
    steps = step_pictures(lesson, answers=answers)
    with QPainter(writer) as painter:
        painter.scale(*[writer.width() / _PAGE.width] * 2)
        pages = _Handout(writer, painter, lesson, answers, modal_job)
        for number in range(1, len(lesson.steps) + 1):
            pages.add_step(number, modal_job.run(lambda: next(steps)) if modal_job else next(steps))
            if modal_job:
                modal_job.report(number / len(lesson.steps))
    return bytes(buffer.data().data())


class _Handout:
    def __init__(
        self,
        writer: QPdfWriter,
        painter: QPainter,
        lesson: Lesson,
        answers: bool,
        modal_job: ModalJob | None,
    ) -> None:
        self._writer, self._painter, self._modal_job = writer, painter, modal_job
        self._title, self._answers, self._page = lesson.title, answers, 0
        self._begin_page()
        byline = "With answers" if answers else f"Name {'_' * 44}      Date {'_' * 20}"
        title, summary = self._words(lesson.title, _TITLE), self._words(lesson.summary, _BODY)
        self._keep_together([title, summary, self._words(byline, _NOTE)])

    def add_step(self, number: int, pictures: StepPictures) -> None:
        step = pictures.step
        blocks = [
            self._words(f"{number}. {isolated(step.title)}", _HEADING),
            self._words(step.text, _BODY),
        ]
        if pictures.subjects:
            blocks.append(_Block(_PICTURE_HEIGHT, partial(self._draw_pictures, pictures)))
        else:
            blocks += [self._words(text, _NOTE) for text in _sample_texts(step.subject)]
        blocks += [self._words(pictures.caption, _NOTE), self._words(step.prompt, _QUESTION)]
        if self._answers:
            blocks.append(self._words(step.answer and f"Answer: {step.answer}", _BODY))
        elif step.prompt:
            blocks.append(_Block(_ANSWER_LINES * _RULING, self._draw_ruling))
        self._keep_together(blocks)

    def _keep_together(self, blocks: list[_Block]) -> None:
        blocks = [block for block in blocks if block.height]
        if self._top + sum(block.height + _GAP for block in blocks) - _GAP > _BOTTOM:
            self._writer.newPage()
            self._begin_page()
        for block in blocks:
            with self._moved_to(_MARGIN, self._top):
                block.draw()
            self._top += block.height + _GAP
        self._top += 2 * _GAP

    def _begin_page(self) -> None:
        self._page, self._top = self._page + 1, float(_MARGIN)
        with self._moved_to(_MARGIN, _BOTTOM + 2 * _GAP):
            self._words(f"{isolated(self._title)}, page {self._page}", _NOTE).draw()

    @contextmanager
    def _moved_to(self, x: float, y: float) -> Iterator[None]:
        self._painter.save()
        try:
            self._painter.translate(x, y)
            yield
        finally:
            self._painter.restore()

    def _words(self, text: str, style: _Style) -> _Block:
        painter, font, text = self._painter, QFont(plain_font()), unbroken(printable(text))
        font.setPixelSize(style.size)
        font.setBold(style.bold)
        painter.setFont(font)
        room, flags = QRectF(0, 0, _WIDTH, _BOTTOM), int(_WRAPPED)
        if painter.boundingRect(room, flags, text).width() > _WIDTH:
            flags = int(Qt.TextFlag.TextWrapAnywhere)

        def draw() -> None:
            painter.setFont(font)
            painter.setPen(QColor(style.colour))
            painter.drawText(room, flags, text)

        return _Block(painter.boundingRect(room, flags, text).height() if text else 0, draw)

    def _draw_ruling(self) -> None:
        self._painter.setPen(QColor(LIGHT.border))
        for line in range(1, _ANSWER_LINES + 1):
            self._painter.drawLine(QLineF(0, line * _RULING, _WIDTH, line * _RULING))

    def _draw_pictures(self, pictures: StepPictures) -> None:
        size = Size(_PICTURE_WIDTHS[len(pictures.subjects)], _PICTURE_HEIGHT)
        for place, title in enumerate(pictures.subjects):
            with self._moved_to(place * (size.width + _GAP), 0):
                try:
                    self._draw_picture(pictures, title, size)
                except InputError:
                    if not place:  # A view beside the plane may have nothing to draw yet.
                        raise

    def _draw_picture(self, pictures: StepPictures, title: str, size: Size) -> None:
        with (
            _subject(pictures, title) as subject,
            Figure(subject, size, self._modal_job, zoom=_ZOOM) as figure,
        ):
            figure.paint(self._painter)


@contextmanager
def _subject(pictures: StepPictures, title: str) -> Iterator[ExportSubject]:
    subject = ExportSubject(pictures.state, title)
    if not (pictures.step.loss_alone and title == "landscape"):
        yield subject
        return
    workspace, view = subject.build()
    assert view is not None
    view.show_surface(loss_alone=True)
    try:
        yield subject._replace(like=view)
    finally:
        workspace.stop()
        view.deleteLater()
        workspace.deleteLater()


def _sample_texts(scene: Scene) -> list[str]:
    source = scene.corpus_source
    texts, is_positive = source.corpus.texts, source.corpus.y > 0
    rows = np.unique(np.linspace(0, len(texts) - 1, min(_SAMPLE_TEXTS, len(texts))).astype(int))
    return [
        f"{isolated(source.class_names[int(is_positive[k])][:40])}: "
        f"{isolated(textwrap.shorten(texts[k][:400], 110, placeholder=' …'))}"
        for k in rows
    ]
