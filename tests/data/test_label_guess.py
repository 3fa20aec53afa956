"""The evidence for which column holds the classes, on tables shaped like well-known ones."""

from dataclasses import replace

import numpy as np
import pytest

from marginviz.data.column_lookup import ColumnNames
from marginviz.data.guess import choose, doubtful_labels, guess_choice
from marginviz.data.table import Column, Table
from marginviz.learn.errors import InputError

COUNT = 60
RNG = np.random.default_rng(0)


def measured():
    return RNG.normal(size=COUNT)


def cycling(*values):
    return RNG.permutation(np.resize(values, COUNT))


def table_of(columns):
    return Table(
        "t",
        tuple(
            Column.of_words(name, cells) if cells.dtype.kind == "U" else Column(name, 1.0 * cells)
            for name, cells in columns.items()
        ),
    )


def pixels(name):
    return {name.format(k): cycling(*range(2 if k == 5 else 17)) for k in range(1, 17)}


def label_of(table, choice):
    return table.columns[choice.label].name


SERIALS, AXES = np.arange(1, COUNT + 1), {"u": measured(), "v": measured()}
GUESSES = {
    "Survived": {"Id": SERIALS, "Survived": cycling(0, 1), **AXES, "Port": cycling(*"CQS")},
    "default": {"default": cycling("No", "Yes"), "student": cycling("No", "Yes"), **AXES},
    "kept": {"id": SERIALS, "kept": cycling("n", "y"), "member": cycling("n", "y"), **AXES},
    "number": {"number": cycling(*range(10)), **pixels("pixel{}")},
    "column 17": {**pixels("column {}"), "column 17": cycling(*range(10))},
    "grade": {**AXES, "grade": cycling(0, 1, 2), "is_train": cycling("False", "True")},
    "kind": {
        **AXES,
        "kind": cycling(*"ab"),
        "CV fold": cycling(0, 1),
        "use": cycling("Test", "Train"),
    },
    "test": {**AXES, "test": cycling("negative", "positive")},
}


@pytest.mark.parametrize("label", GUESSES)
def test_the_preview_takes_the_likeliest_column(label):
    table = table_of(GUESSES[label])
    assert label_of(table, guess_choice(table)) == label


@pytest.mark.parametrize("label", ["number", "column 17", "grade", "kind"])
def test_the_command_line_takes_no_pixel_and_no_split(label):
    table = table_of(GUESSES[label])
    names = ColumnNames(x="2" if label == "number" else "1", y="3" if label == "number" else "2")
    assert (
        label_of(table, choose(table, replace(names, positive="a" if label == "kind" else "1")))
        == label
    )


def test_a_declared_label_beats_every_guess_and_leaves_no_doubt():
    table = table_of({"side": cycling(*"ab"), **AXES, "class": cycling(*"cd")})
    declared = replace(table, declared_label=0)
    assert (
        label_of(table, choose(declared, ColumnNames()))
        == label_of(table, guess_choice(declared))
        == "side"
    )
    assert doubtful_labels(declared) == doubtful_labels(table) == []


def test_a_declared_measurement_is_no_label():
    table = replace(
        table_of({"price": measured(), **AXES, "sold": cycling(0, 1)}), declared_label=0
    )
    assert label_of(table, guess_choice(table)) == "sold"


def test_a_guess_comes_with_its_alternatives():
    assert doubtful_labels(table_of(GUESSES["Survived"])) == [1, 4]
    assert doubtful_labels(table_of(GUESSES["grade"])) == []


def test_every_candidate_is_listed():
    names = [a + b for a in "abcd" for b in "efghij"]
    with pytest.raises(InputError) as refusal:
        choose(table_of(AXES | {name: cycling("no", "yes") for name in names}), ColumnNames())
    assert all(f"“{name}”" in str(refusal.value) for name in names)
