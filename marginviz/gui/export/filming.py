"""Painting an animation's frames."""

import itertools
from collections.abc import Iterator

from PySide6.QtGui import QImage

from marginviz.gui.errand import Errand
from marginviz.gui.export.figure import Figure
from marginviz.gui.export.formats import to_image
from marginviz.gui.export.subjects import Subject
from marginviz.scene.animation import Still
from marginviz.scene.export_options import Size


def film(stills: Iterator[Still], size: Size, errand: Errand | None = None) -> list[QImage]:
    first, images = next(stills), []
    with Figure(Subject(first.picture), size, errand, captioned=True) as figure:
        for picture, caption, _ in itertools.chain([first], stills):
            figure.show(picture, caption)
            images.append(to_image(figure))
    return images
