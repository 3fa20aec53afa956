"""Undo and redo, for whichever page is on show."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QKeySequence

from marginviz.gui.panels.pages import Pages
from marginviz.gui.state.document import Document
from marginviz.gui.widgets.actions import literal, make_action


class UndoCommands(QObject):
    def __init__(self, document: Document, pages: Pages) -> None:
        super().__init__(pages)
        self._document, self._pages = document, pages
        self.undo = make_action(
            self, "&Undo", self._undo, QKeySequence.StandardKey.Undo, "Take back the last change."
        )
        self.redo = make_action(
            self, "&Redo", self._redo, ["Ctrl+Shift+Z", "Ctrl+Y"], "Do it again."
        )
        self.undo.setIconText("Undo")
        self.redo.setIconText("Redo")
        for signal in (document.changed, pages.currentChanged, pages.text_changed):
            signal.connect(self._refresh)
        self._refresh()

    def _undo(self) -> None:
        (self._pages.text.workspace if self._pages.on_text else self._document).undo()

    def _redo(self) -> None:
        (self._pages.text.workspace if self._pages.on_text else self._document).redo()

    def _refresh(self) -> None:
        if self._pages.on_text:
            workspace = self._pages.text.workspace
            names = [
                "the last change" if steps else "" for steps in (workspace.past, workspace.future)
            ]
        else:
            history = self._document.history
            names = [steps[-1].name if steps else "" for steps in (history.past, history.future)]
        for action, verb, name in zip(
            (self.undo, self.redo), ("&Undo", "&Redo"), names, strict=True
        ):
            action.setEnabled(bool(name))
            action.setText(f"{verb} {literal(name)}".strip())
