"""A job delivers what is still wanted, waits for a busy window, and is never starved."""

import math
import threading

import pytest
from PySide6.QtCore import QObject

from marginviz.gui.jobs import job as jobs
from marginviz.learn.cancel import checkpoint


class Work:
    def __init__(self):
        self.begun, self.done, self._owner = threading.Event(), threading.Event(), QObject()
        self.job = jobs.Job("job", self._owner)

    def start(self):
        self.job.start(self._work)
        assert self.begun.wait(30)

    def _work(self):
        self.begun.set()
        checkpoint()
        self.done.set()


@pytest.fixture
def work(qapp, monkeypatch):
    """It gives way at its first checkpoint. The window is busy until a test runs its events."""
    monkeypatch.setattr(jobs, "_TURN", 0)
    work = Work()
    yield work
    work.job.stop()
    work.job.join()


def hold(work, monkeypatch):
    """Not a fixture, because pytest-qt runs the window's events after those."""
    monkeypatch.setattr(jobs, "_LONGEST_WAIT", 60)
    work.start()
    assert not work.done.wait(0.1)


def test_work_goes_on_once_the_window_has_dealt_with_its_events(work, monkeypatch, qtbot):
    hold(work, monkeypatch)
    qtbot.waitUntil(work.done.is_set)


def test_waiting_work_can_be_stopped(work, monkeypatch):
    hold(work, monkeypatch)
    work.job.stop()
    work.job.join()
    assert not work.done.is_set()


def test_a_window_that_is_never_idle_does_not_starve_the_work(work):
    work.start()
    assert work.done.wait(30)


@pytest.mark.parametrize(("patience", "delivered"), [(0, ["last"]), (math.inf, ["first", "last"])])
def test_only_the_newest_request_waits_and_patience_lets_the_running_one_finish(
    work, qtbot, patience, delivered
):
    job, released, results = work.job, threading.Event(), []
    job.finished.connect(lambda: results.append(job.latest))
    job.start(lambda: (work.begun.set(), released.wait(30), "first")[-1])
    assert work.begun.wait(30)
    for name in ("second", "last"):
        job.start(str, name, patience=patience)
    released.set()
    qtbot.waitUntil(lambda: job.complete)
    assert results == delivered


def test_cancelling_keeps_a_generators_progress_and_an_equal_request_does_not_restart(work, qtbot):
    job, released = work.job, threading.Event()

    def count(first):
        yield first
        released.wait(30)
        yield first + 1

    job.request(count, 1)
    qtbot.waitUntil(lambda: job.latest == 1)
    job.cancel()
    released.set()
    job.request(count, 1)
    assert (job.latest, job.running, job.complete) == (1, False, False)
    job.clear()
    job.request(count, 1)
    qtbot.waitUntil(lambda: job.complete)
    assert job.latest == 2
