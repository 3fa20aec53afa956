"""An experiment's texts as feature vectors. The latest are kept, for any thread to reuse."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from marginviz.data.text.corpus import Corpus
from marginviz.data.text.dictionary import Dictionary, FeatureOptions
from marginviz.data.text.term_counts import TermCounts
from marginviz.data.text.terms import FeatureKind
from marginviz.learn.arrays import Floats, Mask, frozen
from marginviz.learn.dataset import Dataset
from marginviz.learn.splits import hold_out
from marginviz.scene.text.experiment import Experiment


@dataclass(frozen=True, eq=False)
class Bags:
    """The masks have an entry per text of the corpus. A text may be in neither."""

    corpus: Corpus
    options: FeatureOptions
    training: Mask
    test: Mask

    @cached_property
    def dictionary(self) -> Dictionary:
        term_counts = _term_counts(self.corpus, self.options.kind, self.options.typed)
        return Dictionary.learn(term_counts, self.training, self.corpus.y, self.options)

    @cached_property
    def dataset(self) -> Dataset:
        dictionary, corpus = self.dictionary, self.corpus
        rows = np.flatnonzero(self.training | self.test)
        X = dictionary.features(dictionary.term_counts.counts[rows])
        return Dataset.of_signs(
            X, corpus.y[rows], class_names=corpus.class_names, test_mask=self.test[rows]
        )

    @cached_property
    def occurrences(self) -> Floats:
        """How often each feature's term occurs in training: a row per class, the negative first."""
        dictionary, y = self.dictionary, self.corpus.y
        members = np.column_stack([self.training & (y < 0), self.training & (y > 0)])
        return np.asarray(dictionary.term_counts.counts.T @ members.astype(float))[
            dictionary.columns
        ].T

    def fold(self, aside: Mask) -> Dataset:
        """Training texts against those of them set aside, with a dictionary of their own."""
        test = np.zeros_like(self.training)
        test[self.training] = aside
        return Bags(self.corpus, self.options, self.training & ~test, test).dataset


def bags_of(experiment: Experiment) -> Bags:
    return _bags(experiment.corpus, experiment.options, experiment.held_out, experiment.seed)


@lru_cache(maxsize=2)
def _bags(corpus: Corpus, options: FeatureOptions, share: float, seed: int) -> Bags:
    test = hold_out((corpus.y > 0).view(np.uint8), share, seed)
    return Bags(corpus, options, frozen(~test), frozen(test))


@lru_cache(maxsize=2)
def _term_counts(corpus: Corpus, kind: FeatureKind, typed: tuple[str, ...]) -> TermCounts:
    return TermCounts.of(corpus, kind, typed)
