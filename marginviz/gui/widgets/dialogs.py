"""Messages and file choosers. Text is always plain, because it quotes users' files."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from marginviz.gui.widgets.preferences import preferences
from marginviz.io.atomic import is_reserved

_Role = QMessageBox.ButtonRole
_FOLDER = "files/folder"


def show_warning(parent: QWidget, text: str) -> None:
    _show(_box(parent, QMessageBox.Icon.Warning, text))


def show_failure(text: str) -> None:
    """Where there is no window. It returns when the box is closed."""
    _box(None, QMessageBox.Icon.Critical, text).exec()


def show_information(parent: QWidget, text: str) -> None:
    _show(_box(parent, QMessageBox.Icon.Information, text))


def _show(box: QMessageBox) -> None:
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def ask(parent: QWidget, text: str, accept: str, destroy: str, reject: str) -> str:
    """The text of the button that was pressed. Enter accepts, and Escape rejects."""
    box = _box(parent, QMessageBox.Icon.Question, text)
    box.setDefaultButton(box.addButton(accept, _Role.AcceptRole))
    box.addButton(destroy, _Role.DestructiveRole)
    box.setEscapeButton(box.addButton(reject, _Role.RejectRole))
    box.exec()
    box.deleteLater()
    clicked = box.clickedButton()
    return clicked.text() if clicked else reject


def choose_existing(parent: QWidget, title: str, filters: list[str]) -> Path | None:
    dialog = _chooser(parent, title, [*filters, "All files (*)"])
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return _chosen(dialog)


def choose_folder(parent: QWidget, title: str) -> Path | None:
    dialog = _chooser(parent, title, [])
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    return _chosen(dialog)


def choose_new(
    parent: QWidget, title: str, stem: str, suffix: str, folder: Path | None = None
) -> Path | None:
    """A path that ends in the suffix, which the user has agreed to replace if it exists."""
    dialog = _chooser(parent, title, [f"{suffix[1:].upper()} files (*{suffix})"])
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix[1:])
    if folder:
        dialog.setDirectory(str(folder.absolute()))
    stem = "".join(c if c.isalnum() or c in " -_" else "_" for c in stem)
    dialog.selectFile(stem + "_" * is_reserved(stem + suffix) + suffix)
    path = _chosen(dialog)
    if path is None or path.suffix.lower() == suffix:
        return path
    path = path.with_name(path.name + suffix)
    if path.exists():
        show_warning(
            parent, f"“{path.name}” already exists. To replace it, choose it by that name."
        )
        return None
    return path


def _box(parent: QWidget | None, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(icon, "marginviz", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box


def _chooser(parent: QWidget, title: str, filters: list[str]) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(preferences().value(_FOLDER, "")))
    dialog.setNameFilters(filters)
    return dialog


def _chosen(dialog: QFileDialog) -> Path | None:
    accepted = dialog.exec()
    dialog.deleteLater()
    if not accepted:
        return None
    path = Path(dialog.selectedFiles()[0])
    preferences().setValue(_FOLDER, str(path.parent))
    return path
