"""How often each term occurs in each text. Counted once, it serves every split and fold."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import count

import numpy as np

from marginviz.data.text.corpus import Corpus
from marginviz.data.text.terms import PIECE_MARK, FeatureKind
from marginviz.learn.arrays import Mask, Sparse
from marginviz.learn.cancel import checkpoint
from marginviz.learn.errors import InputError
from marginviz.learn.prose import quoted

MOST_TERMS = 2_000_000


@dataclass(frozen=True, eq=False)
class TermCounts:
    """A row per text, and a column for every term of any text, in the order first met."""

    kind: FeatureKind
    column_of: Mapping[str, int]
    terms: list[str]
    is_piece: Mask
    counts: Sparse

    @classmethod
    def of(cls, corpus: Corpus, kind: FeatureKind, also: Iterable[str] = ()) -> "TermCounts":
        """The terms in `also` get a column even if no text has them."""
        if kind.most_characters and corpus.characters > kind.most_characters:
            raise InputError(
                f"{quoted(corpus.name)} has {corpus.characters:,} characters, and the limit for "
                f"{kind.name} is {kind.most_characters:,}. Use word counts, or fewer texts."
            )
        column_of: defaultdict[str, int] = defaultdict(count().__next__)
        column_of.update((term, column_of[term]) for term in also)
        counts = _count(map(kind.terms, corpus.texts), column_of)
        column_of.default_factory = None
        is_piece = np.array([term.startswith(PIECE_MARK) for term in column_of], dtype=bool)
        return cls(kind, column_of, list(column_of), is_piece, counts)

    def count(self, terms: Iterable[str]) -> Sparse:
        """One more row, of those terms that have a column."""
        return _count([filter(self.column_of.__contains__, terms)], self.column_of)


def _count(texts: Iterable[Iterable[str]], column_of: Mapping[str, int]) -> Sparse:
    from scipy.sparse import csr_array

    columns, counts, ends = array("i"), array("d"), array("i", [0])
    for terms in texts:
        checkpoint()
        found = Counter(map(column_of.__getitem__, terms))
        columns.extend(found.keys())
        counts.extend(found.values())
        ends.append(len(columns))
        if len(column_of) > MOST_TERMS:
            raise InputError(
                f"The texts have more than {MOST_TERMS:,} different terms, which is the limit. "
                "Use fewer texts."
            )
    parts = np.asarray(counts), np.asarray(columns), np.asarray(ends)
    matrix = csr_array(parts, shape=(len(ends) - 1, len(column_of)))
    matrix.sort_indices()
    return matrix
