"""Labelled texts as a scene's source: bags of the words that the training texts use."""

import textwrap
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np

from marginviz.data.text.corpus import Corpus
from marginviz.data.text.dictionary import Dictionary, FeatureOptions
from marginviz.data.text.terms import TermCounts
from marginviz.learn.arrays import Indices, Mask
from marginviz.learn.classifier import Classifier
from marginviz.learn.dataset import Dataset
from marginviz.learn.errors import InputError
from marginviz.learn.model_spec import ModelSpec, reciprocal
from marginviz.learn.objective.losses import LOSSES
from marginviz.learn.prose import isolated, quoted
from marginviz.learn.splits import hold_out
from marginviz.scene.source import Source

#: The losses that a bag of words can have.
TEXT_LOSSES = tuple(name for name, loss in LOSSES.items() if not loss.scale_free)
HELD_OUT = 1 / 6
#: For the soft SVM these are scikit-learn's 0.01 to 1000, by half decades and by decades.
PATH_C = (0.02, 0.064, 0.2, 0.64, 2.0, 6.4, 20.0, 64.0, 200.0, 640.0, 2000.0)
TABLE_C = PATH_C[::2]
#: A smaller corpus is better used whole than tested on a text or two.
_FEWEST_FOR_A_TEST = 24
#: A step on thousands of weights costs far more than one on the plane, so runs are shorter.
_STEPS, _EPOCHS = 1000, 10

#: The counts serve every split and fold of a corpus.
_term_counts = lru_cache(maxsize=2)(TermCounts.of)


@dataclass(frozen=True, eq=False)
class CorpusSource(Source):
    """The dataset has a row for every text."""

    corpus: Corpus
    options: FeatureOptions = field(default_factory=FeatureOptions)
    plays_descent = False

    def with_usual_holdout(self, seed: int = 0) -> "CorpusSource":
        return self.with_holdout(HELD_OUT * (len(self.corpus) >= _FEWEST_FOR_A_TEST), seed)

    @property
    def contents(self) -> Corpus:
        return self.corpus

    @property
    def class_names(self) -> tuple[str, str]:
        return self.corpus.class_names

    @property
    def feature_names(self) -> tuple[str, ...]:
        return tuple(map(self.dictionary.term, range(len(self.dictionary))))

    @property
    def held_out(self) -> Mask:
        return self.holdout.rows if self.holdout else np.zeros(len(self.corpus), dtype=bool)

    @property
    def training_size(self) -> int:
        return int(np.count_nonzero(~self.held_out))

    @property
    def skipped_count(self) -> int:
        return self.corpus.skipped

    @cached_property
    def dictionary(self) -> Dictionary:
        """It is there once the dataset is."""
        return self._learn_from(~self.held_out)

    @cached_property
    def dataset(self) -> Dataset:
        dataset = self._bags(self.dictionary, np.arange(len(self.corpus)))
        return dataset.holding_out(self.holdout.rows) if self.holdout else dataset

    def training_row_name(self, place: int) -> str:
        row = int(np.flatnonzero(~self.held_out)[place])
        text = textwrap.shorten(self.corpus.texts[row][:400], 90, placeholder=" …")
        return f"text {row + 1:,}: {quoted(text)}"

    def continues(self, other: Source) -> bool:
        """Other options, or another test set, give another dictionary."""
        return self is other

    def free_dataset(self) -> None:
        super().free_dataset()
        vars(self).pop("dictionary", None)

    def fold(self, aside: Mask) -> Dataset:
        """Each fold learns a dictionary of its own."""
        training = ~self.held_out
        rows = np.flatnonzero(training)
        training[rows[aside]] = False
        return self._bags(self._learn_from(training), rows).holding_out(aside)

    def strengths(self, model: ModelSpec) -> tuple[float, ...]:
        if model.form == "nu":
            return super().strengths(model)
        return PATH_C if model.form == "C" else tuple(map(reciprocal, PATH_C))

    def model_to_train(self, model: ModelSpec) -> ModelSpec:
        if not model.is_linear:
            raise InputError("A bag of words has features enough. Use the linear kernel.")
        if model.scale != "none":
            raise InputError(
                "Feature scaling would fill in every zero of a bag of words. "
                "Switch it off; tf-idf features are scaled already."
            )
        if model.loss not in TEXT_LOSSES:
            raise InputError(
                f"The {model.loss} loss cannot be minimised over a bag of words. "
                f"Choose from {', '.join(TEXT_LOSSES)}."
            )
        if model.steps is not None or not model.solver_type.takes_steps:
            return model
        epochs = _EPOCHS * len(self.corpus) if model.solver_type.uses_one_point else 0
        epochs //= model.options_of(model.solver_type).get("batch_size", 1)
        return replace(model, steps=max(_STEPS, epochs))

    def weight_names(self, classifier: Classifier, chosen: Indices) -> list[str]:
        return [isolated(self.dictionary.term(k)) for k in chosen]

    def _test_rows(self, share: float, seed: int) -> Mask:
        return hold_out((self.corpus.y > 0).view(np.uint8), share, seed)

    def _learn_from(self, training: Mask) -> Dictionary:
        term_counts = _term_counts(self.corpus, self.options.kind, self.options.typed)
        return Dictionary.learn(term_counts, training, self.corpus.y, self.options)

    def _bags(self, dictionary: Dictionary, rows: Indices) -> Dataset:
        X = dictionary.features(dictionary.term_counts.counts[rows])
        return Dataset.of_signs(X, self.corpus.y[rows], class_names=self.class_names, is_text=True)
