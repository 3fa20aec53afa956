"""What a fit makes of words: the strongest ones, and each one's share of a sentence's score."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from marginviz.data.text.dictionary import Dictionary
from marginviz.data.text.terms import words
from marginviz.learn.prose import number, quoted
from marginviz.learn.result import BinaryResult

_MOST_WORDS = 50
#: The solver's last digits must not decide the order of words with one weight.
_DIGITS = 6
#: A vector of up to this many features is written out, zeros and all.
_MOST_WRITTEN = 20


class Word(NamedTuple):
    """A term, its weight, and how often the negative and the positive training texts use it."""

    term: str
    weight: float
    in_negative: int
    in_positive: int

    @property
    def occurrences(self) -> int:
        return self.in_negative + self.in_positive


class TermContribution(NamedTuple):
    """A non-zero entry of the vector. `feature` is its place in the dictionary, from 0."""

    feature: int
    term: str
    value: float
    weight: float

    @property
    def contribution(self) -> float:
        return self.value * self.weight


@dataclass(frozen=True)
class ScoreBreakdown:
    """`entries` come in the sentence's order. `unknown` are its words outside the dictionary."""

    entries: tuple[TermContribution, ...]
    unknown: tuple[str, ...]
    features: int
    bias: float
    class_names: tuple[str, ...]

    @property
    def score(self) -> float:
        return self.bias + sum(entry.contribution for entry in self.entries)

    @property
    def label(self) -> str | None:
        """The predicted class. A score of exactly 0 has none."""
        return self.class_names[self.score > 0] if self.score else None

    @property
    def strongest(self) -> list[TermContribution]:
        return sorted(self.entries, key=lambda entry: -abs(entry.contribution))

    @property
    def vector(self) -> str:
        """Such as "(0, 1, 0, 3, 0)", or for a long vector how few of its entries are filled."""
        if self.features > _MOST_WRITTEN:
            return f"{len(self.entries):,} of {self.features:,} entries are not zero"
        values = {entry.feature: entry.value for entry in self.entries}
        return f"({', '.join(number(values.get(k, 0.0)) for k in range(self.features))})"

    @property
    def verdict(self) -> str:
        if self.label is None:
            return "Undecided: the score is exactly 0."
        verdict = f"{quoted(self.label)}, with a score of {number(self.score)}."
        if not self.entries:
            return f"{verdict} None of its words is in the dictionary, so the bias decides."
        return verdict


class TermWeights(NamedTuple):
    """A fit to texts, with the dictionary that names its weights."""

    fit: BinaryResult
    dictionary: Dictionary

    def strongest(self, sign: int) -> list[Word]:
        """The words that pull hardest towards one class, the strongest first."""
        w, dictionary = self.fit.w, self.dictionary
        size = np.round(sign * w / (np.abs(w).max() or 1.0), _DIGITS)
        least = np.sort(size)[-_MOST_WORDS:][0]
        features = np.flatnonzero((size >= least) & (size > 0)).tolist()
        features.sort(key=lambda k: (-size[k], dictionary.term(k)))
        return [
            Word(dictionary.term(k), float(w[k]), *dictionary.occurrences[:, k].tolist())
            for k in features[:_MOST_WORDS]
        ]

    def judge(self, sentence: str) -> ScoreBreakdown:
        """Quick enough to call on every keystroke."""
        fit, dictionary = self
        terms = dict.fromkeys(found := dictionary.term_counts.kind.terms(sentence))
        vector = dictionary.features(dictionary.term_counts.count(found))
        entries = {
            dictionary.term(k): TermContribution(k, dictionary.term(k), value, float(fit.w[k]))
            for k, value in zip(vector.indices.tolist(), vector.data.tolist(), strict=True)
        }
        return ScoreBreakdown(
            tuple(entries[term] for term in terms if term in entries),
            tuple(word for word in dict.fromkeys(words(sentence)) if word not in entries),
            len(dictionary),
            fit.b,
            fit.dataset.class_names,
        )
