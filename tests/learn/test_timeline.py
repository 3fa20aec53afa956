import threading
from dataclasses import replace

import numpy as np
import pytest

from marginviz.learn import timeline as module
from marginviz.learn.cancel import Cancelled, cancelled_by
from marginviz.learn.dataset import Dataset
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.prepared_problem import prepare
from marginviz.learn.timeline import MOST_SEGMENTS, Timeline
from marginviz.learn.training import train

Y = np.repeat([-1.0, 1.0], 10)
X = np.random.default_rng(0).normal(size=(20, 2)) + 0.3 * Y[:, None]
MODELS = {
    "gd": ModelSpec(solver="gd", learning_rate=1e-6),
    "sgd": ModelSpec(solver="sgd", learning_rate=0.3),
    "perceptron": ModelSpec(solver="perceptron", loss="perceptron", regulariser="none"),
}


def trained(setup):
    return train(setup.model, setup.dataset)


def setup(name="gd", **changes):
    return prepare(replace(MODELS[name], **changes), Dataset.of_signs(X, Y))


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("most_records", [6000, 40], ids=["sparse", "thinned"])
def test_scrubbing_to_a_step_equals_running_that_many(name, most_records, monkeypatch):
    monkeypatch.setattr(module, "MOST_RECORDS", most_records)
    timeline = Timeline(setup(name))
    timeline.seek(1500)
    assert len(timeline.curves().step) <= min(most_records + 1, 1000)
    for step in (1499, 0, 777, 778, 1, 1203):
        timeline.seek(step)
        assert timeline.cursor.step == step
        assert (
            timeline.cursor.classifier.theta.tolist()
            == trained(setup(name, steps=step)).theta.tolist()
        )


def test_records_grow_only_with_the_logarithm_of_the_steps():
    timeline, counts = Timeline(setup("perceptron")), []
    for step in (4000, 8000, 16_000, 32_000):
        timeline.seek(step)
        counts.append(len(timeline.curves().step))
    assert timeline.head.step == 32_000
    assert np.diff(counts).max() < 200


def test_endless_changes_keep_only_the_latest_segments():
    timeline, tasks = (
        Timeline(setup(loss="squared")),
        [setup(loss="squared", strength=C) for C in (2.0, 3.0)],
    )
    for step in range(1, MOST_SEGMENTS + 30):
        timeline.seek(step)
        timeline.change(tasks[step % 2], "C")
    assert len(timeline.curves().changes) == MOST_SEGMENTS
    timeline.seek(0)
    assert timeline.cursor.step == timeline.first_step == 30


def test_fewer_legs_are_kept_of_many_points(monkeypatch):
    monkeypatch.setattr(module, "_MOST_HELD_POINTS", 3 * len(Y))
    timeline = Timeline(setup())
    for step in range(1, 10):
        timeline.seek(step)
        timeline.change(setup(), "points")
    assert [step for step, _ in timeline.curves().changes] == [7, 8, 9]


def test_a_change_carries_on_from_the_cursor_and_forgets_later_steps():
    timeline, other = Timeline(setup()), setup(strength=5.0, learning_rate=0.01)
    timeline.seek(30)
    timeline.seek(10)
    theta = timeline.cursor.classifier.theta
    timeline.change(other, "C = 5")
    assert (timeline.head.step, timeline.curves().changes) == (10, ((10, "C = 5"),))
    timeline.seek(11)
    gradient = other.problem.gradient(theta, other.problem.margins(theta))
    assert timeline.cursor.classifier.theta == pytest.approx(theta - 0.01 * gradient)
    timeline.seek(4)
    assert timeline.cursor.classifier.theta.tolist() == trained(setup(steps=4)).theta.tolist()


def test_a_change_of_scaling_keeps_the_line():
    timeline = Timeline(setup(), np.array([1.0, -2.0, 3.0]))
    timeline.change(setup(scale="standard"), "scaling")
    assert timeline.cursor.classifier.theta == pytest.approx([1, -2, 3])


def test_a_cancelled_change_leaves_the_run_as_it_was():
    timeline, request = Timeline(setup()), threading.Event()
    timeline.seek(10)
    request.set()
    with cancelled_by(request), pytest.raises(Cancelled):
        timeline.change(setup(strength=5.0), "C = 5")
    timeline.seek(20)
    assert timeline.cursor.classifier.theta.tolist() == trained(setup(steps=20)).theta.tolist()
    assert timeline.curves().step.tolist() == list(range(21))


def test_a_run_ends_at_its_limit_and_the_curves_hold_its_objective():
    timeline = Timeline(setup(steps=7))
    timeline.seek(100)
    assert (timeline.head.step, timeline.ending.status) == (7, "step_limit")
    objectives = [trained(setup(steps=step)).objective for step in range(8)]
    assert timeline.curves().objective == pytest.approx(objectives, rel=1e-12)
