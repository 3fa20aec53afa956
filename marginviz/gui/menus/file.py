"""The File menu: opening (from a chooser, recent files, a drop or the clipboard) and saving."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QTimer
from PySide6.QtGui import QGuiApplication, QKeySequence

from marginviz.data.readers import TABLE_SUFFIXES, read_pasted, read_table
from marginviz.gui.controllers.pages import Pages
from marginviz.gui.controllers.save import SaveController
from marginviz.gui.jobs.modal_job import modal_job
from marginviz.gui.panels.table_preview import Reader, preview_table
from marginviz.gui.widgets import dialogs
from marginviz.gui.widgets.menu import Menu, literal
from marginviz.gui.widgets.preferences import add_recent_file, recent_files
from marginviz.io.scene_file import SUFFIX, open_scene
from marginviz.learn.prose import isolated
from marginviz.lessons import library
from marginviz.scene import edits
from marginviz.scene.scene import Scene

_RETRY_MS = 200


class FileMenu(Menu):
    """Opening is an edit like any other: it can be undone, and if it fails nothing changes."""

    def __init__(
        self,
        save_controller: SaveController,
        pages: Pages,
        open_lesson: Callable[[Path], None],
    ) -> None:
        super().__init__("&File", window := pages.window())
        self._save_controller, self._window = save_controller, window
        self._pages, self._open_lesson = pages, open_lesson
        keys = QKeySequence.StandardKey
        self.open = self.add("&Open…", self._choose, keys.Open, "Open data or a scene.")
        self.recent = self.add_menu("Open &recent")
        self.recent.aboutToShow.connect(self._list_recent)
        self.paste = self.add("&Paste cells", self._paste, keys.Paste)
        self.recover = self.add(
            "Reco&ver unsaved work…", partial(save_controller.offer_recovery, asked_for=True)
        )
        self.addSeparator()
        self.save = self.add("&Save", save_controller.save, keys.Save)
        self.save_as = self.add("Save &as…", save_controller.save_as, "Ctrl+Shift+S")

    def open_path(self, path: Path) -> None:
        suffix = path.suffix.lower()
        if suffix == library.SUFFIX:
            self._open_lesson(path)
        elif self._pages.on_text and suffix != SUFFIX:
            self._pages.text.sidebar.corpus.open_path(path)
        else:
            self._open_table_or_scene(path)

    def open_when_free(self, path: Path) -> None:
        """For a file that the system sends, which may come while a dialog awaits its answer."""
        if QGuiApplication.modalWindow():
            QTimer.singleShot(_RETRY_MS, self, partial(self.open_when_free, path))
        elif self._window.isVisible():
            self.open_path(path)

    def _open_table_or_scene(self, path: Path) -> None:
        if path.suffix.lower() == SUFFIX:
            with modal_job(self._window, f"Opening {path.name}…") as background:
                scene, file = background.run(partial(open_scene, path))
                self._save_controller.unsaved_changes.note_saved(scene, file)
                self._show(scene, path)
        elif previewed := self._preview(
            path.name,
            lambda options, report, start: read_table(path, report, options, start_only=start),
        ):
            self._show(previewed, path)

    def open_mime_data(self, data: QMimeData) -> None:
        """A dropped or pasted file, or else cells. The source of a drop is not kept waiting."""
        files = [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
        text = data.text()
        if len(files) > 1:
            dialogs.show_warning(self._window, f"Those are {len(files)} files. Open one at a time.")
        elif files:
            QTimer.singleShot(0, self, partial(self.open_path, files[0]))
        elif text.strip():
            QTimer.singleShot(0, self, partial(self._open_cells, text))
        else:
            dialogs.show_warning(self._window, "There is no text to paste. Copy some cells first.")

    def _choose(self) -> None:
        on_text = self._pages.on_text
        kind = "Texts" if on_text else "Tables"
        suffixes = self._pages.text.sidebar.corpus.suffixes if on_text else TABLE_SUFFIXES
        patterns = " ".join(f"*{suffix}" for suffix in (SUFFIX, *suffixes))
        if path := dialogs.choose_existing(
            self._window, "Open", [f"{kind} and scenes ({patterns})"]
        ):
            self.open_path(path)

    def _paste(self) -> None:
        self.open_mime_data(QGuiApplication.clipboard().mimeData() or QMimeData())

    def _open_cells(self, text: str) -> None:
        if scene := self._preview("pasted cells", lambda options, *_: read_pasted(text, options)):
            self._save_controller.unsaved_changes.note_only_copy(scene)
            self._pages.open(scene, "paste cells")

    def _preview(self, name: str, read: Reader) -> Scene | None:
        on_the_plane = self._pages.workspaces[0]
        source = preview_table(name, read, on_the_plane.theme, self._window)
        if source is None:
            return None
        # Few real tables are separable, so a hard margin would open them with no fit.
        return edits.with_source(edits.with_model(on_the_plane.scene, hard=False), source)

    def _show(self, scene: Scene, path: Path) -> None:
        add_recent_file(path)
        self._pages.open(scene, f"open {path.name}")

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in recent_files():
            text = literal(f"{isolated(path.name)}  –  {isolated(str(path.parent))}")
            self.recent.add(text, partial(self._open_table_or_scene, path))
        if self.recent.isEmpty():
            self.recent.addAction("Nothing yet").setEnabled(False)
