"""The terms that are features, and their weighting, learnt from training texts alone."""

from dataclasses import dataclass

import numpy as np

from marginviz.data.text.terms import COUNTS, FEATURES, STOP_WORDS, FeatureKind, TermCounts, words
from marginviz.learn.arrays import Floats, Indices, Mask, Sparse
from marginviz.learn.errors import InputError


@dataclass(frozen=True)
class FeatureOptions:
    """The last three are for word counts only. A `typed` dictionary overrides the other two."""

    features: str = COUNTS.name
    size: int = 4500
    drop_stop_words: bool = True
    typed: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.features not in FEATURES:
            raise InputError(
                f"There are no features {self.features!r}. Choose from {', '.join(FEATURES)}."
            )
        if self.size < 1:
            raise InputError(f"The dictionary needs at least 1 word, not {self.size}.")
        if len(set(self.typed)) < len(self.typed):
            raise InputError("The typed dictionary has a word twice.")

    @property
    def kind(self) -> FeatureKind:
        return FEATURES[self.features]


def typed_dictionary(typed: str) -> tuple[str, ...]:
    """The words of a typed list, in its order and each once. Nothing typed is no list."""
    found = tuple(dict.fromkeys(words(typed)))
    if typed.strip() and not found:
        raise InputError("The dictionary has no words. Type some: only letters count.")
    return found


@dataclass(frozen=True, eq=False)
class Dictionary:
    """Feature k is the column `columns[k]` of the counts. `idf` is None for plain counts."""

    term_counts: TermCounts
    columns: Indices
    idf: Floats | None
    #: How often each feature's term occurs in training: a row per class, the negative first.
    occurrences: Indices

    @classmethod
    def learn(
        cls, term_counts: TermCounts, training: Mask, y: Floats, options: FeatureOptions
    ) -> "Dictionary":
        counts, idf = term_counts.counts[training], None
        classes = np.column_stack([y[training] < 0, y[training] > 0]).astype(float)
        occurrences = np.asarray(counts.T @ classes, dtype=np.intp).T
        if term_counts.kind.is_weighted:
            texts_with = np.bincount(counts.indices, minlength=len(term_counts.terms))
            columns = np.flatnonzero(texts_with)
            idf = 1 + np.log((1 + counts.shape[0]) / (1 + texts_with[columns]))
        elif options.typed:
            columns = np.array([term_counts.column_of[word] for word in options.typed])
        else:
            columns = _commonest(term_counts, occurrences.sum(axis=0), options)
        if not len(columns):
            raise InputError(
                "The training texts have no words to count. Only letters make words, "
                "and stop words are left out unless you keep them."
            )
        return cls(term_counts, columns, idf, occurrences[:, columns])

    def __len__(self) -> int:
        return len(self.columns)

    def term(self, feature: int) -> str:
        return self.term_counts.terms[int(self.columns[feature])]

    def features(self, counts: Sparse) -> Sparse:
        """Rows of counts as feature vectors.

        tf-idf is (1 + ln count)·idf. Words and pairs are scaled to length 1, and so are pieces.
        """
        X = counts[:, self.columns]
        if self.idf is not None:
            X.data = (1 + np.log(X.data)) * self.idf[X.indices]
            part = np.repeat(2 * np.arange(X.shape[0]), np.diff(X.indptr))
            part += self.term_counts.is_piece[self.columns][X.indices]
            X.data /= np.sqrt(np.bincount(part, X.data**2))[part]
        return X


def _commonest(term_counts: TermCounts, totals: Indices, options: FeatureOptions) -> Indices:
    """Ties go by code point, which for plain letters is alphabetical and needs no locale."""
    unwanted = STOP_WORDS if options.drop_stop_words else frozenset()
    seen = [k for k in np.flatnonzero(totals).tolist() if term_counts.terms[k] not in unwanted]
    columns = np.array(sorted(seen, key=term_counts.terms.__getitem__), dtype=np.intp)
    return columns[np.argsort(-totals[columns], kind="stable")[: options.size]]
