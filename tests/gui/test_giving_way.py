"""Background work waits for a busy window, but can always be stopped, and is never starved."""

import threading

import pytest
from PySide6.QtCore import QObject

from marginviz.gui.jobs import worker
from marginviz.learn.cancel import checkpoint


class Job:
    def __init__(self):
        self.begun, self.done, self._owner = threading.Event(), threading.Event(), QObject()
        self.worker = worker.Worker(self._work, "job", self._owner)

    def start(self):
        self.worker.submit(None)
        assert self.begun.wait(30)

    def _work(self, _):
        self.begun.set()
        checkpoint()
        self.done.set()


@pytest.fixture
def job(qapp, monkeypatch):
    """It gives way at its first checkpoint. The window is busy until a test runs its events."""
    monkeypatch.setattr(worker, "_TURN", 0)
    job = Job()
    yield job
    job.worker.stop()
    job.worker.join()


def hold(job, monkeypatch):
    """Not a fixture, because pytest-qt runs the window's events after those."""
    monkeypatch.setattr(worker, "_LONGEST_WAIT", 60)
    job.start()
    assert not job.done.wait(0.1)


def test_work_goes_on_once_the_window_has_dealt_with_its_events(job, monkeypatch, qtbot):
    hold(job, monkeypatch)
    qtbot.waitUntil(job.done.is_set)


def test_waiting_work_can_be_stopped(job, monkeypatch):
    hold(job, monkeypatch)
    job.worker.stop()
    job.worker.join()
    assert not job.done.is_set()


def test_a_window_that_is_never_idle_does_not_starve_the_work(job):
    job.start()
    assert job.done.wait(30)
