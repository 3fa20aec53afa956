"""What stands above an exported picture: the user's title, and a line that names the model."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter

from marginviz.gui.plots.drawing import draw_label, wrapped
from marginviz.gui.widgets.theme import Theme, plain_font, resized
from marginviz.learn.prose import isolated, number, printable
from marginviz.scene.fit_state import FitState

_TOP, _SIDE, _MOST_TITLE_LINES = 5, 10, 3


class Heading:
    """Its height depends on the title alone, so that the frames of an animation keep still."""

    def __init__(self, title: str, width: float) -> None:
        self._width, self._font = width, resized(plain_font(), 1.3, bold=True)
        self._lines = _wrapped(printable(title), self._font, width - 2 * _SIDE)
        self.height = _TOP + QFontMetrics(plain_font()).height()
        self.height += len(self._lines) * QFontMetrics(self._font).height()

    def draw(self, painter: QPainter, state: FitState, theme: Theme) -> None:
        top = _TOP
        for line in self._lines:
            draw_centred(painter, isolated(line), self._font, self._width, top, theme.ink)
            top += QFontMetrics(self._font).height()
        colour = theme.muted if self._lines else theme.ink
        draw_centred(painter, model_line(state), plain_font(), self._width, top, colour)


def model_line(state: FitState) -> str:
    """Such as "Hinge loss, C = 2 · Iris, by species"."""
    scene, model, source = state.scene, state.scene.model, state.scene.source
    loss, *settings = model.description.split(", ")
    if model.form == "lambda" and not (model.hard or model.strength_obstacle):
        lam = f"{model.symbol} = {number(model.strength)}"
        settings = [f"{lam} (C = {number(model.C)})" if s == lam else s for s in settings]
    parts = [f"{loss.capitalize()} loss", *settings, *[model.multiclass] * (not scene.is_binary)]
    if scene.hand:
        parts.append("line set by hand")
    elif scene.is_descent:
        parts.append(model.solver_type.title.lower())
        parts += [f"step {state.run.step:,}"] if state.run else []
    parts += [f"threshold f = {number(scene.threshold)}"] * bool(scene.threshold)
    data = f"{isolated(source.name)}, by {isolated(source.label_name)}"
    return " · ".join(filter(None, [", ".join(parts), data, source.test_rows_note]))


def draw_centred(
    painter: QPainter, text: str, font: QFont, width: float, top: float, colour: str
) -> None:
    """One line, made smaller if it would not fit."""
    shrink = min(1, (width - 2 * _SIDE) / max(QFontMetrics(font).horizontalAdvance(text), 1))
    painter.save()
    painter.setFont(font)
    painter.translate(width / 2, top)
    painter.scale(shrink, shrink)
    draw_label(painter, text, QPointF(), colour, (0.5, 0))
    painter.restore()


def _wrapped(title: str, font: QFont, width: float) -> list[str]:
    metrics, lines = (
        QFontMetrics(font),
        wrapped(" ".join(title.split()), font, width, _MOST_TITLE_LINES),
    )
    return [metrics.elidedText(line, Qt.TextElideMode.ElideRight, int(2 * width)) for line in lines]
