"""The objective, typeset, with its live terms."""

import warnings
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, QSize, QTimer
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QWidget

from marginviz.explain.formulas import objective_terms, objective_tex
from marginviz.gui.jobs.job import Job
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.labels import describe, tip
from marginviz.gui.widgets.theme import is_enlarged, line_height, resized, styled

_EXPLANATION = "What is being minimised, and its terms for the line on show."
_WEIGHTS = " sᵢ is a point’s weight times its class’s."
_NU = " C(ν) is the C that gives the same line as this ν."
_SCALED = "Here x is scaled, and w and b are those of the scaled x."
_MARGIN = 12
#: The typeset size, of which the formula is scaled to about 1.4 times the widget's font.
_EM = 24
#: Room is kept for terms this long, so that the formula stays still as they change.
_TYPICAL_TERMS = "= 0.0000 + 0.00 × 00.00 = 000.0"
#: A parsed formula is far larger than its SVG, which `typeset` keeps.
_MOST_KEPT = 12
_BLANK = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"/>'


@lru_cache(maxsize=256)
def typeset(source: tuple[str, str]) -> bytes:
    """SVG for TeX in a colour. The import alone would stall the window, so a job calls this."""
    # It loads its fonts by a deprecated call, which must not be fatal under -W error.
    warnings.filterwarnings("ignore", category=DeprecationWarning, module="zia(math|font)")
    import ziamath

    ziamath.config.svg2 = False  # Qt draws only fragments of SVG 2.
    tex, colour = source
    return str(ziamath.Latex(tex, size=_EM, color=colour, inline=True).svg()).encode()


class ObjectiveFormula(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._typeset: dict[tuple[str, str], QSvgRenderer] = {}
        self._source = ("", "")
        self.terms = ("", "")
        self.footnote = ""
        describe(self, "Objective", _EXPLANATION)
        styled(self, lambda: self.setFixedHeight(round((2.7 + is_enlarged()) * line_height())))
        self._job: Job[bytes] = Job("typesetting", workspace)
        self._job.finished.connect(self._store)
        workspace.throttle.fit_changed.connect(self._refresh)

    @property
    def is_typeset(self) -> bool:
        return self._source in self._typeset

    def minimumSizeHint(self) -> QSize:
        return QSize(200, self.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.is_typeset:
            # Not sooner, or at launch the typesetter's import would hold up the first picture.
            QTimer.singleShot(0, self, self._request)
            return
        renderer, metrics = self._typeset[self._source], self.fontMetrics()
        box, bold = renderer.viewBoxF(), resized(self.font(), 1, bold=True)
        terms, total = self.terms
        full = 1.2 * metrics.height() / _EM

        def scale_beside(text: str, typical: str) -> float:
            needed = metrics.horizontalAdvance(text) + QFontMetrics(bold).horizontalAdvance(total)
            room = self.width() - 2 * _MARGIN - 8 - max(needed, metrics.horizontalAdvance(typical))
            return min(full, room / box.width())

        scale, left = scale_beside(terms, _TYPICAL_TERMS), _MARGIN
        if stacked := is_enlarged():  # The column of a presentation is narrow.
            scale, left = min(full, self.width() / box.width()), 0
        elif scale < 0.75 * full:  # The arithmetic gives way before the formula is hard to read.
            terms = "= " if total else ""
            scale = max(0.2, scale_beside(terms, "= 000.00"))
        baseline = (1.19 if self.footnote and not stacked else 1.62) * metrics.height()
        start = QPointF(left + scale * box.width() + 8, baseline)
        start = QPointF(left, self.height() - metrics.descent() - 2) if stacked else start
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            corner = QPointF(left, baseline + scale * box.top())
            renderer.render(painter, QRectF(corner, box.size() * scale))
            painter.drawText(start, terms)
            painter.setFont(bold)
            painter.drawText(start + QPointF(metrics.horizontalAdvance(terms), 0), total)
            painter.setFont(resized(self.font(), 0.85))
            painter.setPen(self._workspace.theme.muted)
            bottom = self.height() - painter.fontMetrics().descent()
            painter.drawText(QPointF(left, bottom), "" if stacked else self.footnote)

    def _refresh(self) -> None:
        state = self._workspace.state
        model = state.scene.model
        # The pairs of a joint fit have no objectives of their own.
        is_whole = not state.scene.is_binary and (
            model.scheme_type.is_joint or not state.scene.split
        )
        fit, scheme = (state.fit, model.scheme_type) if is_whole else (state.part, None)
        weighted = state.scene.has_weights
        self._source = objective_tex(model, scheme, weighted), self._workspace.theme.ink
        self.setToolTip(tip(_EXPLANATION + _WEIGHTS * weighted + _NU * (model.form == "nu")))
        self.footnote = _SCALED * (model.scale != "none")
        self.terms = objective_terms(fit) if fit else ("", "")
        self.setAccessibleDescription(f"{''.join(self.terms)} {self.footnote}".strip())
        self.update()

    def _request(self) -> None:
        if not self.is_typeset:
            self._job.request(typeset, self._source)

    def _store(self) -> None:
        """If typesetting failed, the live terms are worth showing with no formula before them."""
        if self._job.arguments:
            self._typeset[self._job.arguments[0]] = QSvgRenderer(self._job.latest or _BLANK, self)
        if len(self._typeset) > _MOST_KEPT:
            self._typeset.pop(next(iter(self._typeset))).deleteLater()
        self.update()
