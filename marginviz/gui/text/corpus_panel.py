"""Choosing the texts: built in, downloaded, read from disk or typed."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFontDatabase, QKeyEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPlainTextEdit, QWidget

from marginviz.data.text import builtin
from marginviz.data.text.corpus import Corpus
from marginviz.data.text.files import CORPUS_SUFFIXES, read_corpus, read_typed
from marginviz.gui.jobs.modal_job import modal_job
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets import dialogs
from marginviz.gui.widgets.controls import ComboBox, Option
from marginviz.gui.widgets.labels import label
from marginviz.gui.widgets.layouts import column
from marginviz.gui.widgets.preferences import preferences
from marginviz.learn.errors import InputError
from marginviz.scene.corpus_edits import rare_word_scene, with_corpus

_TYPED = "text/typed"
_EXAMPLE = (
    "good\tA warm and clever film.\ngood\tClever, and never dull.\n"
    "bad\tA dull and pointless film.\nbad\tNever clever.\n"
)
_Button = QDialogButtonBox.StandardButton


class _CommandBox(ComboBox):
    """An entry can begin a download, so a key only opens the list, and never chooses by itself."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Space):
            self.showPopup()
        else:
            event.ignore()


class CorpusPanel(QWidget):
    #: The scene of sentences that have just been typed.
    typed = Signal(object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.suffixes = CORPUS_SUFFIXES
        self._sources: dict[str, tuple[str, str, Callable[[], None]]] = {
            builtin.REVIEWS: (
                "Built-in reviews",
                "A few hundred model-written sentences. They work offline.",
                lambda: self._use(builtin.reviews()),
            ),
            builtin.UCI_SENTIMENT.name: (
                "UCI sentiment (download)",
                "3,000 real review sentences. They are downloaded once, from the UCI repository.",
                lambda: self._load("the UCI sentences", builtin.UCI_SENTIMENT.fetch),
            ),
            builtin.rare_feature().name: (
                "A rare word",
                "Four texts and three words, which show why a regulariser is needed.",
                lambda: workspace.document.edit(rare_word_scene(), "change the texts"),
            ),
            "file": (
                "Open a file or zip…",
                "A text per line, labelled first or last.",
                self._open_file,
            ),
            "folder": (
                "Open a folder…",
                "Labelled files, or a folder for each class.",
                self._open_folder,
            ),
            "typed": ("Type sentences…", "A few of your own.", self._type),
        }
        self.source = _CommandBox("Corpus", "The labelled texts to learn from.")
        self.setLayout(column(label("Texts", "heading"), self.source))
        self.source.chosen.connect(self._choose)
        workspace.throttle.scene_changed.connect(self._refresh)
        self._refresh()

    def _open_file(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in CORPUS_SUFFIXES)
        if path := dialogs.choose_existing(self.window(), "Open texts", [f"Texts ({patterns})"]):
            self.open_path(path)

    def open_path(self, path: Path) -> None:
        self._load(path.name, partial(read_corpus, path))

    def _open_folder(self) -> None:
        if path := dialogs.choose_folder(self.window(), "Open a folder of texts"):
            self.open_path(path)

    def _type(self) -> None:
        dialog = TypingDialog(self.window())
        if dialog.exec() and dialog.corpus:
            self._use(dialog.corpus)
            self.typed.emit(self._workspace.scene)
        dialog.deleteLater()

    def _load(self, name: str, read: Callable[[Callable[[float], None]], Corpus]) -> None:
        with modal_job(self.window(), f"Loading {name}…") as background:
            self._use(background.run(lambda: read(background.report)))

    def _use(self, corpus: Corpus) -> None:
        scene = with_corpus(self._workspace.scene, corpus)
        self._workspace.document.edit(scene, "change the texts")

    def _choose(self, key: str | None) -> None:
        if key:
            self._sources[key][2]()
        self._refresh()

    def _refresh(self) -> None:
        name = self._workspace.scene.source.name
        options: list[Option] = [
            (key, title, hint) for key, (title, hint, _) in self._sources.items()
        ]
        known = name in list(self._sources)[:3]
        self.source.set_options(options if known else [(None, name, name), *options])
        self.source.display(name if known else None)


class TypingDialog(QDialog):
    """What is typed is kept for next time, whether or not it is used."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Type sentences")
        self.corpus: Corpus | None = None
        self.editor = QPlainTextEdit(
            str(preferences().value(_TYPED, _EXAMPLE)), tabChangesFocus=True
        )
        self.editor.setAccessibleName("Labelled sentences")
        self.editor.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.problem = label("", "problem", wrap=True)
        buttons = QDialogButtonBox(_Button.Ok | _Button.Cancel)
        buttons.accepted.connect(self._read)
        buttons.rejected.connect(self.reject)
        hint = label(
            "A line per sentence, with one of two labels as its first or last word.", wrap=True
        )
        layout = column(hint, self.editor, self.problem, buttons, spacing=8)
        layout.setContentsMargins(12, 12, 12, 12)
        self.setLayout(layout)
        self.resize(560, 340)
        self.finished.connect(lambda: preferences().setValue(_TYPED, self.editor.toPlainText()))

    def _read(self) -> None:
        try:
            self.corpus = read_typed(self.editor.toPlainText())
        except InputError as error:
            self.problem.setText(str(error))
        else:
            self.accept()
