"""What a column's name and values say of it: that it is an ID, say, or could hold classes."""

import re

import numpy as np

from marginviz.data.table import MOST_NUMBERED_CLASSES, Column

LABEL_NAME = re.compile(r"(class|label|target)(e?s| id| label| name)?|outcome|species|diagnosis")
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
#: Rows enough to tell an ID or a measurement by, without sorting a whole column.
_GLANCE = 1_000


def plain_name(column: Column) -> str:
    """userID, User_Id and “user id” are all the same."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column.name)
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))


def is_id(column: Column) -> bool:
    name = plain_name(column)
    if _ID_NAME.fullmatch(name):
        return not LABEL_NAME.fullmatch(name)
    return bool(_SERIAL_NAME.fullmatch(name)) and _are_distinct_and_whole(column)


def is_split(column: Column) -> bool:
    """It parts the rows into training and test sets, or into folds."""
    if len(column.levels) in (2, 3) and all(
        re.fullmatch(_SPLIT_WORD, k.casefold()) for k in column.levels
    ):
        return True
    return bool(_SPLIT_NAME.fullmatch(plain_name(column))) and has_few_values(column)


def looks_like_an_id(column: Column) -> bool:
    """It counts the rows, or it opens a table without names with long, distinct whole numbers."""
    values = column.values[np.isfinite(column.values)][:_GLANCE]
    if _AXIS_NAME.fullmatch(plain_name(column)) or not _are_distinct_and_whole(column):
        return False
    if column.name == "column 1" and values.min() >= 1000:
        return True
    counts_up = len(values) >= 3 and np.median(np.diff(values)) == 1
    shuffled = len(values) >= 20 and values.min() in (0, 1) and values.max() <= len(column.values)
    return bool(counts_up or shuffled)


def is_constant(column: Column) -> bool:
    return bool(np.nanmin(column.values) == np.nanmax(column.values))


def _are_distinct_and_whole(column: Column) -> bool:
    values = column.values[np.isfinite(column.values)][:_GLANCE]
    return bool(np.all(values % 1 == 0)) and len(np.unique(values)) >= 0.9 * len(values)


def has_few_values(column: Column) -> bool:
    most = MOST_NUMBERED_CLASSES if column.is_numeric else _MOST_NAMED_CLASSES
    most = min(most, max(3, len(column.values) // 2))
    # NaN may be one more value at a glance.
    if len(np.unique(column.values[:_GLANCE])) > most + 1 or len(column.classes) > most:
        return False
    return bool(np.all(column.classes % 1 == 0))


def drawbacks(column: Column) -> tuple[bool, bool]:
    """An axis is better with few gaps, and then with more than a few values."""
    coarse = len(np.unique(column.values[:_GLANCE])) <= MOST_NUMBERED_CLASSES
    return bool(np.isnan(column.values).sum() > len(column.values) / 4), coarse


def is_free_text(column: Column) -> bool:
    """Words that hardly repeat, such as names, from which nothing carries over to other rows."""
    count = len(column.levels)
    share = 0.5 if count > _MOST_NAMED_CLASSES else 0.9
    return count > 2 and count > share * int(np.count_nonzero(~np.isnan(column.values)))
