"""List the built-in lessons."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Start one with “marginviz --lesson NAME”."


def run(arguments: argparse.Namespace) -> None:
    # The other commands should not wait for the text machinery to be imported.
    from marginviz.lessons.library import built_in, grouped

    width = max(len(lesson.name) for lesson in built_in())
    for place, (title, numbered) in enumerate(grouped().items()):
        # Only a lesson's name begins a line, so that a script can still pick them out.
        print("\n" * bool(place) + f"{'':<{width}}  {title.upper()}")
        for lesson in numbered.values():
            print(f"{lesson.name:<{width}}  {lesson.title}")
