"""--class-weight, whose names are those of the classes on show."""

import argparse
from collections.abc import Sequence

from marginviz.data.column_lookup import find_name, listing
from marginviz.learn.dataset import Dataset
from marginviz.learn.errors import InputError
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.prose import isolated, number, quoted
from marginviz.learn.weights import BALANCED, ClassWeight, checked_class_weight, class_weights


def add_class_weight_argument(parser: argparse.ArgumentParser | argparse._ArgumentGroup) -> None:
    parser.add_argument(
        "--class-weight",
        metavar="NAME=WEIGHT",
        nargs="+",
        action="extend",
        help=f"what a row of each class counts for, if not 1; or {BALANCED}",
    )


def class_weight_from(typed: Sequence[str], classes: Sequence[str]) -> ClassWeight:
    if [each.casefold() for each in typed] == [BALANCED]:
        return BALANCED
    weights: dict[str, float] = {}
    for each in typed:
        name, weight = _pair(each)
        if (found := find_name(classes, name)) is None:
            raise InputError(
                f"There is no class {quoted(name)} to give a weight to. "
                f"The classes are {listing([*classes])}."
            )
        if found in weights:
            raise InputError(f"--class-weight names {quoted(found)} twice. Give it one weight.")
        weights[found] = weight
    return checked_class_weight(weights)


def check_typed(typed: Sequence[str] | None) -> None:
    """Before any file is read. The list runs on to the next flag, so it may have swallowed one."""
    if typed and [each.casefold() for each in typed] != [BALANCED]:
        checked_class_weight(dict(map(_pair, reversed(typed))))


def describe_class_weights(model: ModelSpec, training: Dataset) -> str:
    each = zip(training.class_names, class_weights(model.class_weight, training), strict=True)
    listed = ", ".join(f"{isolated(name)} = {number(weight, 6)}" for name, weight in each)
    return listed + f" ({BALANCED})" * (model.class_weight == BALANCED)


def _pair(typed: str) -> tuple[str, float]:
    name, equals, weight = typed.rpartition("=")
    try:
        if equals:
            return name, float(weight)
    except ValueError as error:
        raise InputError(
            f"The weight of the class {quoted(name)} must be a number, not {quoted(weight)}."
        ) from error
    raise InputError(
        f"--class-weight takes “{BALANCED}” alone, or NAME=WEIGHT for each class, and not "
        f"{quoted(typed)}. If that is the data, put it before --class-weight."
    )
