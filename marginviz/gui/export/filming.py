"""Painting an animation's frames."""

import itertools
from collections.abc import Iterator

from PySide6.QtGui import QImage

from marginviz.gui.export.figure import Figure
from marginviz.gui.export.formats import to_image
from marginviz.gui.export.subjects import Subject
from marginviz.gui.jobs.modal_job import ModalJob
from marginviz.io.animation import Still
from marginviz.io.export_options import Size


def film(stills: Iterator[Still], size: Size, modal_job: ModalJob | None = None) -> list[QImage]:
    first, images = next(stills), []
    with Figure(Subject(first.state), size, modal_job, captioned=True) as figure:
        for state, caption, _ in itertools.chain([first], stills):
            figure.show(state, caption)
            images.append(to_image(figure))
    return images
