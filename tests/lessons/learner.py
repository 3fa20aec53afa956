"""Someone who works through a step, with edits that carry a descent on as the window's do."""

import re
from dataclasses import replace

import numpy as np
import pytest

from marginviz.explain.status import fit_state_of
from marginviz.explain.term_weights import TermWeights
from marginviz.learn.solvers.solution import Status
from marginviz.lessons.library import find_lesson
from marginviz.scene import edits
from marginviz.scene.fitter import THE_END, FitRequest, Fitter, begins_afresh
from marginviz.scene.scene import Line

#: The steps that have a test, as (lesson, number from 1).
TESTED = set()


def about(name, number):
    """Give the test a `learner` at this step."""
    TESTED.add((name, number))
    return pytest.mark.parametrize("learner", [(name, number)], indirect=True, ids=[""])


def start(name, number):
    step = find_lesson(name).steps[number - 1]
    return Learner(step)


def angle(theta):
    return np.degrees(np.arctan2(theta[1], theta[0]))


def refit(scene, **changes):
    return fit_state_of(edits.with_model(scene, **changes)).result


class Learner:
    def __init__(self, step):
        self.step = step
        self.first = self.scene = step.scene()
        self._fitter, self._attempt = Fitter(), 0
        self.go_to(THE_END if step.playing or self.scene.is_text else 0)

    @property
    def done(self):
        return self.step.task.is_met(self.shown)

    def reads(self, template, *values):
        """Whether the step says this, with these computed figures and no further digits."""
        phrase = template.format(*values).replace("-", "−")
        prose = f"{self.step.text} {self.step.prompt} {self.step.answer}".replace("-", "−")
        return bool(re.search(rf"(?<![\d.−]){re.escape(phrase)}(?![.,]?\d)", prose))

    @property
    def fit(self):
        return self.shown.result

    def go_to(self, step):
        self._at = step
        self.shown = self._fitter.state(FitRequest(self.scene, step, self._attempt))
        return self.fit

    def play(self):
        return self.go_to(THE_END)

    def replay(self):
        self._attempt += 1
        return self.play()

    def edit(self, scene):
        self._attempt += begins_afresh(self.scene, scene, self.fit.status is Status.DIVERGED)
        self.scene = scene
        return self.go_to(self._at)

    def set(self, **changes):
        return self.edit(edits.with_model(self.scene, **changes))

    def draw(self, *theta):
        return self.edit(replace(self.scene, hand=Line(*theta)))

    def double(self):
        return self.draw(*2 * np.array(self.scene.hand))

    def row_at(self, *place):
        points = self.scene.training
        return points.rows[np.isclose(points.X, place).all(axis=1)][:1]

    def drag(self, place, to):
        return self.edit(edits.move_points(self.scene, self.row_at(*place), np.array([to])))

    def pinned(self, index=0):
        return np.array(self.scene.pins[index].line)

    @property
    def weights(self):
        return TermWeights(self.fit, self.scene.source.dictionary)
