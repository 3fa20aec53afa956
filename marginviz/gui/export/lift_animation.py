"""The frames in which the points rise, and the lift then turns once round."""

import numpy as np
from PySide6.QtGui import QImage

from marginviz.gui.export.figure import ExportSubject, Figure
from marginviz.gui.export.formats import to_image
from marginviz.gui.jobs.modal_job import ModalJob
from marginviz.gui.views.lift_view import LiftView
from marginviz.io.export_options import Size

_RISING, _TURNING = 12, 60


class _LiftFigure(Figure):
    @property
    def view(self) -> LiftView:
        assert isinstance(self._widget, LiftView)
        return self._widget


def lift_frames(
    subject: ExportSubject, size: Size, modal_job: ModalJob | None = None
) -> list[QImage]:
    poses = [(rise, 0.0) for rise in np.sin(np.linspace(0, np.pi / 2, _RISING)) ** 2]
    poses += [(1.0, turn) for turn in np.linspace(0, 360, _TURNING + 1)[1:]]
    images = []
    with (figure := _LiftFigure(subject, size, modal_job)):
        view, start = figure.view, figure.view.chart.camera
        for rise, turn in poses:
            view.set_rise(float(rise))
            view.chart.look(start.moved(float(turn), 0))
            images.append(to_image(figure))
            if modal_job:
                modal_job.report(0.9 * len(images) / len(poses))
                modal_job.run(lambda: None)  # The window breathes, and Cancel is heard.
    return images
