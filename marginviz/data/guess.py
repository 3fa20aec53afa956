"""Which columns and classes of a loaded table to fit."""

import re
from collections import Counter
from contextlib import suppress

import numpy as np

from marginviz.data.column_lookup import (
    ALL,
    ColumnNames,
    find_axis,
    find_classes,
    find_column,
    find_features,
    listing,
    rename_choice,
)
from marginviz.data.column_selection import ColumnSelection, complete_rows
from marginviz.data.column_traits import (
    LABEL_NAME,
    drawbacks,
    has_few_values,
    is_constant,
    is_id,
    is_split,
    looks_like_an_id,
    plain_name,
)
from marginviz.data.left_out import all_features
from marginviz.data.readers.exported import exported_choice, holds_exported_plane
from marginviz.data.table import Table
from marginviz.learn.errors import InputError

#: These are often the outcome, but not so surely as to spare the question.
_OUTCOME_WORD = re.compile(
    r"\b(surviv|default|churn|exited|attrition|purchased|fraud|spam|digit|result|response|approved"
    r"|admit|malignan|disease|diabetes|death|died|passed|clicked|subscribed|left\b)"
)
#: This many columns with one name but for a number, such as pixels, are features.
_SERIES = 10


class _NoPlaneError(InputError):
    """The table lacks two columns of numbers, or a third of classes."""


def guess_choice(table: Table, label: int | None = None) -> ColumnSelection:
    """The likeliest choice, for a preview in which the user can change it."""
    if (exported := exported_choice(table)) and label in (None, exported.label):
        return exported
    try:
        guessed = _Roles(table, set()).ranked_labels()[0] if label is None else label
        return _with_largest_classes(table, guess_axes(table, guessed), guessed)
    except _NoPlaneError:
        if (choice := _guess_with_words(table, label)) is None:
            raise
        return choice


def guess_axes(table: Table, label: int) -> tuple[int, ...]:
    axes = _Roles(table, set()).likely_axes(label, 2)
    best = sorted(axes, key=lambda k: drawbacks(table.columns[k]))[:2]
    return tuple(k for k in axes if k in best)


def _guess_with_words(table: Table, label: int | None) -> ColumnSelection | None:
    """All the features, for a table that lacks two columns of numbers but has others."""
    with suppress(InputError):
        label = _Roles(table, set(), axes_needed=0).ranked_labels()[0] if label is None else label
        choice = _with_largest_classes(table, all_features(table, label), label)
        choice.check_size(table)
        return choice if len(choice.columns) >= 2 and has_few_values(table.columns[label]) else None
    return None


def _with_largest_classes(table: Table, columns: tuple[int, ...], label: int) -> ColumnSelection:
    drawn = table.columns[label].values[complete_rows(table, (*columns, label))]
    classes = table.columns[label].classes
    sizes = np.bincount(np.searchsorted(classes, drawn), minlength=len(classes))
    negative, positive = np.sort(classes[np.argsort(-sizes, kind="stable")[:2]])
    return ColumnSelection(columns, label, (float(negative), float(positive)))


def doubtful_labels(table: Table) -> list[int]:
    """Every column that might hold the classes, the likeliest first. Empty if that is settled."""
    roles = _Roles(table, set(), axes_needed=2 * guess_choice(table).has_axes(table))
    ranked, plausible = roles.ranked_labels(), roles.plausible_labels()
    return [] if roles.named_labels() == ranked[:1] or plausible == ranked[:1] else ranked


def choose(table: Table, names: ColumnNames) -> ColumnSelection:
    """What the user named, completed only where the table leaves one sensible answer."""
    if exported := exported_choice(table):
        return rename_choice(table, exported, names)
    if names.features is not None:
        return _choose_features(table, names, names.features)
    try:
        return _choose_plane(table, names)
    except _NoPlaneError as error:
        if _guess_with_words(table, None) is None:
            raise
        raise InputError(f"{error} For words as features, give --features all.") from error


def _choose_plane(table: Table, names: ColumnNames) -> ColumnSelection:
    x, y = (None if name is None else find_axis(table, name) for name in (names.x, names.y))
    named = {k for k in (x, y) if k is not None}
    roles = _Roles(table, named)
    label = roles.only_label() if names.label is None else find_column(table, names.label)
    if label in named or (x is not None and x == y):
        raise InputError("--x, --y and --label name one column twice. Give three different ones.")
    axes = roles.likely_axes(label, 2 - len(named))
    if len(named) < 2 < len(named) + len(axes):
        flags = " and ".join(flag for flag, k in (("--x", x), ("--y", y)) if k is None)
        raise InputError(
            f"Several columns could be an axis: {roles.names(axes)}. Give {flags}. "
            "For more than two, give --features with their names, or --features all."
        )
    x = axes.pop(0) if x is None else x
    y = axes.pop(0) if y is None else y
    return ColumnSelection((x, y), label, find_classes(table.columns[label], names))


def _choose_features(table: Table, names: ColumnNames, typed: tuple[str, ...]) -> ColumnSelection:
    if names.label is None:
        named = set() if typed == ALL else {find_column(table, name) for name in typed}
        label = _Roles(table, named, axes_needed=0).only_label()
    else:
        label = find_column(table, names.label)
    features = find_features(table, typed, label)
    return ColumnSelection(features, label, find_classes(table.columns[label], names))


class _Roles:
    """What each column could be, given those that are already `taken` as axes."""

    def __init__(self, table: Table, taken: set[int], axes_needed: int = 2) -> None:
        self._columns, self._taken, self._axes_needed = table.columns, taken, axes_needed
        self._free = [
            k
            for k, column in enumerate(table.columns)
            if k not in taken
            and not (is_id(column) or is_split(column))
            and np.isfinite(column.values).any()
        ]
        self._axes = {k for k in self._free if table.columns[k].is_numeric}
        self._declared = table.declared_label
        self._exported = holds_exported_plane(table) and taken <= {0, 1}

    def plausible_labels(self) -> list[int]:
        return [k for k in self._labels() if has_few_values(self._columns[k])]

    def named_labels(self) -> list[int]:
        """Those that the file declares, or that are called so."""
        if self._exported:
            return [2]
        few, declared = self.plausible_labels(), self._declared
        words = [k for k in self._labels() if not self._columns[k].is_numeric]
        if declared is not None and declared in few + words:
            return [declared]
        return [k for k in few if LABEL_NAME.fullmatch(plain_name(self._columns[k]))]

    def likely_labels(self) -> list[int]:
        """The columns with an equally good claim to hold the classes."""
        if named := self.named_labels():
            return named
        columns, series = self._columns, self._series()
        few = [k for k in self.plausible_labels() if len(columns[k].classes) >= 2]
        few = [k for k in few if k not in series] or few
        if "x" not in map(plain_name, columns):
            few = [k for k in few if plain_name(columns[k]) == "y"] or few
        # Numbers with three values or more are as likely to be counts or ratings.
        few = [k for k in few if not columns[k].is_numeric or len(columns[k].classes) == 2] or few
        if len(self._free) + len(self._taken) == 3 and few[:1] == self._free[-1:]:
            return few[:1]  # As in a truth table, whose result comes last.
        return few

    def ranked_labels(self) -> list[int]:
        """The columns with a claim, the best first."""
        columns, named, likely = self._columns, self.named_labels(), self.likely_labels()
        ends, series = {*self._free[:1], *self._free[-1:]}, self._series()

        def doubts(k: int) -> tuple[bool, ...]:
            suggestive = _OUTCOME_WORD.search(plain_name(columns[k]))
            by_name = k not in named, not suggestive, k in series
            return *by_name, k not in likely, k not in ends, len(columns[k].classes) > 2

        claims = dict.fromkeys(named + self.plausible_labels())
        ranked = sorted((k for k in claims if len(columns[k].classes) >= 2), key=doubts)
        return ranked or self.possible_labels()

    def possible_labels(self) -> list[int]:
        """Every column that could serve at all, the one with the fewest values first."""
        labels = [k for k in self._labels() if len(self._columns[k].classes) >= 2]
        if not labels:
            raise self._no_choice()
        return sorted(labels, key=lambda k: len(self._columns[k].classes))

    def only_label(self) -> int:
        labels = self.likely_labels()
        if len(labels) == 1:
            return labels[0]
        problem = "Several columns could hold" if labels else "No column clearly holds"
        candidates = self.names(sorted(labels or self.possible_labels()))
        raise InputError(f"{problem} the classes. Give --label, one of {candidates}.")

    def likely_axes(self, label: int, needed: int) -> list[int]:
        """At least `needed` columns, in the table's order unless two are called x and y."""
        if self._exported and label == 2:
            return sorted({0, 1} - self._taken)
        axes = sorted(self._axes - {label})
        if len(axes) < needed:
            raise self._no_choice()
        pair = [k for name in "xy" for k in axes if plain_name(self._columns[k]) == name]
        if len(pair) == needed == 2:
            return pair
        for is_unlikely in (looks_like_an_id, is_constant):
            likely = [k for k in axes if not is_unlikely(self._columns[k])]
            axes = likely if len(likely) >= needed else axes
        return axes

    def names(self, indices: list[int]) -> str:
        return listing([self._columns[k].name for k in indices])

    def _labels(self) -> list[int]:
        """The columns that would leave enough axes, from the last, where labels usually are."""
        axes = len(self._axes) + len(self._taken)
        return [k for k in reversed(self._free) if axes - (k in self._axes) >= self._axes_needed]

    def _series(self) -> set[int]:
        """Where every column is in one series, as without a header, those at its ends are not."""
        stems = {k: re.sub(r"\d+", "", self._columns[k].name) for k in sorted(self._axes)}
        sizes = Counter(stems.values())
        series = [k for k, stem in stems.items() if sizes[stem] >= _SERIES]
        return set(series[1:-1] if len(series) == len(self._free) else series)

    def _no_choice(self) -> InputError:
        if not self._axes_needed:
            return InputError("No column is left that holds two classes. Name one with --label.")
        axes = sorted(self._axes | self._taken)
        others = [k for k in range(len(self._columns)) if k not in axes]
        return _NoPlaneError(
            "The plane needs two columns of numbers, and a third with at least two classes. "
            f"Columns of numbers, IDs aside: {self.names(axes) or 'none'}. "
            f"Other columns: {self.names(others) or 'none'}."
        )
