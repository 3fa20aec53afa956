"""Which columns and classes of a loaded table go on the plane."""

import re
from collections import Counter

import numpy as np

from marginviz.data.column_lookup import (
    ColumnNames,
    find_axis,
    find_classes,
    find_column,
    listing,
)
from marginviz.data.column_selection import ColumnSelection
from marginviz.data.readers.exported import exported_choice, holds_exported_points
from marginviz.data.table import MOST_NUMBERED_CLASSES, Column, Table
from marginviz.learn.arrays import Indices
from marginviz.learn.errors import InputError

_LABEL_NAME = re.compile(r"(class|label|target)(e?s| id| label| name)?|outcome|species|diagnosis")
#: These are often the outcome, but not so surely as to spare the question.
_OUTCOME_WORD = re.compile(
    r"\b(surviv|default|churn|exited|attrition|purchased|fraud|spam|digit|result|response|approved"
    r"|admit|malignan|disease|diabetes|death|died|passed|clicked|subscribed|left\b)"
)
_SPLIT_WORD = r"(train(ing)?|test(ing)?|val(id(ation)?)?|dev|holdout|held out)"
_SPLIT_NAME = re.compile(
    rf"(is|in|for) {_SPLIT_WORD}( set)?|{_SPLIT_WORD} (set|flag|test)|train(ing)?|holdout|held out"
    r"|(.* )?(split|k?fold|partition)( id| no| number)?"
)
_ID_NAME = re.compile(r"(.* )?(id|uuid|identifier)|id .*|(u|user|sample|patient|customer|row)id")
#: These name an ID only where the values are as distinct as an ID's.
_SERIAL_NAME = re.compile(r"(.* )?(no|nr|num|number|code)|index|idx|key|row ?(names?)?|unnamed.*|")
_AXIS_NAME = re.compile(r"[xy] ?\w?")
_MOST_NAMED_CLASSES = 50
_MOST_LINES_LISTED = 10
#: Rows enough to tell an ID or a measurement by, without sorting a whole column.
_GLANCE = 1_000
#: This many columns with one name but for a number, such as pixels, are features.
_SERIES = 10


def guess_choice(table: Table, label: int | None = None) -> ColumnSelection:
    """The likeliest choice, for a preview in which the user can change it."""
    if (exported := exported_choice(table)) and label in (None, exported.label):
        return exported
    roles = _Roles(table, set())
    label = roles.ranked_labels()[0] if label is None else label
    axes = roles.likely_axes(label, 2)
    best = sorted(axes, key=lambda k: _drawbacks(table.columns[k]))[:2]
    x, y = (k for k in axes if k in best)
    across, up, labelled = (table.columns[k].values for k in (x, y, label))
    drawn = labelled[np.isfinite(across) & np.isfinite(up) & np.isfinite(labelled)]
    classes = table.columns[label].classes
    sizes = np.bincount(np.searchsorted(classes, drawn), minlength=len(classes))
    negative, positive = np.sort(classes[np.argsort(-sizes, kind="stable")[:2]])
    return ColumnSelection.of_plane(x, y, label, float(positive), float(negative))


def doubtful_labels(table: Table) -> list[int]:
    """Every column that might hold the classes, the likeliest first. Empty if that is settled."""
    roles = _Roles(table, set())
    ranked, plausible = roles.ranked_labels(), roles.plausible_labels()
    return [] if roles.named_labels() == ranked[:1] or plausible == ranked[:1] else ranked


def choose(table: Table, names: ColumnNames) -> ColumnSelection:
    """What the user named, completed only where the table leaves one sensible answer."""
    if names == ColumnNames() and (exported := exported_choice(table)):
        return exported
    x, y = (None if name is None else find_axis(table, name) for name in (names.x, names.y))
    named = {k for k in (x, y) if k is not None}
    roles = _Roles(table, named)
    label = roles.only_label() if names.label is None else find_column(table, names.label)
    if label in named or (x is not None and x == y):
        raise InputError("--x, --y and --label name one column twice. Give three different ones.")
    axes = roles.likely_axes(label, 2 - len(named))
    if len(named) < 2 < len(named) + len(axes):
        flags = " and ".join(flag for flag, k in (("--x", x), ("--y", y)) if k is None)
        raise InputError(f"Several columns could be an axis: {roles.names(axes)}. Give {flags}.")
    x = axes.pop(0) if x is None else x
    y = axes.pop(0) if y is None else y
    return ColumnSelection.of_plane(x, y, label, *find_classes(table.columns[label], names))


def describe_skipped(table: Table, skipped: Indices) -> str:
    """A sentence that counts the rows left out and says where they are; empty if there are none."""
    count = len(skipped)
    if count == 0:
        return ""
    noun = "row" if table.lines is None else "line"
    places = skipped + 1 if table.lines is None else table.lines[skipped]
    listed = [str(place) for place in places[places > 0][:_MOST_LINES_LISTED]]
    where = f": {noun}{'s' if len(listed) > 1 else ''} " if listed else ""
    if 0 < len(listed) < count:
        listed.append(f"{count - len(listed):,} more")
    where += " and ".join(filter(None, [", ".join(listed[:-1]), *listed[-1:]]))
    rows = "1 row was" if count == 1 else f"{count:,} rows were"
    return f"{rows} left out for lack of a class or a finite number{where}."


class _Roles:
    """What each column could be, given those that are already `taken` as axes."""

    def __init__(self, table: Table, taken: set[int]) -> None:
        self._columns, self._taken = table.columns, taken
        self._free = [
            k
            for k, column in enumerate(table.columns)
            if k not in taken
            and not (_is_id(column) or _is_split(column))
            and np.isfinite(column.values).any()
        ]
        self._axes = {k for k in self._free if table.columns[k].is_numeric}
        self._declared = table.declared_label
        self._exported = holds_exported_points(table) and taken <= {0, 1}

    def plausible_labels(self) -> list[int]:
        return [k for k in self._labels() if _has_few_values(self._columns[k])]

    def named_labels(self) -> list[int]:
        """Those that the file declares, or that are called so."""
        if self._exported:
            return [2]
        few, declared = self.plausible_labels(), self._declared
        words = [k for k in self._labels() if not self._columns[k].is_numeric]
        if declared is not None and declared in few + words:
            return [declared]
        return [k for k in few if _LABEL_NAME.fullmatch(_plain_name(self._columns[k]))]

    def likely_labels(self) -> list[int]:
        """The columns with an equally good claim to hold the classes."""
        if named := self.named_labels():
            return named
        columns, series = self._columns, self._series()
        few = [k for k in self.plausible_labels() if len(columns[k].classes) >= 2]
        few = [k for k in few if k not in series] or few
        if "x" not in map(_plain_name, columns):
            few = [k for k in few if _plain_name(columns[k]) == "y"] or few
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
            suggestive = _OUTCOME_WORD.search(_plain_name(columns[k]))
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
        pair = [k for name in "xy" for k in axes if _plain_name(self._columns[k]) == name]
        if len(pair) == needed == 2:
            return pair
        for is_unlikely in (_looks_like_an_id, _is_constant):
            likely = [k for k in axes if not is_unlikely(self._columns[k])]
            axes = likely if len(likely) >= needed else axes
        return axes

    def names(self, indices: list[int]) -> str:
        return listing([self._columns[k].name for k in indices])

    def _labels(self) -> list[int]:
        """The columns that would leave two axes, from the last, where labels usually are."""
        axes = len(self._axes) + len(self._taken)
        return [k for k in reversed(self._free) if axes - (k in self._axes) >= 2]

    def _series(self) -> set[int]:
        """Where every column is in one series, as without a header, those at its ends are not."""
        stems = {k: re.sub(r"\d+", "", self._columns[k].name) for k in sorted(self._axes)}
        sizes = Counter(stems.values())
        series = [k for k, stem in stems.items() if sizes[stem] >= _SERIES]
        return set(series[1:-1] if len(series) == len(self._free) else series)

    def _no_choice(self) -> InputError:
        axes = sorted(self._axes | self._taken)
        others = [k for k in range(len(self._columns)) if k not in axes]
        return InputError(
            "The plane needs two columns of numbers, and a third with at least two classes. "
            f"Columns of numbers, IDs aside: {self.names(axes) or 'none'}. "
            f"Other columns: {self.names(others) or 'none'}."
        )


def _plain_name(column: Column) -> str:
    """userID, User_Id and “user id” are all the same."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column.name)
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))


def _is_id(column: Column) -> bool:
    name = _plain_name(column)
    if _ID_NAME.fullmatch(name):
        return not _LABEL_NAME.fullmatch(name)
    return bool(_SERIAL_NAME.fullmatch(name)) and _are_distinct_and_whole(column)


def _is_split(column: Column) -> bool:
    """It parts the rows into training and test sets, or into folds."""
    if len(column.levels) in (2, 3) and all(
        re.fullmatch(_SPLIT_WORD, k.casefold()) for k in column.levels
    ):
        return True
    return bool(_SPLIT_NAME.fullmatch(_plain_name(column))) and _has_few_values(column)


def _looks_like_an_id(column: Column) -> bool:
    """It counts the rows, or it opens a table without names with long, distinct whole numbers."""
    values = column.values[np.isfinite(column.values)][:_GLANCE]
    if _AXIS_NAME.fullmatch(_plain_name(column)) or not _are_distinct_and_whole(column):
        return False
    if column.name == "column 1" and values.min() >= 1000:
        return True
    counts_up = len(values) >= 3 and np.median(np.diff(values)) == 1
    shuffled = len(values) >= 20 and values.min() in (0, 1) and values.max() <= len(column.values)
    return bool(counts_up or shuffled)


def _is_constant(column: Column) -> bool:
    return bool(np.nanmin(column.values) == np.nanmax(column.values))


def _are_distinct_and_whole(column: Column) -> bool:
    values = column.values[np.isfinite(column.values)][:_GLANCE]
    return bool(np.all(values % 1 == 0)) and len(np.unique(values)) >= 0.9 * len(values)


def _has_few_values(column: Column) -> bool:
    most = MOST_NUMBERED_CLASSES if column.is_numeric else _MOST_NAMED_CLASSES
    most = min(most, max(3, len(column.values) // 2))
    # NaN may be one more value at a glance.
    if len(np.unique(column.values[:_GLANCE])) > most + 1 or len(column.classes) > most:
        return False
    return bool(np.all(column.classes % 1 == 0))


def _drawbacks(column: Column) -> tuple[bool, bool]:
    """An axis is better with few gaps, and then with more than a few values."""
    coarse = len(np.unique(column.values[:_GLANCE])) <= MOST_NUMBERED_CLASSES
    return bool(np.isnan(column.values).sum() > len(column.values) / 4), coarse
