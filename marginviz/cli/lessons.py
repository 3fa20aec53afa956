"""List the built-in lessons."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Start one with “marginviz --lesson NAME”."


def run(arguments: argparse.Namespace) -> None:
    # The other commands should not wait for the text machinery to be imported.
    from marginviz.lessons.library import built_in

    width = max(len(lesson.name) for lesson in built_in())
    for lesson in built_in():
        print(f"{lesson.name:<{width}}  {lesson.title}")
