"""Choosing what to export, its title, and how large."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLabel,
    QLineEdit,
    QSpinBox,
    QWidget,
)

from marginviz.gui.export.figure import ExportSubject, Figure
from marginviz.gui.export.formats import PICTURE_FORMATS, to_image
from marginviz.gui.jobs.modal_job import modal_job
from marginviz.gui.widgets.controls import ComboBox, SegmentedButtons
from marginviz.gui.widgets.labels import describe, label
from marginviz.gui.widgets.layouts import row
from marginviz.io.export_options import LARGEST_SIDE, PICTURE_SIZE, SMALLEST_SIDE, Size
from marginviz.learn.errors import InputError

_PREVIEW = Size(540, 360)
_TYPING_MS = 300
_Button = QDialogButtonBox.StandardButton


class PictureDialog(QDialog):
    """An animation has only its title to choose. Its preview is the fit on show."""

    def __init__(
        self, subjects: list[ExportSubject], parent: QWidget, *, animated: bool = False
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export an animation" if animated else "Export a picture")
        self._subjects = subjects
        self.suffix = next(iter(PICTURE_FORMATS))
        titles = [(k, subject.title.capitalize(), "") for k, subject in enumerate(subjects)]
        self.what = ComboBox("What to export", "", titles)
        self.heading = QLineEdit(placeholderText="None")
        describe(self.heading, "Title", "It stands above the line that names the model.")
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_MS)
        self._typing.timeout.connect(self._preview)
        self.heading.textEdited.connect(lambda: self._typing.start())
        self.finished.connect(self._typing.stop)
        #: Whether the picture is for the clipboard, and not for a file.
        self.is_copy = False
        self.format = SegmentedButtons(
            (suffix, suffix[1:].upper(), "") for suffix in PICTURE_FORMATS
        )
        self.format.display(self.suffix)
        self.sides = [QSpinBox(), QSpinBox()]
        for box, name, value in zip(self.sides, ("Width", "Height"), PICTURE_SIZE, strict=True):
            box.setAccessibleName(name)
            box.setRange(SMALLEST_SIDE, LARGEST_SIDE)
            box.setKeyboardTracking(False)
            box.setSingleStep(80)
            box.setValue(value)
            box.valueChanged.connect(self._preview)
        self.preview = QLabel(alignment=Qt.AlignmentFlag.AlignCenter, wordWrap=True)
        self.preview.setTextFormat(Qt.TextFormat.PlainText)
        self.preview.setFixedSize(*_PREVIEW)
        self.buttons = QDialogButtonBox(_Button.Ok | _Button.Cancel)
        self.buttons.button(_Button.Ok).setText("Export…")
        self.copy = self.buttons.addButton("Copy", QDialogButtonBox.ButtonRole.ActionRole)
        self.copy.setAutoDefault(False)
        self.copy.setVisible(not animated)
        self.copy.clicked.connect(self._copy)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        form.addRow(self.preview)
        form.addRow("Title", self.heading)
        form.addRow("What", self.what)
        form.addRow("Format", self.format)
        form.addRow("Size", row(self.sides[0], label("×"), self.sides[1], label("pixels"), None))
        for line in range(2, form.rowCount()):
            form.setRowVisible(line, not animated)
        form.addRow(self.buttons)
        self.what.chosen.connect(self._preview)
        self.format.chosen.connect(self._choose_format)
        self._preview()

    @property
    def subject(self) -> ExportSubject:
        return self._subjects[self.what.currentIndex()]._replace(heading=self.heading.text())

    @property
    def chosen_size(self) -> Size:
        return Size(*(box.value() for box in self.sides))

    def _copy(self) -> None:
        self.is_copy = True
        self.accept()

    def _choose_format(self, suffix: str) -> None:
        self.suffix = suffix

    def _preview(self) -> None:
        size, sharpness = self.chosen_size, self.devicePixelRatioF()
        shrink = sharpness * min(_PREVIEW.width / size.width, _PREVIEW.height / size.height)
        export = self.buttons.button(_Button.Ok)
        self._typing.stop()
        export.setEnabled(True)
        self.copy.setEnabled(True)
        self.preview.setText("No preview yet.")
        with modal_job(self, "Working out the picture…") as background:
            try:
                small = Size(*(round(side * shrink) for side in size.checked()))
                with Figure(self.subject, small, background) as figure:
                    pixmap = QPixmap.fromImage(to_image(figure))
            except InputError as error:
                self.preview.setText(str(error))
                export.setEnabled(False)
                self.copy.setEnabled(False)
            else:
                pixmap.setDevicePixelRatio(sharpness)
                self.preview.setPixmap(pixmap)
