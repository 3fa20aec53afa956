"""Neither Cancel nor closing waits for a worker, even one that reaches no checkpoint."""

import threading
from contextlib import contextmanager

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QTimer
from PySide6.QtWidgets import QApplication, QProgressDialog

from marginviz.data.text.download import RemoteCorpus
from marginviz.gui.jobs.job import wait_for_stopped_jobs
from marginviz.gui.views import landscape_view
from marginviz.learn.cancel import checkpoint
from marginviz.scene.fitter import Fitter
from tests.gui.dialogs import answering, pressing
from tests.gui.test_text_page import pick_source


class Stall:
    """Work that stands still until it is released, and then goes on with `ending`."""

    def __init__(self, ending):
        self.begun, self.released, self.over = (threading.Event() for _ in range(3))
        self._ending = ending

    def __call__(self, *_):
        self.begun.set()
        self.released.wait(30)
        self.over.set()
        self._ending()

    def assert_left_behind_and_ends_quietly(self):
        assert self.begun.is_set()
        assert not self.over.is_set()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        self.released.set()
        wait_for_stopped_jobs()
        QCoreApplication.processEvents()
        assert self.over.is_set()
        assert QApplication.activeModalWidget() is None


@contextmanager
def cancelling(stall):
    def cancel():
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QProgressDialog) and stall.begun.is_set():
            pressing("Cancel")(dialog)

    timer = QTimer(interval=5)
    timer.timeout.connect(cancel)
    timer.start()
    yield
    timer.stop()


@pytest.mark.parametrize("ending", [list, checkpoint, lambda: 1 / 0])
def test_a_stalled_download(user, monkeypatch, ending):
    monkeypatch.setattr(RemoteCorpus, "fetch", stall := Stall(ending))
    user.keys("Ctrl+T")
    page = user.window.pages.text
    with cancelling(stall):
        pick_source(user, page, "UCI")
    stall.assert_left_behind_and_ends_quietly()
    assert page.sidebar.corpus.source.currentText() == "Built-in reviews"


def test_a_stalled_view_in_an_export(user, monkeypatch):
    def choose_landscape(dialog):
        monkeypatch.setattr(landscape_view, "make_contour_map", stall)
        user.choose(dialog.what, "Landscape")
        dialog.reject()

    stall = Stall(checkpoint)
    with cancelling(stall), answering(user, choose_landscape):
        user.keys("Ctrl+E")
    stall.assert_left_behind_and_ends_quietly()


def test_the_window_closes_during_a_stalled_fit(user, monkeypatch):
    monkeypatch.setattr(Fitter, "state", stall := Stall(checkpoint))
    user.type(user.window.sidebar.model.strength.field, "9")
    user.wait_until(stall.begun.is_set)
    user.window.hide()  # Hidden, it asks nothing.
    user.window.close()
    stall.assert_left_behind_and_ends_quietly()
