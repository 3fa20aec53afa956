"""The Text page's settings: the texts, the features, the model and the test set."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QLineEdit, QToolTip

from marginviz.data.text.dictionary import typed_dictionary
from marginviz.data.text.terms import FEATURES, STOP_WORDS
from marginviz.gui.panels.model_panel import ModelPanel
from marginviz.gui.text.bench import TextBench
from marginviz.gui.text.corpus_panel import CorpusPanel
from marginviz.gui.widgets.controls import CollapsibleSection, ComboBox
from marginviz.gui.widgets.labels import describe, enable, label, tip
from marginviz.gui.widgets.layouts import boxed, column, row
from marginviz.gui.widgets.number_field import NumberField, whole
from marginviz.gui.widgets.settings_column import SettingsColumn
from marginviz.gui.widgets.theme import styled
from marginviz.learn.errors import InputError
from marginviz.scene.text.experiment import HELD_OUT

_SIZE = "The dictionary keeps this many of the commonest training words. Ties go alphabetically."
_STOP = f"Leave out: {', '.join(sorted(STOP_WORDS))}."


class TextSidebar(SettingsColumn):
    def __init__(self, workspace: TextBench) -> None:
        super().__init__()
        self._workspace = workspace
        self.corpus = CorpusPanel(workspace)
        kinds = [(name, kind.title, kind.description) for name, kind in FEATURES.items()]
        self.features = ComboBox("Features", "How a text becomes a vector.", kinds)
        self.words = NumberField(
            "Dictionary size", _SIZE, lambda n: workspace.set_options(size=whole(n))
        )
        self.stop_words = QCheckBox("Drop stop words")
        self.typed = QLineEdit(placeholderText="or type the dictionary")
        describe(self.typed, "Typed dictionary", "Use just these words, in this order.")
        self._choosing = boxed(column(row(label("Words", "note"), self.words), self.stop_words))
        self._counting = boxed(column(self._choosing, self.typed))
        self.model = ModelPanel(workspace, sparse=True)
        self.hold_out = QCheckBox("Hold out a sixth")
        describe(self.hold_out, "Hold out a sixth", "Test on texts that are never trained on.")
        self.seed = NumberField(
            "Split seed", "Another seed holds out other texts.", self._type_seed
        )
        self.testing = CollapsibleSection(
            "Test set", column(self.hold_out, row(label("Seed", "note"), self.seed))
        )
        features = column(label("Features", "heading"), self.features, self._counting)
        self.fill(self.corpus, features, self.model, self.testing)
        styled(self, self._simplify)
        self.features.chosen.connect(lambda name: workspace.set_options(features=name))
        self.stop_words.clicked.connect(lambda on: workspace.set_options(drop_stop_words=on))
        self.typed.editingFinished.connect(self._type_dictionary)
        self.hold_out.clicked.connect(
            lambda on: workspace.edit(replace(workspace.experiment, held_out=HELD_OUT * on))
        )
        workspace.changed.connect(self._refresh)
        self._refresh()

    def tidy(self, wanted: set[str]) -> None:
        """Show the settings of these names."""
        self.scroll_to(self.typed if "features" in wanted else self.model.strength)

    def _simplify(self) -> None:
        """A presentation keeps the typed dictionary, which lessons use."""
        for detail in (self.features, self._choosing):
            detail.setVisible(self._workspace.theme.zoom == 1)

    def _refresh(self) -> None:
        experiment = self._workspace.experiment
        options = experiment.options
        self.features.display(options.features)
        self._counting.setVisible(not options.kind.is_weighted)
        self.words.display(options.size)
        self.stop_words.setChecked(options.drop_stop_words)
        overridden = "The typed dictionary is used as it is." if options.typed else None
        enable(self.words, overridden, _SIZE)
        enable(self.stop_words, overridden, _STOP)
        self.typed.setText(" ".join(options.typed))
        self.typed.setCursorPosition(0)
        self.hold_out.setChecked(experiment.held_out > 0)
        self.seed.display(experiment.seed)

    def _type_dictionary(self) -> None:
        try:
            self._workspace.set_options(typed=typed_dictionary(self.typed.text()))
        except InputError as error:
            place = self.typed.mapToGlobal(self.typed.rect().bottomLeft())
            QToolTip.showText(place, tip(str(error)), self.typed)

    def _type_seed(self, seed: float) -> None:
        self._workspace.edit(replace(self._workspace.experiment, seed=whole(seed)))
