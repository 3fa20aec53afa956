"""An unexpected error in any background work is shown, and the window and its points survive."""

from contextlib import contextmanager

import pytest

from marginviz.gui.controllers import save
from marginviz.gui.export.figure import ExportSubject, Figure
from marginviz.gui.menus import file
from marginviz.gui.views import landscape_chart
from marginviz.io.export_options import Size
from marginviz.io.recovery import AutosaveSlot
from marginviz.learn.timeline import Timeline
from marginviz.scene import comparisons, fitter, row_influence
from marginviz.scene.corpus_source import CorpusSource
from marginviz.scene.source import Source
from tests.gui.dialogs import answering, choosing, reading

CAUSE = "ZeroDivisionError: no luck"


@pytest.fixture
def breaking(user, monkeypatch, caplog):
    """With a point of the user's own. Afterwards the error is in the log, and editing goes on."""
    user.click((4.0, 0.8))
    user.settle()
    source = user.scene.source

    def broken(*_, **__):
        raise ZeroDivisionError("no luck")

    @contextmanager
    def within(owner, name):
        with monkeypatch.context() as patch:
            patch.setattr(owner, name, broken)
            yield
        assert CAUSE in caplog.text
        assert user.window.isVisible()
        assert user.scene.source is source
        user.keys("Ctrl+Shift+P")
        user.click((3.9, 0.7))
        assert len(user.fit.m) == len(source.dataset.training) + 1

    return within


def test_the_fit(user, breaking):
    with breaking(user.workspace.live.fitter, "state"):
        user.type(user.window.sidebar.model.strength.field, "5")
        assert CAUSE in user.status


def test_a_descent_under_way(user, breaking):
    user.keys("P")
    user.wait_until(lambda: user.workspace.state.run and user.workspace.state.run.step > 0)
    with breaking(Timeline, "seek"):
        user.wait_until(lambda: CAUSE in user.window.status.text)
        assert not user.workspace.player.moving


def test_the_landscape(user, breaking):
    view = user.open_view("Landscape")
    with breaking(landscape_chart, "survey"):
        user.type(user.window.sidebar.model.strength.field, "5")
        user.wait_until(lambda: CAUSE in view.note.text())
        assert view.settled
        assert view.chart.contour_map is None
    user.wait_until(lambda: view.chart.contour_map)
    assert CAUSE not in view.note.text()


def test_an_export_does_not_wait_for_ever_for_a_landscape_that_failed(user, breaking):
    subject = ExportSubject(user.workspace.state, "Landscape")
    with breaking(landscape_chart, "survey"), Figure(subject, Size(600, 400)) as figure:
        assert CAUSE in figure.caption


def test_the_path(user, breaking):
    with breaking(Source, "path"):
        view = user.open_view("Path")
        assert CAUSE in view.note.text()
    user.wait_until(lambda: view.job.complete)


@pytest.mark.parametrize("keys", [["L"], ["Shift+B"], ["N", "W"]], ids="+".join)
def test_a_what_if_line(user, breaking, keys):
    with breaking(*((row_influence, "omit") if "W" in keys else (comparisons, "optimise"))):
        for key in keys:
            user.keys(key)
        user.wait_until(lambda: user.workspace.settled)
        user.screenshot()
        assert user.plane.notes == [f"a comparison failed unexpectedly ({CAUSE})"]
    user.wait_until(lambda: user.workspace.settled)
    user.screenshot()
    assert CAUSE not in "".join(user.plane.notes)


@pytest.mark.parametrize(
    ("name", "reader"), [("a.csv", "read_table"), ("a.marginviz", "open_scene")]
)
def test_loading(user, breaking, tmp_path, name, reader):
    (tmp_path / name).touch()
    with breaking(file, reader), answering(user, choosing(tmp_path / name), reading(CAUSE)):
        user.keys("Ctrl+O")


def test_saving(user, breaking, tmp_path):
    with breaking(save, "save_scene"):
        with answering(user, choosing(tmp_path / "a.marginviz"), reading(CAUSE)):
            user.keys("Ctrl+S")
        assert user.window.isWindowModified()


def test_the_backup(user, breaking):
    with breaking(AutosaveSlot, "save"):
        user.type(user.window.sidebar.model.strength.field, "5")
        user.wait_until(lambda: CAUSE in user.window.status.text)
        assert "save it yourself" in user.window.status.text


def test_the_text_fit(user, breaking):
    with breaking(fitter, "optimise"):
        user.keys("Ctrl+T")
        user.wait_until(lambda: CAUSE in user.window.status.text)
    page = user.window.pages.text
    user.keys("Ctrl+T")
    user.type(page.sidebar.model.strength.field, "5")
    user.wait_until(lambda: page.workspace.settled)
    assert page.workspace.state.fit.model.C == 5


def test_the_text_table(user, breaking):
    with breaking(CorpusSource, "strengths"):
        user.keys("Ctrl+T")
        user.wait_until(lambda: CAUSE in user.window.pages.text.path.note.text())


def test_the_text_cross_validation(user, breaking):
    with breaking(CorpusSource, "fold"):
        user.keys("Ctrl+T")
        tab = user.window.pages.text.path
        user.wait_until(lambda: CAUSE in tab.note.text())


def test_the_text_descent(user, breaking):
    with breaking(Timeline, "seek"):
        user.keys("Ctrl+T")
        page = user.window.pages.text
        page.show_view("Descent")
        user.press(page.descent.watch)
        user.wait_until(lambda: CAUSE in user.window.status.text)
