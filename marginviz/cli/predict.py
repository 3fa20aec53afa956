"""Apply a scene's fit to another table.

FILE gets the table's own columns, and then score and predicted. Columns are matched by name.
"""

import argparse
from pathlib import Path

from marginviz.cli.reading import add_reading_arguments, read_options
from marginviz.cli.source import add_decision_arguments, with_decisions, with_weight
from marginviz.explain.status import fit_state_of
from marginviz.io.predictions import write_predictions
from marginviz.io.scene_file import SUFFIX, load_scene
from marginviz.learn.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scene", metavar="SCENE", type=Path, help=f"a {SUFFIX} file")
    parser.add_argument("table", metavar="TABLE", type=Path, help="the rows to predict")
    parser.add_argument("-o", "--output", metavar="FILE.csv", type=Path, required=True)
    add_decision_arguments(parser)
    add_reading_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.output.suffix.lower() != ".csv":
        raise InputError(f"Cannot write “{arguments.output.name}”. End its name in .csv.")
    if arguments.scene.suffix.lower() != SUFFIX:
        raise InputError(
            f"“{arguments.scene.name}” is not a scene, which comes before the table. Save one "
            f"from the window, or with “marginviz render SOURCE -o fit{SUFFIX}”."
        )
    scene = with_decisions(with_weight(load_scene(arguments.scene), arguments.weight), arguments)
    state, options = fit_state_of(scene), read_options(arguments)
    print("\n".join(write_predictions(state, arguments.table, arguments.output, options)))
