"""The report, with the two parts that the window draws: its picture and its formula."""

from marginviz.gui.export.figure import ExportSubject, Figure
from marginviz.gui.export.formats import png_of, to_image
from marginviz.gui.jobs.modal_job import ModalJob
from marginviz.gui.panels.formula import typeset
from marginviz.gui.widgets.theme import LIGHT
from marginviz.io.export_options import Size, subjects_of
from marginviz.io.report import report_html
from marginviz.scene.fit_state import FitState

#: About 300 pixels to the inch on paper.
_PICTURE_SIZE = Size(2100, 1400)


def report_file(state: FitState, title: str, modal_job: ModalJob | None = None) -> bytes:
    subject = ExportSubject(state, subjects_of(state.scene)[0])
    with Figure(subject, _PICTURE_SIZE, modal_job) as figure:
        image = to_image(figure)

    def write() -> bytes:
        progress = modal_job.report if modal_job else lambda share: None
        picture = png_of(image)
        page = report_html(state, title, picture, lambda tex: typeset((tex, LIGHT.ink)), progress)
        return page.encode()

    return modal_job.run(write) if modal_job else write()
