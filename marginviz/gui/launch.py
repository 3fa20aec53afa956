"""The ways into the GUI package. Each imports Qt only once the system is known to have it."""

import ctypes
import sys
from contextlib import suppress

from marginviz.explain.status import explained, fit_state_of
from marginviz.gui.app import other_process
from marginviz.gui.app.preflight import CannotStart, check_system
from marginviz.io.animation import descent_frames, sweep_frames
from marginviz.io.export_options import NO_ANIMATION, PLANE, Size
from marginviz.io.scene_file import SceneFile
from marginviz.learn.errors import InputError
from marginviz.learn.result import Result
from marginviz.lessons.lesson import Lesson
from marginviz.scene.fit_state import FitState
from marginviz.scene.scene import Scene

_NOTEBOOK_SIZE = Size(720, 480)
_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """glibc gives each job's thread a heap, which stays as large as its largest work has made it.

    This cannot be undone, so it is only for a process that exists to show the window.
    """
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "mallopt"):
        libc.mallopt(_M_ARENA_MAX, 1)


def open_window(
    scene: Scene,
    file: SceneFile | None = None,
    lesson: Lesson | None = None,
    *,
    present: bool = False,
    any_convention: bool = False,
) -> None:
    """Returns when the window is closed, or at once if Qt's event loop is already running.

    `file` is the one in which this very scene is saved. With `any_convention` it is put in the
    one that the user chose last.
    """
    check_system()
    from marginviz.gui.app.application import run_window
    from marginviz.gui.state.convention import in_remembered_convention

    scene = in_remembered_convention(scene) if any_convention else scene
    run_window(scene, file, lesson, present)


def open_from_python(scene: Scene) -> None:
    """A notebook's kernel must stay free, so there the window gets a process of its own.

    It does so under `%gui qt` too, where the window would freeze whenever a cell runs.
    """
    ipython = sys.modules.get("IPython")
    shell = ipython.get_ipython() if ipython else None
    if not (getattr(shell, "active_eventloop", None) or hasattr(shell, "kernel")):
        open_window(scene)
    else:
        check_system()
        other_process.ask(_serve_window, scene)


def show_failure(text: str) -> None:
    """In a box, unless the failure is that Qt cannot start."""
    with suppress(CannotStart):
        check_system()
        from marginviz.gui.app.application import application
        from marginviz.gui.widgets import dialogs

        application()
        dialogs.show_failure(text)


def notebook_picture(scene: Scene, result: Result) -> bytes:
    """A PNG, drawn in another process: once Qt has started off screen, it can open no window."""
    check_system(needs_display=False)
    return bytes(other_process.ask(_serve_picture, scene, result))


def render_picture(
    state: FitState, title: str, size: Size, suffix: str, heading: str = ""
) -> bytes:
    _start_without_display()
    from marginviz.gui.export.figure import ExportSubject, Figure
    from marginviz.gui.export.formats import PICTURE_FORMATS

    with Figure(ExportSubject(state, title, heading=heading), size) as figure:
        return PICTURE_FORMATS[suffix](figure)


def render_animation(scene: Scene, size: Size, heading: str = "") -> bytes:
    if scene.is_text:
        raise InputError(NO_ANIMATION)
    _start_without_display()
    from marginviz.gui.export.formats import render_frames, to_gif

    stills = (descent_frames if scene.is_descent else sweep_frames)(scene)
    return to_gif(render_frames(stills, size, heading=heading))


def render_report(state: FitState, title: str) -> bytes:
    _start_without_display()
    from marginviz.gui.export.report import report_file

    return report_file(state, title)


def render_handout(lesson: Lesson, *, answers: bool) -> bytes:
    _start_without_display()
    from marginviz.gui.export.handout import handout_pdf

    return handout_pdf(lesson, answers=answers)


def render_lift(scene: Scene, size: Size, heading: str = "") -> bytes:
    _start_without_display()
    from marginviz.gui.export.figure import ExportSubject
    from marginviz.gui.export.formats import to_gif
    from marginviz.gui.export.lift_animation import lift_frames

    return to_gif(lift_frames(ExportSubject(fit_state_of(scene), "lift", heading=heading), size))


def _serve_window(scene: Scene) -> None:
    from marginviz.gui.app.application import follow_caller

    share_one_heap()
    follow_caller()
    open_window(scene)


def _serve_picture(scene: Scene, result: Result) -> None:
    """A single feature has been given a second, for which the result has no weight."""
    is_padded = result.dataset.X.shape != scene.dataset.X.shape
    state = fit_state_of(scene) if is_padded else explained(FitState(scene, result=result))
    other_process.reply(render_picture(state, PLANE, _NOTEBOOK_SIZE, ".png"))


def _start_without_display() -> None:
    check_system(needs_display=False)
    from marginviz.gui.app.application import application

    application(needs_display=False)
