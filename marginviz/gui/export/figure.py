"""The plane or a view, laid out off screen at any size and painted onto any device."""

from collections.abc import Callable
from dataclasses import replace
from itertools import groupby
from types import TracebackType
from typing import NamedTuple

from PySide6.QtCore import QCoreApplication, QEventLoop, QPoint, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter
from PySide6.QtWidgets import QCheckBox, QComboBox, QStyleOptionGraphicsItem, QTableView, QWidget

from marginviz.gui.export.heading import Heading, draw_centred
from marginviz.gui.export.table_chart import ComparisonChart, TableChart
from marginviz.gui.jobs.modal_job import ModalJob
from marginviz.gui.panels.docks import make_view
from marginviz.gui.plane.legend import marks_drawn
from marginviz.gui.plane.plane import Plane
from marginviz.gui.plane.tools import Toolbox
from marginviz.gui.plots.chart import Chart, LegendEntry
from marginviz.gui.plots.scatter import class_entries
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.views.compare_view import CompareView
from marginviz.gui.views.loss_view import LossChart
from marginviz.gui.views.view import View
from marginviz.gui.widgets.theme import plain_font
from marginviz.io.export_options import PLANE, SCORES, Size
from marginviz.learn.errors import InputError
from marginviz.learn.prose import isolated
from marginviz.scene.fit_state import FitState


class ExportSubject(NamedTuple):
    """The plane, the scores of texts, or a view by its title, set up `like` one in the window.

    The `heading` is the user's own title for the picture.
    """

    state: FitState
    title: str = PLANE
    like: QWidget | None = None
    heading: str = ""

    def build(self) -> tuple[Workspace, Chart | View]:
        workspace = Workspace(self.state.scene, still=self.state)
        if self.title == PLANE:
            return workspace, Plane(workspace, Toolbox(workspace))
        if self.title == SCORES:
            from marginviz.gui.text.margin_chart import MarginChart

            return workspace, MarginChart(workspace, interactive=False)
        view = make_view(self.title, workspace)
        if isinstance(view, CompareView):
            return workspace, ComparisonChart(view)
        if view.findChild(QTableView):
            return workspace, TableChart(
                view, self.like.findChild(QTableView) if self.like else None
            )
        if isinstance(self.like, View):
            _copy_switches(self.like, view)
            view.imitate(self.like)
        return workspace, view


def _copy_switches(source: QWidget, copy: QWidget) -> None:
    for old, new in zip(source.findChildren(QCheckBox), copy.findChildren(QCheckBox), strict=True):
        new.setChecked(old.isChecked())
    for was, now in zip(source.findChildren(QComboBox), copy.findChildren(QComboBox), strict=True):
        now.setCurrentIndex(was.currentIndex())


#: The layout has about this area whatever the output's size, so that type and lines scale with it.
_LAYOUT_AREA = 720 * 480


class Figure:
    """A context manager, because a view may start a job. A modal job lets the user cancel it."""

    def __init__(
        self,
        subject: ExportSubject,
        size: Size,
        modal_job: ModalJob | None = None,
        *,
        animated: bool = False,
        zoom: float | None = None,
    ) -> None:
        self._wait_until = modal_job.wait_until if modal_job else _wait_until
        self.size = size
        self.zoom = zoom or (size.width * size.height / _LAYOUT_AREA) ** 0.5
        self._workspace, self._widget = subject.build()
        self._sheet = QWidget()
        self._sheet.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self._widget.setParent(self._sheet)
        self._animated = animated
        self._captioned = animated or isinstance(self._widget, View | ComparisonChart)
        self._heading = Heading(subject.heading, size.width / self.zoom)
        self.caption = ""

    def __enter__(self) -> "Figure":
        try:
            self._lay_out()
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        trace: TracebackType | None,
    ) -> None:
        self.close()

    def close(self) -> None:
        self._workspace.stop()
        self._sheet.hide()
        self._sheet.deleteLater()
        self._workspace.deleteLater()

    def show(self, state: FitState, caption: str) -> None:
        self._workspace.live.publish(state)
        self._wait_until(lambda: self._workspace.settled)
        self.caption = caption

    def paint(self, painter: QPainter) -> None:
        """Fill a device of the figure's size."""
        theme = self._workspace.theme
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(QRectF(0, 0, *self.size), QColor(theme.paper))
        painter.scale(self.zoom, self.zoom)
        top = float(self._heading.height)
        for charts in self._rows:
            for chart in charts:
                self._finish_legend(chart)
                _paint_chart(painter, chart, QPointF(chart.x() - charts[0].x(), top))
            top += charts[0].height()
        sheet = QRectF(QPointF(), QSizeF(*self.size) / self.zoom)
        painter.setClipRect(sheet)
        self._heading.draw(painter, self._workspace.state, theme)
        if self.caption:
            draw_centred(painter, self.caption, plain_font(), sheet.width(), top, theme.ink)

    def _finish_legend(self, chart: Chart) -> None:
        """The label column's name, and just what is drawn. In an animation nothing may shift."""
        state = self._workspace.state
        classes = class_entries(state.scene.dataset, chart.theme, state.scene.split)
        if isinstance(chart, Plane):
            entries, absent = chart.legend.entries(), chart.legend.absent(chart.area)
        else:
            entries = classes if isinstance(chart, LossChart) else chart.legend_entries
            if entries[:1] != classes[:1]:
                return
            is_drawn = marks_drawn(state)
            absent = [each for each in entries[len(classes) :] if not is_drawn.get(each.text, True)]
        heading = LegendEntry(f"{isolated(state.scene.source.label_name)}:", None)
        shown = [replace(each, key=None, is_blank=each in absent) for each in entries]
        shown = [each for each in shown if self._animated or not each.is_blank]
        has_classes = any(each not in absent for each in entries[: len(classes)])
        chart.set_legend([heading] * has_classes + shown)
        chart.lay_out()

    @property
    def _charts(self) -> list[Chart]:
        return self._widget.charts if isinstance(self._widget, View) else [self._widget]

    @property
    def _rows(self) -> list[list[Chart]]:
        """Charts that stand side by side are one row."""
        rows = groupby(self._charts, lambda chart: chart.mapTo(self._sheet, QPoint()).y())
        return [list(charts) for _, charts in rows]

    def _lay_out(self) -> None:
        widget = self._widget
        width, height = (round(side / self.zoom) for side in self.size)
        height -= round(1.4 * QFontMetrics(plain_font()).height()) if self._captioned else 0
        height = max(1, height - self._heading.height)
        for chart in self._charts:
            chart.setMinimumSize(1, 1)
        widget.resize(width, height)
        self._sheet.show()
        if isinstance(widget, View):
            widget.set_active(True)
        QCoreApplication.sendPostedEvents()
        if isinstance(widget, View):
            if not self._charts or not self._charts[0].isVisible():
                raise InputError(f"The {widget.title} view has nothing to draw. {widget.needs}")
            # The view's own controls are not drawn, so its charts get their room too.
            widget.resize(width, 2 * height - sum(charts[0].height() for charts in self._rows))
            QCoreApplication.sendPostedEvents()
            self._wait_until(lambda: widget.settled)
            self.caption = widget.footnote
        self._wait_until(lambda: self._workspace.settled)
        if isinstance(widget, ComparisonChart):
            widget.table_view.set_active(True)
            self._wait_until(lambda: widget.table_view.settled)
            self.caption = widget.table_view.footnote
        QCoreApplication.sendPostedEvents()


def _paint_chart(painter: QPainter, chart: Chart, corner: QPointF) -> None:
    """Each part sets its own clip, because in an SVG the previous one outlives `restore`."""
    for item in chart.scene().items(Qt.SortOrder.AscendingOrder):
        if item.isVisible():
            painter.save()
            painter.translate(item.scenePos() + corner)
            painter.setClipRect(item.boundingRect())
            item.paint(painter, QStyleOptionGraphicsItem(), None)
            painter.restore()


def _wait_until(condition: Callable[[], bool]) -> None:
    flag = QEventLoop.ProcessEventsFlag
    while not condition():
        QCoreApplication.processEvents(flag.ExcludeUserInputEvents | flag.WaitForMoreEvents)
