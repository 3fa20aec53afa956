"""What is counted in a text: words, and for tf-idf also word pairs and pieces of words."""

import unicodedata
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, count, pairwise

import numpy as np
import regex

from marginviz.data.text.corpus import Corpus
from marginviz.learn.arrays import Mask, Sparse
from marginviz.learn.cancel import checkpoint
from marginviz.learn.errors import InputError
from marginviz.learn.prose import quoted

STOP_WORDS = frozenset(("the", "a", "an", "i", "he", "she", "they", "to", "of", "it", "from"))
#: A piece is written as [_goo], where _ is the edge of a word. No word begins like that.
PIECE_MARK = "["

#: Scripts that put no spaces between words. Each of their characters counts as one.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_WORD = regex.compile(
    rf"""
    [{_UNSPACED}&&\p{{L}}] \p{{M}}*
    | (?<=\p{{L}}) '\p{{L}}\b                      # the 't of don't, which carries the negation
    | \p{{L}} [[\p{{L}}\p{{M}}]--{_UNSPACED}]*     # Indic vowels are marks
    """,
    regex.VERSION1 | regex.VERBOSE,
)
_PIECE_LENGTHS = range(2, 6)
#: Typing and typesetting differ in these, and a soft hyphen or zero-width space is not seen.
_PLAIN = str.maketrans("‘’“”", "''\"\"", "\u00ad\u200b")


def words(text: str) -> list[str]:
    """Runs of letters, in lower case."""
    return list(_WORD.findall(_plain(text)))


def words_pairs_and_pieces(text: str) -> list[str]:
    """Pieces are cut from whatever stands between spaces, so they keep digits and punctuation."""
    found = words(text)
    pieces = chain.from_iterable(map(_pieces, _plain(text).split()))
    return [*found, *map(" ".join, pairwise(found)), *pieces]


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_PLAIN).lower()


@lru_cache(maxsize=10_000)
def _pieces(chunk: str) -> tuple[str, ...]:
    padded = f"_{chunk}_"
    return tuple(
        f"{PIECE_MARK}{padded[start : start + length]}]"
        for length in _PIECE_LENGTHS
        for start in range(len(padded) - length + 1)
    )


@dataclass(frozen=True)
class FeatureKind:
    """`is_weighted` features are sublinear tf-idf, and keep every training term."""

    name: str
    title: str
    description: str
    terms: Callable[[str], list[str]]
    is_weighted: bool
    most_characters: int | None = None


COUNTS = FeatureKind(
    "counts",
    "Word counts",
    "How often each word of the dictionary occurs: a bag of words.",
    words,
    is_weighted=False,
)
TFIDF = FeatureKind(
    "tfidf",
    "tf-idf with pairs and pieces",
    "Words, word pairs and 2–5-letter pieces, each weighted by its rarity.",
    words_pairs_and_pieces,
    is_weighted=True,
    # Each character makes about three entries of the matrix.
    most_characters=4_000_000,
)

FEATURES: dict[str, FeatureKind] = {kind.name: kind for kind in (COUNTS, TFIDF)}


MOST_TERMS = 2_000_000


@dataclass(frozen=True, eq=False)
class TermCounts:
    """A row per text, and a column for every term of any text, in the order first met.

    Counted once, it serves every split and fold.
    """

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
