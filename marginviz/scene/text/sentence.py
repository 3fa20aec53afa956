"""A typed sentence under a fit: its vector, each term's share of the score, and the verdict."""

from dataclasses import dataclass
from typing import NamedTuple

from marginviz.data.text.terms import words
from marginviz.learn.prose import number, quoted
from marginviz.scene.text.fit import TextFit

#: A vector of up to this many features is written out, zeros and all.
_MOST_WRITTEN = 20


class Entry(NamedTuple):
    """A non-zero entry of the vector. `feature` is its place in the dictionary, from 0."""

    feature: int
    term: str
    value: float
    weight: float

    @property
    def contribution(self) -> float:
        return self.value * self.weight


@dataclass(frozen=True)
class Judgement:
    """`entries` come in the sentence's order. `unknown` are its words outside the dictionary."""

    entries: tuple[Entry, ...]
    unknown: tuple[str, ...]
    features: int
    bias: float
    class_names: tuple[str, str]

    @property
    def score(self) -> float:
        return self.bias + sum(entry.contribution for entry in self.entries)

    @property
    def label(self) -> str | None:
        """The predicted class. A score of exactly 0 has none."""
        return self.class_names[self.score > 0] if self.score else None

    @property
    def strongest(self) -> list[Entry]:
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


def judge(fit: TextFit, sentence: str) -> Judgement:
    """Quick enough to call on every keystroke."""
    dictionary = fit.bags.dictionary
    terms = dict.fromkeys(found := dictionary.term_counts.kind.terms(sentence))
    vector = dictionary.features(dictionary.term_counts.count(found))
    entries = {
        dictionary.term(k): Entry(k, dictionary.term(k), value, float(fit.w[k]))
        for k, value in zip(vector.indices.tolist(), vector.data.tolist(), strict=True)
    }
    return Judgement(
        tuple(entries[term] for term in terms if term in entries),
        tuple(word for word in dict.fromkeys(words(sentence)) if word not in entries),
        len(dictionary),
        fit.b,
        fit.experiment.corpus.class_names,
    )
