"""The ways into the GUI package. Each imports Qt only once the system is known to have it."""

from marginviz.gui.app.preflight import check_system
from marginviz.io.animation import descent_frames, sweep_frames
from marginviz.io.export_options import NO_ANIMATION, Size
from marginviz.io.scene_file import SceneFile
from marginviz.learn.errors import InputError
from marginviz.lessons.lesson import Lesson
from marginviz.scene.fit_state import FitState
from marginviz.scene.scene import Scene


def open_window(
    scene: Scene,
    file: SceneFile | None = None,
    lesson: Lesson | None = None,
    *,
    present: bool = False,
) -> None:
    """Returns when the window is closed, or at once if Qt's event loop is already running.

    `file` is the one in which this very scene is saved.
    """
    check_system()
    from marginviz.gui.app.application import run_window

    run_window(scene, file, lesson, present)


def render_picture(state: FitState, title: str, size: Size, suffix: str) -> bytes:
    _start_without_display()
    from marginviz.gui.export.figure import ExportSubject, Figure
    from marginviz.gui.export.formats import PICTURE_FORMATS

    with Figure(ExportSubject(state, title), size) as figure:
        return PICTURE_FORMATS[suffix](figure)


def render_animation(scene: Scene, size: Size) -> bytes:
    if scene.is_text:
        raise InputError(NO_ANIMATION)
    _start_without_display()
    from marginviz.gui.export.formats import render_frames, to_gif

    return to_gif(
        render_frames((descent_frames if scene.is_descent else sweep_frames)(scene), size)
    )


def _start_without_display() -> None:
    check_system(needs_display=False)
    from marginviz.gui.app.application import application

    application(needs_display=False)
