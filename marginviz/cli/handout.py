"""The flags by which `render` writes a whole lesson as a handout."""

import argparse

from marginviz.gui.launch import render_handout
from marginviz.io.atomic import write_atomically
from marginviz.learn.errors import InputError
from marginviz.lessons.library import find_lesson

_OWN = ("handout", "answers", "lesson", "output")


def add_handout_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--handout", action="store_true", help="every step of the lesson, as a PDF to write on"
    )
    parser.add_argument("--answers", action="store_true", help="the handout with its answers")
    parser.set_defaults(default_of=parser.get_default)


def wants_handout(arguments: argparse.Namespace) -> bool:
    return bool(arguments.handout or arguments.answers)


def write_handout(arguments: argparse.Namespace) -> None:
    if arguments.lesson is None:
        raise InputError("A handout is made from a lesson. Give --lesson.")
    if arguments.output.suffix.lower() != ".pdf":
        raise InputError("A handout is a PDF. End its name in .pdf.")
    others = (name for name in vars(arguments) if name not in _OWN)
    if any(getattr(arguments, name) != arguments.default_of(name) for name in others):
        raise InputError(
            "A handout shows every step as the lesson has it. Give only --lesson, -o and --answers."
        )
    lesson = find_lesson(arguments.lesson)
    write_atomically(arguments.output, render_handout(lesson, answers=arguments.answers))
