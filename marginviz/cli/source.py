"""SOURCE and OPTIONS, which the commands share, and the scene that they describe."""

import argparse
import os
import re
import sys
from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from marginviz.cli.class_weight import add_class_weight_argument, check_typed, class_weight_from
from marginviz.cli.reading import add_reading_arguments, read_options, telling_how_it_was_read
from marginviz.data.builtin import DATA_SETS, Recipe
from marginviz.data.column_lookup import ALL, ColumnNames, find_column, rename_choice
from marginviz.data.guess import choose
from marginviz.data.left_out import describe_unfit
from marginviz.data.readers import ReadOptions, read_table
from marginviz.io.csv_export import source_of
from marginviz.io.scene_file import SUFFIX, SceneFile, open_scene
from marginviz.learn.arrays import Floats
from marginviz.learn.errors import InputError
from marginviz.learn.inputs import as_start
from marginviz.learn.model_spec import OPTIONS
from marginviz.learn.spelling import american, british, suggestion
from marginviz.scene import edits
from marginviz.scene.scene import Scene, opening_scene
from marginviz.scene.source import Source, built_in_source

_NO_COLUMNS = "That scene holds texts, which have no columns or classes to choose."


class _Names(argparse.Action):
    """A list runs on to the next flag, so it would swallow a SOURCE that came after it."""

    def __call__(
        self, _: object, arguments: argparse.Namespace, names: Any, flag: str | None = None
    ) -> None:
        last = names[-1]
        is_source = last.casefold() in DATA_SETS or os.path.isfile(last)  # noqa: PTH113
        if arguments.source is None and len(names) > 1 and is_source:
            raise InputError(f"“{last}” was taken as one of {flag}. Put SOURCE before {flag}.")
        setattr(arguments, self.dest, (*(getattr(arguments, self.dest) or ()), *names))


def add_source_arguments(parser: argparse.ArgumentParser, *, required: bool) -> None:
    parser.add_argument(
        "source",
        metavar="SOURCE",
        nargs=None if required else "?",
        help=f"a table, a scene file, or one of: {', '.join(DATA_SETS)}",
    )
    data = parser.add_argument_group("data (a column is its name, or its number from 1)")
    data.add_argument("--x", metavar="COLUMN", help="the horizontal axis")
    data.add_argument("--y", metavar="COLUMN", help="the vertical axis")
    data.add_argument("--label", metavar="COLUMN", help="the column of classes")
    data.add_argument("--positive", metavar="CLASS", help="y = +1; alone, against all the rest")
    data.add_argument("--negative", metavar="CLASS", help="y = −1")
    for flag, metavar, text in (
        ("--features", "COLUMN", "any columns, of numbers or words, in place of --x and --y"),
        ("--classes", "CLASS", "any classes, in place of --positive and --negative"),
    ):
        data.add_argument(flag, metavar=metavar, nargs="+", action=_Names, help=f"{text}; or all")
    add_decision_arguments(parser)
    add_reading_arguments(parser)
    model = parser.add_argument_group("model (--seed also seeds generated data)")
    strength = model.add_mutually_exclusive_group()
    strength.add_argument("--C", type=float, help="R + C·Σ loss; default 1; inf is the hard margin")
    strength.add_argument("--lambda", dest="lam", metavar="λ", type=float, help="Σ loss + λ·R")
    strength.add_argument("--nu", type=float, help="the SVM's share of support vectors, at least")
    model.add_argument(
        "--start", metavar="W1,W2,B", type=_line, help="where gd, sgd or the perceptron begins"
    )
    for name, option in OPTIONS.items():
        flag = f"--{name.replace('_', '-')}"
        model.add_argument(
            *dict.fromkeys([flag, american(flag)]),
            type=british if option.choices else option.kind,
            choices=option.choices or None,
            metavar=None if option.choices else "N",
            help=f"{option.description} Default: {option.unset or option.default}.",
        )


def add_decision_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("weights and threshold")
    add_class_weight_argument(group)
    group.add_argument("--weight", metavar="COLUMN", help="what each fitted row counts for")
    group.add_argument(
        "--threshold",
        metavar="SCORE",
        type=float,
        help="of two classes, the score above which a row is positive; default 0",
    )


def with_weight(scene: Scene, typed: str | None) -> Scene:
    if typed is None:
        return scene
    if scene.is_text:
        raise InputError(_NO_COLUMNS)
    return edits.with_weight_column(scene, find_column(scene.table_source.table, typed))


def with_decisions(scene: Scene, arguments: argparse.Namespace) -> Scene:
    if typed := arguments.class_weight:
        weights = class_weight_from(typed, scene.source.class_names)
        scene = edits.with_model(scene, class_weight=weights)
    if arguments.threshold in (None, scene.threshold):
        return scene
    return replace(scene, threshold=arguments.threshold)


def scene_from(arguments: argparse.Namespace, given: Scene | None = None) -> Scene:
    return scene_and_file(arguments, given)[0]


def scene_and_file(
    arguments: argparse.Namespace, given: Scene | None = None
) -> tuple[Scene, SceneFile | None]:
    """The scene with the options applied, and its file, unless they make it another scene.

    A `given` scene takes the place of SOURCE.
    """
    names = ColumnNames(*(getattr(arguments, field.name) for field in fields(ColumnNames)))
    flags = {name: getattr(arguments, name) for name in OPTIONS}
    changes = {name: value for name, value in flags.items() if value is not None}
    check_typed(arguments.class_weight)
    source, file = arguments.source, None
    if source and source.lower().endswith(SUFFIX):
        given, file = open_scene(Path(source))
    seed = max(arguments.seed or 0, 0)
    scene = loaded = given or _load(source, names, seed, read_options(arguments))
    if not loaded.is_text:
        table, before = loaded.table_source.table, loaded.table_source.columns
        choice = rename_choice(table, before, names)
        if replace(choice, weight=None) == replace(before, weight=None):
            scene = edits.with_weight_column(loaded, choice.weight)
        else:
            scene = edits.with_choice(loaded, choice)
        if names.features == ALL and (note := describe_unfit(table, choice.label, choice.weight)):
            print(f"marginviz: {note}", file=sys.stderr)
    elif names != ColumnNames():
        raise InputError(_NO_COLUMNS)
    scene = edits.with_whole_model(
        scene, scene.model.with_options(arguments.C, arguments.lam, arguments.nu, **changes)
    )
    if arguments.start is not None:
        scene = edits.with_start(scene, arguments.start)
    scene = with_decisions(scene, arguments)
    return scene, file if scene is loaded else None


def leaves_convention_open(arguments: argparse.Namespace) -> bool:
    """Whether nothing was given that has a convention: a scene, or a number that depends on it."""
    given = arguments.convention, arguments.C, arguments.lam, arguments.learning_rate
    is_scene = (arguments.source or "").lower().endswith(SUFFIX)
    return not is_scene and all(each is None for each in given)


def report_skipped(source: Source) -> None:
    if source.skipped_note:
        print(f"marginviz: {source.skipped_note}", file=sys.stderr)


def _line(text: str) -> Floats:
    with suppress(ValueError):
        *w, b = map(float, text.replace("−", "-").split(","))
        return as_start((w, b), 1, 2)
    raise argparse.ArgumentTypeError(f"“{text}” is not three numbers such as 1,-0.5,0")


def _load(source: str | None, names: ColumnNames, seed: int, options: ReadOptions) -> Scene:
    if source is None:
        return opening_scene()
    if source.casefold() in DATA_SETS:
        return Scene(built_in_source(Recipe(source.casefold(), seed=seed)))
    if re.sub("[-_ ]", "", source).isalpha() and not os.path.exists(source):  # noqa: PTH110
        raise InputError(
            f"“{source}” is neither a file nor a built-in data set."
            f"{suggestion(source, DATA_SETS)} The data sets are {', '.join(DATA_SETS)}."
        )
    table = read_table(Path(source), options=options)
    with telling_how_it_was_read(table):
        return Scene(source_of(table, choose(table, names)))
