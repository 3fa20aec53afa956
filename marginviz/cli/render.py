"""Write a picture, an animation, a report, a script, the results or a scene. It needs no display.

The suffix of FILE says which: .png .svg .pdf, .gif, .html, .py, .csv or .marginviz.
A GIF shows the descent, or with the exact solver, a sweep of C. With --view lift, the lift turns.
"""

import argparse
import re
from pathlib import Path

from marginviz.cli.handout import add_handout_arguments, wants_handout, write_handout
from marginviz.cli.source import add_source_arguments, report_skipped, scene_from
from marginviz.explain.status import fit_state_of
from marginviz.gui.launch import render_animation, render_lift, render_picture, render_report
from marginviz.io.atomic import is_same_file, write_atomically
from marginviz.io.export_options import (
    ANIMATION_SIZE,
    PICTURE_SIZE,
    SCORES,
    SUBJECTS,
    Size,
    subjects_of,
)
from marginviz.io.plain_exports import DOCUMENT_FORMATS
from marginviz.io.scene_file import SUFFIX, save_scene
from marginviz.learn.errors import InputError
from marginviz.lessons.lesson import LessonStep
from marginviz.lessons.library import find_lesson
from marginviz.scene.fit_state import NoFitReason

_STILLS = (".png", ".svg", ".pdf")
_SUFFIXES = (*_STILLS, ".gif", ".html", *DOCUMENT_FORMATS, SUFFIX)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser, required=False)
    parser.add_argument("-o", "--output", metavar="FILE", type=Path, required=True)
    parser.add_argument("--lesson", metavar="NAME", help="a lesson, in place of SOURCE")
    parser.add_argument("--step", metavar="N", type=int, help="the lesson's step, from 1")
    parser.add_argument("--view", choices=(*SUBJECTS, SCORES), help="what a still picture shows")
    parser.add_argument("--size", metavar="WxH", type=_size, help="in pixels, such as 1440x960")
    parser.add_argument("--title", metavar="TEXT", default="", help="of a picture or a report")
    add_handout_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    if wants_handout(arguments):
        write_handout(arguments)
        return
    path: Path = arguments.output
    suffix = path.suffix.lower()
    if suffix not in _SUFFIXES:
        raise InputError(
            f"Cannot write “{path.name}”. End its name in one of {' '.join(_SUFFIXES)}."
        )
    animated = suffix == ".gif"
    turning = animated and arguments.view == "lift"
    if arguments.view and suffix not in _STILLS and not turning:
        raise InputError(f"--view applies only to {', '.join(_STILLS)}. Leave it out.")
    if arguments.size and not (animated or suffix in _STILLS):
        raise InputError("--size applies only to pictures. Leave it out.")
    if arguments.title and not (animated or suffix in (*_STILLS, ".html")):
        raise InputError("--title applies only to pictures and reports. Leave it out.")
    if suffix != SUFFIX and arguments.source and is_same_file(path, Path(arguments.source)):
        raise InputError(f"“{path.name}” is the source, and would be lost. Give another name.")
    size = (arguments.size or (ANIMATION_SIZE if animated else PICTURE_SIZE)).checked(
        animated=animated
    )
    step = _lesson_step(arguments)
    scene = scene_from(arguments, step.scene() if step else None)
    subjects = subjects_of(scene)
    if arguments.view not in (None, *subjects):
        raise InputError(f"This scene has no such --view. Choose from {', '.join(subjects)}.")
    if suffix == SUFFIX:
        save_scene(scene, path)
    elif animated:
        render = render_lift if turning else render_animation
        write_atomically(path, render(scene, size, arguments.title))
    else:
        state = fit_state_of(scene)
        if state.obstacle is NoFitReason.REFUSED:
            raise InputError(state.message)
        if suffix in DOCUMENT_FORMATS:
            data = DOCUMENT_FORMATS[suffix](state)
        elif suffix == ".html":
            data = render_report(state, arguments.title)
        else:
            data = render_picture(
                state, arguments.view or subjects[0], size, suffix, arguments.title
            )
        write_atomically(path, data)
    report_skipped(scene.source)


def _lesson_step(arguments: argparse.Namespace) -> LessonStep | None:
    if arguments.lesson is None:
        if arguments.step is not None:
            raise InputError("--step needs --lesson. To limit a descent, use --steps.")
        return None
    if arguments.source:
        raise InputError("Give SOURCE or --lesson, not both.")
    lesson, wanted = find_lesson(arguments.lesson), 1 if arguments.step is None else arguments.step
    if not 1 <= wanted <= len(lesson.steps):
        raise InputError(f"“{lesson.name}” has no such step. It has 1 to {len(lesson.steps)}.")
    return lesson.steps[wanted - 1]


def _size(text: str) -> Size:
    match = re.fullmatch(r"(\d{1,9})[xX×](\d{1,9})", text)
    if match is None:
        raise argparse.ArgumentTypeError(f"“{text}” is not a width and a height, such as 1440x960")
    return Size(int(match[1]), int(match[2]))
