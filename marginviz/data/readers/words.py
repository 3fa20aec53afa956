"""Columns of words: which spellings are one class, and which mean that there is no value."""

import heapq
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

import numpy as np

from marginviz.data.readers.grid import JOINT, Cells
from marginviz.data.readers.numerals import bare_value
from marginviz.data.readers.progress import Progress
from marginviz.data.table import Column
from marginviz.learn.dataset import label_order

_Item = TypeVar("_Item")

_SPREADSHEET_ERRORS = {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#nv"}
_NEVER_A_CLASS = {"", "?", "nan", "<na>", "\\n", *_SPREADSHEET_ERRORS}
_PERHAPS_A_CLASS = {"na", "n/a", "n.a", "null", "-", "--", "–", "—"}
_NOT_A_NUMBER = {"none", "missing", "inf", "+inf", "-inf", "infinity", "-infinity", "∞", "-∞"}
_NO_VALUE = _NEVER_A_CLASS | _PERHAPS_A_CLASS | _NOT_A_NUMBER
_BATCH = 10_000


def word_key(cell: str) -> str:
    """What is left of a cell without its case, padding, final full stop or numeric format."""
    key = " ".join(unicodedata.normalize("NFKC", cell).replace("−", "-").split()).casefold()
    key = key.removesuffix(".")
    # Past fifteen digits, different codes could round to one number.
    if key[-1:].isdigit() and not key[0].isalpha() and len(key) <= 15:
        value = bare_value(key)
        return repr(value + 0.0) if math.isfinite(value) else key
    return key


def lacks_value(cell: str) -> bool:
    """Whether this, among numbers, is a usual way to say that one is missing or not finite."""
    return cell.strip().casefold().removesuffix(".").replace("−", "-") in _NO_VALUE


def word_column(name: str, cells: Cells, progress: Progress, declared: bool = False) -> Column:
    """Each class under its commonest spelling. Where classes are `declared`, NA is always one."""
    spellings: Counter[str] = Counter()
    for done, chunk in enumerate(cells.chunks):
        progress.report(0.1 * done / len(cells.chunks))
        spellings.update(chunk.split(JOINT))

    counts: Counter[str] = Counter()
    commonest: dict[str, str] = {}
    keys = []
    for spelling, count in _reporting(spellings.items(), len(spellings), progress.part(0.1, 0.5)):
        keys.append(key := word_key(spelling))
        counts[key] += count
        if count > spellings[commonest.setdefault(key, spelling)]:
            commonest[key] = spelling
    for key in ({"", "?"} if declared else _missing_keys(counts, commonest)) & counts.keys():
        del commonest[key]

    levels = _in_label_order(commonest, progress.part(0.5, 0.9))
    code_of_key = {key: float(code) for code, (_, key) in enumerate(levels)}
    code = {cell: code_of_key.get(key, math.nan) for cell, key in zip(spellings, keys, strict=True)}
    parts = []
    for done, chunk in enumerate(cells.chunks, 1):
        parts.append(np.fromiter(map(code.__getitem__, chunk.split(JOINT)), float))
        progress.report(0.9 + 0.1 * done / len(cells.chunks))
    return Column(name, np.concatenate(parts), tuple(level for level, _ in levels))


def _missing_keys(counts: Counter[str], spelling: dict[str, str]) -> set[str]:
    """NA and its like are a class where they are needed as one, or look like the other classes."""
    doubtful = _PERHAPS_A_CLASS & counts.keys()
    if not doubtful:
        return _NEVER_A_CLASS
    others = [key for key in counts if key not in doubtful and key not in _NEVER_A_CLASS]
    if len(others) < 2:
        return _NEVER_A_CLASS | (doubtful if len(others) + len(doubtful) < 2 else set())
    half_a_class = sum(counts[key] for key in others) / len(others) / 2
    missing = {key for key in doubtful if counts[key] < max(2, half_a_class)}
    if sum(bool(re.fullmatch("[A-Z]{2}", spelling[key].strip())) for key in others) >= 2:
        missing.discard("na")  # Among EU and AS, it is North America.
    return _NEVER_A_CLASS | missing


def _in_label_order(spelling: dict[str, str], progress: Progress) -> list[tuple[str, str]]:
    """Pairs of a level and its key. One sort of a million names would stall the window."""
    items = _reporting(spelling.items(), len(spelling), progress.part(0, 0.5))
    levels = ((_tidy(cell), key) for key, cell in items)
    entries = ((*label_order(level.replace("−", "-")), level, key) for level, key in levels)
    runs = list(iter(lambda: sorted(islice(entries, _BATCH)), []))
    merged = _reporting(heapq.merge(*runs), len(spelling), progress.part(0.5, 1))
    return [entry[-2:] for entry in merged]


def _tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", cell).split())


def _reporting(items: Iterable[_Item], total: int, progress: Progress) -> Iterator[_Item]:
    for done, item in enumerate(items):
        if done % _BATCH == 0:
            progress.report(done / total)
        yield item
