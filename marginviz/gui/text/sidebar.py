"""The Text page's settings: the texts, the features, the model and the test set."""

from typing import Any

from PySide6.QtWidgets import QCheckBox, QLineEdit, QToolTip, QWidget

from marginviz.data.text.dictionary import typed_dictionary
from marginviz.data.text.terms import FEATURES, STOP_WORDS
from marginviz.gui.panels.model_panel import ModelPanel
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.text.corpus_panel import CorpusPanel
from marginviz.gui.widgets.controls import CollapsibleSection, ComboBox
from marginviz.gui.widgets.labels import describe, enable, label, tip
from marginviz.gui.widgets.layouts import boxed, column, row
from marginviz.gui.widgets.number_field import NumberField, whole
from marginviz.gui.widgets.settings_column import SettingsColumn
from marginviz.learn.errors import InputError
from marginviz.learn.model_spec import OPTIONS
from marginviz.scene import edits
from marginviz.scene.corpus_edits import with_features
from marginviz.scene.corpus_source import HELD_OUT

_SIZE = "The dictionary keeps this many of the commonest training words. Ties go alphabetically."
_SEED = "Another seed holds out other texts."
_STOP = f"Leave out: {', '.join(sorted(STOP_WORDS))}."


class TextSidebar(SettingsColumn):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.corpus = CorpusPanel(workspace)
        kinds = [(name, kind.title, kind.description) for name, kind in FEATURES.items()]
        self.features = ComboBox("Features", "How a text becomes a vector.", kinds)
        self.words = NumberField(
            "Dictionary size", _SIZE, lambda n: self._set_options(size=whole(n))
        )
        self.stop_words = QCheckBox("Drop stop words")
        self.typed = QLineEdit(placeholderText="or type the dictionary")
        describe(self.typed, "Typed dictionary", "Use just these words, in this order.")
        self._choosing = boxed(column(row(label("Words", "note"), self.words), self.stop_words))
        self._counting = boxed(column(self._choosing, self.typed))
        self.model = ModelPanel(workspace)
        self.hold_out = QCheckBox("Hold out a sixth")
        describe(self.hold_out, "Hold out a sixth", "Test on texts that are never trained on.")
        self.seed = NumberField("Split seed", _SEED, self._type_seed)
        self._seed = 0
        self.testing = CollapsibleSection(
            "Test set", column(self.hold_out, row(label("Seed", "note"), self.seed))
        )
        features = column(label("Features", "heading"), self.features, self._counting)
        self.fill(self.corpus, features, self.model, self.testing)
        self.features.chosen.connect(lambda name: self._set_options(features=name))
        self.stop_words.clicked.connect(lambda on: self._set_options(drop_stop_words=on))
        self.typed.editingFinished.connect(self._type_dictionary)
        self.hold_out.clicked.connect(lambda on: self._hold_out(HELD_OUT * on, self._seed))
        workspace.throttle.scene_changed.connect(self._refresh)
        self._refresh()

    @property
    def parts(self) -> dict[str, list[QWidget]]:
        """By their names in `CONTROLS`."""
        own: dict[str, list[QWidget]] = {"data": [self.corpus], "columns": [self.typed]}
        return {**self.model.parts, **own, "test": [self.testing]}

    def tidy(self, wanted: set[str]) -> None:
        """Show the settings of these names."""
        self.scroll_to(self.typed if "features" in wanted else self.model.strength)

    def _refresh(self) -> None:
        source = self._workspace.scene.corpus_source
        options, holdout = source.options, source.holdout
        self.features.display(options.features)
        self._counting.setVisible(not options.kind.is_weighted)
        self.words.display(options.size)
        self.stop_words.setChecked(options.drop_stop_words)
        overridden = "The typed dictionary is used as it is." if options.typed else None
        enable(self.words, overridden, _SIZE)
        enable(self.stop_words, overridden, _STOP)
        self.typed.setText(" ".join(options.typed))
        self.typed.setCursorPosition(0)
        self.hold_out.setChecked(holdout is not None)
        self._seed = holdout.seed if holdout else self._seed
        self.seed.display(self._seed)
        enable(self.seed, None if holdout else "Hold out some texts first.", _SEED)

    def _set_options(self, **changes: Any) -> None:
        scene = with_features(self._workspace.scene, **changes)
        self._workspace.document.edit(scene, "change the features")
        self._refresh()  # If nothing has changed, the control may still show something else.

    def _type_dictionary(self) -> None:
        try:
            self._set_options(typed=typed_dictionary(self.typed.text()))
        except InputError as error:
            place = self.typed.mapToGlobal(self.typed.rect().bottomLeft())
            QToolTip.showText(place, tip(str(error)), self.typed)

    def _type_seed(self, seed: float) -> None:
        if (holdout := self._workspace.scene.source.holdout) and seed != holdout.seed:
            self._hold_out(holdout.share, OPTIONS["seed"].checked("seed", whole(seed)))

    def _hold_out(self, share: float, seed: int) -> None:
        scene = edits.with_holdout(self._workspace.scene, share, seed)
        self._workspace.document.edit(scene, "change the test set")
