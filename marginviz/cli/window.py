"""See how linear classifiers learn: open the window."""

import argparse

from marginviz.cli.source import add_source_arguments, leaves_convention_open, scene_and_file
from marginviz.gui.launch import open_window, share_one_heap
from marginviz.lessons.library import find_lesson


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser, required=False)
    parser.add_argument(
        "--lesson", metavar="NAME", help="begin a built-in lesson, or a lesson file"
    )
    parser.add_argument("--present", action="store_true", help="full screen, with large type")


def run(arguments: argparse.Namespace) -> None:
    share_one_heap()
    lesson = None if arguments.lesson is None else find_lesson(arguments.lesson)
    scene, file = scene_and_file(arguments)
    is_open = leaves_convention_open(arguments)
    open_window(scene, file, lesson, present=arguments.present, any_convention=is_open)
