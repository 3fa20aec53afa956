"""From a scene to its fit, remembering what makes the next one quick or continuous."""

import math
import sys
from dataclasses import dataclass, replace
from itertools import starmap

import numpy as np

from marginviz.learn.arrays import LARGEST_VALUE
from marginviz.learn.errors import InputError
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.prepared_problem import PreparedProblem, prepare
from marginviz.learn.prose import number
from marginviz.learn.result import Result
from marginviz.learn.solvers.iterative.decay import DECAYS
from marginviz.learn.solvers.solution import Solution, Status
from marginviz.learn.timeline import Timeline
from marginviz.learn.training import optimise, result_of
from marginviz.scene.fit_state import DescentPosition, FitState, NoFitReason
from marginviz.scene.scene import Scene

#: A step beyond any run's end.
THE_END = sys.maxsize


@dataclass(frozen=True, eq=False)
class FitRequest:
    """Fit this scene, and its descent up to `step`. A new `attempt` begins the descent afresh."""

    scene: Scene
    step: int = THE_END
    attempt: int = 0
    seconds: float = math.inf


class Fitter:
    """Not thread-safe: one thread makes all the calls."""

    def __init__(self) -> None:
        self._optimum: tuple[Scene, Result] | None = None
        self._descent: tuple[FitRequest, Timeline] | None = None

    def state(self, request: FitRequest) -> FitState:
        """Only a refusal has a message. `explain.status` words the others."""
        scene = request.scene
        if not scene.is_descent:
            self._descent = None
        try:
            if not scene.training.can_be_fitted:
                obstacle = NoFitReason.ONE_CLASS if len(scene.training) else NoFitReason.NO_POINTS
                return FitState(scene, obstacle=obstacle)
            _check_given_line(scene)
            if scene.is_descent:
                return self._descending(request)
            result = self._optimum_of(scene)
            if scene.hand:
                theta = result.setup.to_solver_units(np.array(scene.hand))
                result = replace(
                    result, solution=Solution(theta, Status.STEP_LIMIT), optimum=result
                )
            return FitState(scene, result=result)
        except InputError as refusal:
            return FitState(scene, str(refusal), obstacle=NoFitReason.REFUSED)

    def _optimum_of(self, scene: Scene) -> Result:
        warm = None
        if self._optimum:
            last, result = self._optimum
            if _same_problem(last, scene) or _differs_in_test_rows_only(last, scene):
                return result
            # Sparse fits are certified to fewer digits, in which a warm start could show.
            is_near = _same_unknowns(last, scene) and not scene.is_text
            if is_near and _kernel_settings(last.model) == _kernel_settings(scene.model):
                warm = result if result.has_line else None
        result = optimise(scene.model, scene.dataset, warm)
        self._optimum = scene, result
        return result

    def _descending(self, request: FitRequest) -> FitState:
        timeline = self._timeline_for(request)
        timeline.seek(request.step, request.seconds)
        cursor, head = timeline.cursor, timeline.head
        (segment, iterate), now = cursor, head.segment
        if segment is not now:
            theta = now.setup.carry(segment.setup, iterate.theta)
            iterate = iterate._replace(theta=theta, parts=(), alpha=None)
        ending = timeline.ending if cursor.step == head.step else None
        result = result_of(now.setup, now.solver, now.solver.solution_at(iterate, ending))
        same_points = segment.setup.dataset is now.setup.dataset
        used = iterate.row if iterate.batch is None else iterate.batch
        point = used if same_points and iterate.direction is not None else None
        ended = timeline.ending is not None
        run = DescentPosition(
            cursor, now, timeline.first_step, head.step, ended, timeline.curves(), point
        )
        return FitState(request.scene, result=result, run=run)

    def _timeline_for(self, request: FitRequest) -> Timeline:
        """The descent so far, brought up to date with the scene, or else a fresh one."""
        scene = request.scene
        if self._descent and self._descent[0].attempt == request.attempt:
            last, timeline = self._descent
            if not _same_problem(last.scene, scene):
                # The run may have got ahead of the step on show, which is where it carries on.
                timeline.seek(min(request.step, timeline.cursor.step))
                change = _change(last.scene.model, scene.model)
                timeline.change(_setup(scene), change)
        else:
            start = np.array(scene.start) if scene.start else None
            timeline = Timeline(_setup(scene), start)
        self._descent = request, timeline
        return timeline


def begins_afresh(old: Scene, new: Scene, diverged: bool) -> bool:
    """Whether this edit starts a new descent, rather than carrying on from the weights."""
    if not (old.is_descent and new.source.plays_descent and _same_unknowns(old, new)):
        return True
    if _run_settings(old) != _run_settings(new):
        return True
    return diverged and not _same_problem(old, new)


def _setup(scene: Scene) -> PreparedProblem:
    return prepare(scene.source.model_to_train(scene.model), scene.dataset)


def _check_given_line(scene: Scene) -> None:
    if (scene.hand or scene.start) and not scene.model.is_linear:
        raise InputError("A line set by hand, or to start from, needs the linear kernel.")
    if (scene.hand or scene.start) and (obstacle := scene.line_obstacle):
        raise InputError(obstacle)
    line = scene.start if scene.is_descent else scene.hand
    if line and (weight := max(map(abs, line))) > LARGEST_VALUE:
        reach = float(np.abs(scene.training.X).max())
        if max(weight * reach, abs(line.b)) > LARGEST_VALUE**2:
            raise InputError("The line's weights are too large for these points. Set smaller ones.")


def _run_settings(scene: Scene) -> tuple[object, ...]:
    model = scene.model
    return model.solver, model.seed, scene.start, _kernel_settings(model)


def _kernel_settings(model: ModelSpec) -> tuple[object, ...]:
    """A kernel's features change with its options, and with the scaling that comes first."""
    return model.kernel, model.options_of(model.kernel_type), model.is_linear or model.scale


def _same_unknowns(first: Scene, second: Scene) -> bool:
    """Whether θ has the same rows, for the same features."""
    same_classes = first.source.class_names == second.source.class_names
    same_scheme = second.is_binary or first.model.multiclass == second.model.multiclass
    return second.source.continues(first.source) and same_classes and same_scheme


def _differs_in_test_rows_only(first: Scene, second: Scene) -> bool:
    """Then the fit stays to its last digit, which a warm start does not promise."""
    if second.is_text or not (second.source.holdout and first.model == second.model):
        return False
    old, new = first.training, second.training
    pairs = (old.X, new.X), (old.labels, new.labels), (old.rows, new.rows)
    is_unweighted = old.weights is None and new.weights is None
    return is_unweighted and _same_unknowns(first, second) and all(starmap(np.array_equal, pairs))


def _same_problem(first: Scene, second: Scene) -> bool:
    return first.source is second.source and first.model == second.model


def _change(before: ModelSpec, after: ModelSpec) -> str:
    """A few words that mark an edit on a descent's curves."""
    rate = f"η = {number(after.learning_rate)}" if after.learning_rate else "η automatic"
    labels = {
        "convention": f"{after.convention} convention",
        "loss": f"{after.loss} loss",
        "regulariser": f"R = {after.penalty_function.title}",
        **dict.fromkeys(("form", "strength"), f"{after.symbol} = {number(after.strength)}"),
        "learning_rate": rate,
        "decay": f"rate {DECAYS[after.decay].title}",
        "batch_size": f"batch of {after.batch_size:,}",
        "hard": "hard margin" if after.hard else "soft margin",
        "bias": f"{after.bias} bias",
        "scale": f"scaling: {after.scale}",
        "class_weight": "class weights",
    }
    changed = (labels[name] for name in labels if getattr(before, name) != getattr(after, name))
    return next(changed, "points edited")
