"""From a scene to its picture, remembering what makes the next one quick or continuous."""

import math
from dataclasses import dataclass

import numpy as np

from marginviz.explain import progress
from marginviz.explain.status import explain
from marginviz.learn.arrays import LARGEST_VALUE
from marginviz.learn.errors import InputError
from marginviz.learn.model_spec import EXACT
from marginviz.learn.result import Result
from marginviz.learn.solvers.iterative.base import Ending
from marginviz.learn.solvers.solution import Solution, Status
from marginviz.learn.timeline import MOST_STEPS, Timeline
from marginviz.learn.training import descent_result, optimise
from marginviz.learn.training_setup import TrainingSetup, prepare
from marginviz.scene.fit_state import FitState, Obstacle, Run
from marginviz.scene.scene import Scene

#: A step beyond any run's end.
THE_END = 1000 * MOST_STEPS


@dataclass(frozen=True, eq=False)
class Request:
    """Show this scene, and its descent at `step`. A new `attempt` begins the descent afresh."""

    scene: Scene
    step: int = THE_END
    attempt: int = 0
    seconds: float = math.inf


class Fitter:
    """Not thread-safe: one thread makes all the calls."""

    def __init__(self) -> None:
        self._optimum: tuple[Scene, Result] | None = None
        self._descent: tuple[Request, Timeline] | None = None

    def state(self, request: Request) -> FitState:
        scene = request.scene
        if not is_descent(scene):
            self._descent = None
        y = scene.points.y
        if abs(y.sum()) == len(y):
            obstacle = Obstacle.ONE_CLASS if len(y) else Obstacle.NO_POINTS
            return FitState(scene, progress.too_few_classes(scene.source), obstacle=obstacle)
        try:
            _check_given_line(scene)
            if scene.hand:
                return self._by_hand(scene).precomputed()
            if is_descent(scene):
                return self._descending(request).precomputed()
            result = self._optimum_of(scene)
            return FitState(scene, explain(result), result).precomputed()
        except InputError as refusal:
            return FitState(scene, str(refusal), obstacle=Obstacle.REFUSED)

    def _optimum_of(self, scene: Scene) -> Result:
        guess = None
        if self._optimum:
            last, result = self._optimum
            if _same_problem(last, scene):
                return result
            straight = not (scene.model.is_curved or last.model.is_curved)
            if straight and scene.source.continues(last.source) and result.has_line:
                guess = result.theta
        result = optimise(_setup_of(scene), guess)
        self._optimum = scene, result
        return result

    def _by_hand(self, scene: Scene) -> FitState:
        optimum = self._optimum_of(scene)
        theta = optimum.setup.scaling.to_scaled_units(np.array(scene.hand))
        result = Result(optimum.setup, Solution(theta, Status.STEP_LIMIT), optimum=optimum)
        return FitState(scene, progress.by_hand(result), result)

    def _descending(self, request: Request) -> FitState:
        scene = request.scene
        timeline = self._timeline_for(request)
        timeline.seek(request.step, request.seconds)
        cursor, now = timeline.cursor, timeline.head.leg
        ending = timeline.ending if cursor.step == timeline.head.step else None
        iterate = cursor.iterate
        if cursor.leg is not now:
            iterate = iterate._replace(theta=now.setup.carry(cursor.leg.setup, iterate.theta))
        result = descent_result(now.setup, now.rule, iterate, ending or Ending(Status.STEP_LIMIT))
        same_points = cursor.leg.setup.problem.y is now.setup.problem.y
        point = iterate.row if same_points and iterate.direction is not None else None
        ended = timeline.ending is not None
        run = Run(cursor, timeline.first_step, timeline.head.step, ended, timeline.curves(), point)
        message = explain(result) if ending else progress.under_way(result, now)
        return FitState(scene, message, result, run=run)

    def _timeline_for(self, request: Request) -> Timeline:
        """The descent so far, brought up to date with the scene, or else a fresh one."""
        scene = request.scene
        if self._descent and self._descent[0].attempt == request.attempt:
            last, timeline = self._descent
            if not _same_problem(last.scene, scene):
                # The run may have got ahead of the step on show, which is where it carries on.
                timeline.seek(min(request.step, timeline.cursor.step))
                timeline.change(_setup_of(scene), progress.change(last.scene, scene))
        else:
            timeline = Timeline(_setup_of(scene), np.array(scene.start) if scene.start else None)
        self._descent = request, timeline
        return timeline


def fit_state_of(scene: Scene) -> FitState:
    """The finished picture, with any descent run to its end."""
    return Fitter().state(Request(scene))


def is_descent(scene: Scene) -> bool:
    return scene.model.solver != EXACT and scene.hand is None


def begins_afresh(old: Scene, new: Scene, diverged: bool) -> bool:
    """Whether this edit starts a new descent, rather than carrying on from the weights."""
    if not (is_descent(old) and new.source.continues(old.source)):
        return True
    if _run_settings(old) != _run_settings(new):
        return True
    return diverged and not _same_problem(old, new)


def _check_given_line(scene: Scene) -> None:
    if scene.model.is_curved and (scene.hand or scene.start):
        raise InputError("A line set by hand, or to start from, needs the linear kernel.")
    line = scene.start if is_descent(scene) else scene.hand
    if line and (weight := max(map(abs, line))) > LARGEST_VALUE:
        reach = float(np.abs(scene.points.X).max())
        if max(weight * reach, abs(line.b)) > LARGEST_VALUE**2:
            raise InputError("The line's weights are too large for these points. Set smaller ones.")


def _run_settings(scene: Scene) -> tuple[object, ...]:
    model = scene.model
    curve = (model.kernel, model.degree, model.gamma, model.scale) if model.is_curved else None
    return model.solver, model.seed, scene.start, curve


def _setup_of(scene: Scene) -> TrainingSetup:
    return prepare(scene.model, scene.points.X, scene.points.y, scene.points.rows)


def _same_problem(first: Scene, second: Scene) -> bool:
    return first.source is second.source and first.model == second.model
