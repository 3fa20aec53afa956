"""An immutable set of texts in two classes, and how large it may be."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from marginviz.data.column_lookup import listing
from marginviz.data.readers.cell_parsing import word_key
from marginviz.learn.arrays import Floats, frozen
from marginviz.learn.dataset import label_order
from marginviz.learn.errors import InputError
from marginviz.learn.prose import counted, quoted

MOST_TEXTS = 50_000
MOST_BYTES = 64 * 2**20
#: As characters these sort the wrong way round.
_SIGNS = {"-": "-1", "+": "1"}


@dataclass(frozen=True, eq=False)
class Corpus:
    """`class_names` are those of y = −1 and y = +1.

    `note` says where the texts come from or how they were read, and what was left out.
    """

    name: str
    texts: tuple[str, ...]
    y: Floats
    class_names: tuple[str, str]
    note: str = ""
    skipped: int = 0

    @classmethod
    def of(cls, name: str, texts: Sequence[str], labels: Sequence[str]) -> "Corpus":
        """Labels that differ only in case or padding are one class. The later class is +1."""
        check_texts(len(texts))
        spellings = Counter(labels)
        keys = {label: word_key(label) for label in spellings}
        commonest = {keys[label]: label.strip() for label, _ in spellings.most_common()[::-1]}
        classes = sorted(commonest, key=lambda key: label_order(_SIGNS.get(key, key)))
        if len(classes) != 2:
            raise class_count_error([commonest[key] for key in classes])
        y = np.array([1.0 if keys[label] == classes[1] else -1.0 for label in labels])
        return cls(name, tuple(texts), frozen(y), (commonest[classes[0]], commonest[classes[1]]))

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def characters(self) -> int:
        return sum(map(len, self.texts))

    @property
    def summary(self) -> str:
        """Such as "3,000 texts: 1,500 “0” and 1,500 “1”"."""
        positives = int(np.count_nonzero(self.y > 0))
        negative, positive = self.class_names
        return (
            f"{counted(len(self), 'text')}: {len(self) - positives:,} {quoted(negative)} "
            f"and {positives:,} {quoted(positive)}"
        )


def class_count_error(names: list[str]) -> InputError:
    if len(names) > 2:
        return InputError(
            f"It has {len(names):,} classes: {listing(names, 100)}. Keep the texts of two of them."
        )
    return InputError(
        f"Every text has the label {listing(names)}. Add some of a second class."
        if names
        else "It has no texts. Give each a line, with its label first or last."
    )


def check_texts(count: int, most: int = MOST_TEXTS) -> None:
    if count > most:
        raise InputError(
            f"It has more than {MOST_TEXTS:,} texts, which is the limit. Save a sample of them."
        )


def check_bytes(size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(
            f"It holds more than {MOST_BYTES // 2**20} MB of text, which is the limit. "
            "Save a sample of the texts."
        )
