"""Answering whichever dialog opens, at random. One that is not known here is an error."""

import re

from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QDialogButtonBox,
    QFileDialog,
    QInputDialog,
    QLineEdit,
    QMessageBox,
    QProgressDialog,
    QPushButton,
)

from marginviz.gui.export.picture_dialog import PictureDialog
from marginviz.gui.panels.selection_dialog import SelectionDialog
from marginviz.gui.panels.table_preview import TablePreview
from marginviz.gui.plane.point_dialog import CaseDialog, PointDialog
from marginviz.gui.text.corpus_panel import TypingDialog
from marginviz.gui.widgets.controls import ComboBox
from tests.gui.random_use.controls import NUMBERS, choose_any, retype, spot_in, usable, usable_in
from tests.gui.random_use.files import SENTENCES
from tests.gui.user import LEFT

_LOOK_MS = 5
_SIDES = ["100", "300", "480", "640", "900"]


class Replies:
    """Dialogs block the code that opens them, so a timer looks out for them."""

    def __init__(self, dice, files, patience):
        """Work with a progress bar is cancelled at a random time, `patience` seconds on average."""
        self._dice, self._files, self._patience = dice, files, patience
        self._in_hand, self._watching = [], False
        self._replies = {
            QMessageBox: self._message,
            QFileDialog: self._file,
            QInputDialog: _confirm,
            TablePreview: self._table,
            SelectionDialog: self._ticks,
            PictureDialog: self._state,
            PointDialog: self._point,
            CaseDialog: self._point,
            TypingDialog: self._sentences,
        }

    def __enter__(self):
        self._watching = object()
        self._look_soon(self._watching)

    def __exit__(self, *_):
        self._watching = None

    def _look_soon(self, watch):
        # A repeating timer would not fire while a reply of its own opens another dialog.
        QTimer.singleShot(_LOOK_MS, lambda: self._look(watch))

    def _look(self, watch):
        if watch is not self._watching:
            return
        self._look_soon(watch)
        dialog = QApplication.activeModalWidget()
        if dialog is None or dialog in self._in_hand:
            return
        self._in_hand.append(dialog)
        try:
            self._answer(dialog)
        except BaseException:
            dialog.reject()
            raise
        finally:
            self._in_hand.remove(dialog)

    def _answer(self, dialog):
        if isinstance(dialog, QProgressDialog):
            if self._dice.chance(_LOOK_MS / 1000 / self._patience):
                QTest.mouseClick(dialog.findChild(QPushButton), LEFT)
        elif dialog.windowTitle() == "Shortcuts" or self._dice.chance(0.1):
            QTest.keyClick(dialog, Qt.Key_Escape)
        else:
            assert type(dialog) in self._replies, f"No reply to “{dialog.windowTitle()}”."
            self._replies[type(dialog)](dialog)

    def _message(self, box):
        buttons = box.buttons()
        if "before closing" in box.text():
            buttons = [box.escapeButton()]
        QTest.mouseClick(self._dice.pick(buttons), LEFT)

    def _file(self, dialog):
        if dialog.acceptMode() == QFileDialog.AcceptSave:
            path = self._files.new()
        elif dialog.fileMode() == QFileDialog.Directory:
            path = self._files.subfolder()
        else:
            path = self._files.existing(re.findall(r"\*(\.\w+)", dialog.nameFilters()[0]))
        # Key by key, the chooser would list every folder on the way.
        field = dialog.findChild(QLineEdit, "fileNameEdit")
        field.setText(str(path))
        QTest.keyClick(field, Qt.Key_Return)

    def _table(self, preview):
        for _ in range(self._dice.pick([0, 0, 1, 3])):
            choose_any(self._dice.pick(usable_in(preview, ComboBox)), self._dice)
        for link in (preview.picker.widen, preview.picker.narrow, preview.picker.features):
            if usable(link) and self._dice.chance(0.3):
                QTest.mouseClick(link, LEFT)
        _confirm(preview)

    def _ticks(self, dialog):
        for _ in range(self._dice.pick([1, 2, 5])):
            ticks = self._dice.pick([dialog.features, dialog.classes])
            if usable(ticks.filter) and self._dice.chance(0.3):
                retype(ticks.filter, self._dice.pick(["", "mean", "a", "?"]))
            target = self._dice.pick([ticks.all, ticks.none, *[ticks.items.viewport()] * 4])
            QTest.mouseClick(target, LEFT, pos=spot_in(target, self._dice))
        _confirm(dialog)

    def _state(self, dialog):
        retype(dialog.heading, self._dice.pick(["", "A title", "<b>&</b> " * 5]))
        if not usable(dialog.what):  # An animation has only its title.
            _confirm(dialog)
            return
        choose_any(dialog.what, self._dice)
        if usable(dialog.copy) and self._dice.chance(0.2):
            QTest.mouseClick(dialog.copy, LEFT)
            return
        QTest.mouseClick(self._dice.pick(dialog.format.buttons.values()), LEFT)
        if self._dice.chance(0.3):
            side = self._dice.pick(dialog.sides)
            retype(side, self._dice.pick(_SIDES))
            QTest.keyClick(side, Qt.Key_Tab)
        _confirm(dialog)

    def _point(self, dialog):
        for field in dialog.fields:
            retype(field, self._dice.pick(NUMBERS if self._dice.chance(0.3) else "01234"))
        if isinstance(dialog, PointDialog):
            choose_any(dialog.classes, self._dice)
        _confirm(dialog)
        if dialog.isVisible() and self._dice.chance(0.7):
            QTest.keyClick(dialog, Qt.Key_Escape)

    def _sentences(self, dialog):
        retype(dialog.editor, self._dice.pick(SENTENCES))
        _confirm(dialog)


def _confirm(dialog):
    button = dialog.findChild(QDialogButtonBox).button(QDialogButtonBox.Ok)
    if usable(button):
        QTest.mouseClick(button, LEFT)
    else:
        QTest.keyClick(dialog, Qt.Key_Escape)
