"""SOURCE and OPTIONS, which the commands share, and the scene that they describe."""

import argparse
import os
import sys
from dataclasses import fields
from pathlib import Path

from marginviz.data.builtin import DATA_SETS, Recipe
from marginviz.data.guess import choose, describe_skipped
from marginviz.data.naming import Names, rename_choice
from marginviz.data.readers import read_table
from marginviz.io.points_csv import source_of
from marginviz.io.scene_file import SUFFIX, SceneFile, open_scene
from marginviz.learn.errors import InputError
from marginviz.learn.kernels import KERNELS, LINEAR
from marginviz.learn.model_spec import BIASES, SOLVERS, strength_options
from marginviz.learn.objective.losses import LOSSES
from marginviz.learn.objective.regularisers import REGULARISERS
from marginviz.learn.scaling import SCALERS
from marginviz.scene import edits
from marginviz.scene.scene import Scene, TableSource, built_in_source, opening_scene

_MODEL_FLAGS = (
    "loss",
    "regulariser",
    "bias",
    "scale",
    "solver",
    "learning_rate",
    "steps",
    "seed",
    "kernel",
    "degree",
    "gamma",
)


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
    model = parser.add_argument_group("model")
    model.add_argument("--loss", choices=LOSSES, help="default: hinge")
    model.add_argument("--regulariser", choices=REGULARISERS, help="default: l2")
    strength = model.add_mutually_exclusive_group()
    strength.add_argument("--C", type=float, help="R + C·Σ loss; default 1; inf is the hard margin")
    strength.add_argument("--lambda", dest="lam", metavar="λ", type=float, help="Σ loss + λ·R")
    model.add_argument("--bias", choices=BIASES, help="default: free")
    model.add_argument("--scale", choices=SCALERS, help="feature scaling; default: none")
    model.add_argument("--kernel", choices=(LINEAR, *KERNELS), help="default: linear")
    model.add_argument("--degree", metavar="N", type=int, help="of the poly kernel; default 2")
    model.add_argument("--gamma", metavar="γ", type=float, help="of either kernel; default 1")
    model.add_argument("--solver", choices=SOLVERS, help="default: exact")
    model.add_argument("--learning-rate", metavar="η", type=float, help="default: automatic")
    model.add_argument("--steps", metavar="N", type=int, help="the most steps that a descent takes")
    model.add_argument("--seed", metavar="N", type=int, help="for sgd and for generated data")


def scene_from(arguments: argparse.Namespace, given: Scene | None = None) -> Scene:
    return scene_and_file(arguments, given)[0]


def scene_and_file(
    arguments: argparse.Namespace, given: Scene | None = None
) -> tuple[Scene, SceneFile | None]:
    """The scene with the options applied, and its file, unless they make it another scene.

    A `given` scene takes the place of SOURCE.
    """
    names = Names(*(getattr(arguments, field.name) for field in fields(Names)))
    flags = {name: getattr(arguments, name) for name in _MODEL_FLAGS}
    changes = {name: value for name, value in flags.items() if value is not None}
    source, file = arguments.source, None
    if source and source.lower().endswith(SUFFIX):
        given, file = open_scene(Path(source))
    loaded = given or _load(source, names, max(arguments.seed or 0, 0))
    scene = edits.with_choice(
        loaded, rename_choice(loaded.source.table, loaded.source.choice, names)
    )
    scene = edits.with_model(scene, **changes, **strength_options(arguments.C, arguments.lam))
    return scene, file if scene is loaded else None


def report_skipped(source: TableSource) -> None:
    if skipped := describe_skipped(source.table, source.points):
        print(f"marginviz: {skipped}", file=sys.stderr)


def _load(source: str | None, names: Names, seed: int) -> Scene:
    if source is None:
        return opening_scene()
    if source.casefold() in DATA_SETS:
        return Scene(built_in_source(Recipe(source.casefold(), seed=seed)))
    if source.replace("-", "").isalpha() and not os.path.exists(source):  # noqa: PTH110
        raise InputError(
            f"“{source}” is neither a file nor a built-in data set. "
            f"Those are {', '.join(DATA_SETS)}."
        )
    table = read_table(Path(source))
    return Scene(source_of(table, choose(table, names)))
