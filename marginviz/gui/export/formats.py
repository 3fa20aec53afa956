"""A figure as PNG, SVG or PDF, and a series of them as GIF."""

import io
import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QBuffer, QMarginsF, QRect, QSize, QSizeF
from PySide6.QtGui import QGuiApplication, QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from marginviz.gui.export.figure import ExportSubject, Figure
from marginviz.gui.jobs.modal_job import ModalJob
from marginviz.gui.plots.drawing import spelt_out
from marginviz.gui.plots.plot_area import fitted_view
from marginviz.io.animation import Still
from marginviz.io.export_options import Size
from marginviz.learn.cancel import checkpoint
from marginviz.scene import edits

if TYPE_CHECKING:
    from PIL.Image import Image

_FRAME_MS, _FIRST_MS, _LAST_MS = 120, 600, 2000


def to_image(figure: Figure) -> QImage:
    image = QImage(*figure.size, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        figure.paint(painter)
    return image


def to_png(figure: Figure) -> bytes:
    return png_of(to_image(figure))


def png_of(image: QImage) -> bytes:
    """Any thread may call this."""
    buffer = _buffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def to_svg(figure: Figure) -> bytes:
    buffer, size = _buffer(), QSize(*figure.size)
    # Only version 1.1 has clipping.
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setResolution(_screen_resolution())
    generator.setSize(size)
    generator.setViewBox(QRect(0, 0, *figure.size))
    generator.setTitle("marginviz")
    generator.setDescription("")
    with QPainter(generator) as painter:
        figure.paint(painter)
    return spelt_out(bytes(buffer.data().data()).decode()).encode()


def to_pdf(figure: Figure) -> bytes:
    buffer, resolution = _buffer(), _screen_resolution()
    writer = QPdfWriter(buffer)
    writer.setCreator("marginviz")
    writer.setResolution(resolution)
    points = QSizeF(*figure.size) * 72 / resolution
    writer.setPageSize(
        QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)
    )
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        figure.paint(painter)
    return bytes(buffer.data().data())


PICTURE_FORMATS: dict[str, Callable[[Figure], bytes]] = {
    ".png": to_png,
    ".svg": to_svg,
    ".pdf": to_pdf,
}


def to_gif(images: list[QImage]) -> bytes:
    """All frames share one palette, or their colours would flicker. Any thread may call this."""
    from PIL import Image

    def converted(image: QImage) -> Image.Image:
        checkpoint()
        pixels, size = bytes(image.constBits()), (image.width(), image.height())
        return Image.frombytes("RGB", size, pixels, "raw", "BGRX", image.bytesPerLine())

    samples = [converted(images[k]) for k in (0, len(images) // 3, -1)]
    width, height = samples[0].size
    sheet = Image.new("RGB", (width, height * len(samples)))
    for place, source in enumerate(samples):
        sheet.paste(source, (0, place * height))
    # This step cannot be cancelled. On every pixel it takes over a second, and is no truer.
    sparse = sheet.resize((width // 3, height), Image.Resampling.NEAREST)
    palette = sparse.quantize(256, Image.Quantize.MEDIANCUT, kmeans=2)
    first, *rest = (
        converted(i).quantize(palette=palette, dither=Image.Dither.NONE) for i in images
    )
    colours = _true_colours(sheet, palette)
    for frame in (first, *rest):
        frame.putpalette(colours)
    durations = [_FIRST_MS, *[_FRAME_MS] * (len(rest) - 1), _LAST_MS] if rest else _LAST_MS
    output = io.BytesIO()
    first.save(output, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return output.getvalue()


def _true_colours(sheet: "Image", palette: "Image") -> list[int]:
    """Pillow matches colours coarsely, which would tint the paper and the shading.

    So each entry becomes the commonest of the colours that it stands for.
    """
    from PIL.Image import Dither, fromarray

    counts = sorted(sheet.getcolors(sheet.width * sheet.height) or [])
    found = np.array([[colour for _, colour in counts]], dtype=np.uint8)
    entries = fromarray(found).quantize(palette=palette, dither=Dither.NONE).tobytes()
    colours = palette.getpalette() or []
    for entry, colour in zip(entries, found[0].tolist(), strict=True):
        colours[3 * entry : 3 * entry + 3] = colour
    return colours


def _buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    return buffer


def _screen_resolution() -> int:
    """Type is laid out for the screen, and keeps its size only at the screen's resolution."""
    return round(QGuiApplication.primaryScreen().logicalDotsPerInch())


def render_frames(
    stills: Iterator[Still], size: Size, modal_job: ModalJob | None = None, heading: str = ""
) -> list[QImage]:
    first, images = next(stills), []
    scene = first.state.scene
    # A range that the user chose on the axes of one fit means nothing on those of another.
    if first.framing.follows_fit:
        scene = edits.with_display(scene, view=fitted_view(scene, first.framing))
    subject = ExportSubject(replace(first.state, scene=scene), heading=heading)
    with Figure(subject, size, modal_job, animated=True) as figure:
        for still in itertools.chain([first], stills):
            figure.show(still.state, still.caption)
            images.append(to_image(figure))
    return images
