"""The status sentences for the states that only the window has."""

import math
from functools import lru_cache

import numpy as np

from marginviz.explain.diagnostics import diagnose
from marginviz.explain.status import distance_to_optimum, verdict
from marginviz.learn.objective.regularisers import REGULARISERS
from marginviz.learn.prose import number, points_that, quoted, steady
from marginviz.learn.result import Result
from marginviz.learn.solvers.solution import Remark, Status
from marginviz.learn.timeline import Leg
from marginviz.learn.training_setup import TrainingSetup
from marginviz.scene.scene import Scene, TableSource


def too_few_classes(source: TableSource) -> str:
    negative, positive = source.class_names
    y = source.points.y
    if len(set(source.all_points.y.tolist())) == 2:
        return "The test set holds every point of one class. Hold out fewer, or add some."
    if not len(y):
        return "There are no points yet. Click to add one, and right-click for the other class."
    present, absent = (positive, negative) if y[0] > 0 else (negative, positive)
    return (
        f"Every point is {quoted(present)}, so there is nothing to separate. "
        f"Add a {quoted(absent)} point."
    )


def by_hand(result: Result) -> str:
    optimum = result.optimum
    assert optimum is not None
    if optimum.status is not Status.OPTIMAL:
        return verdict(optimum)
    if math.isinf(result.objective) and result.setup.problem.is_hard:
        inside = points_that(int(np.count_nonzero(result.m < 1 - 1e-9)), "has", "have")
        return f"Your line breaks the hard margin: {inside} m < 1. Move it, or lengthen w."
    yours = f"Your objective is {steady(result.objective, 4)}"
    distance = distance_to_optimum(result)
    if distance.startswith("at"):
        return f"{yours}: you have found the optimum."
    return f"{yours}, {distance} of {steady(optimum.objective, 4)}."


def under_way(result: Result, leg: Leg) -> str:
    """For a step that is not a run's last. `leg` is the run's latest."""
    return " ".join([_progress(result, leg), *_oddities(leg.setup)])


@lru_cache(maxsize=1)
def _oddities(setup: TrainingSetup) -> list[str]:
    """They often say why a descent is slow, and are the same for every step of a leg."""
    return diagnose(setup)


def _progress(result: Result, leg: Leg) -> str:
    step = result.steps or 0
    if step < leg.start:
        return f"Step {step:,}, from before the change at step {leg.start:,} ({leg.change})."
    outlook = leg.rule.out_of_steps()
    if outlook.status is Status.NO_MINIMUM:
        return (
            f"Step {step:,}. There is no minimum to reach: the loss keeps falling as ‖w‖ grows. "
            "Add a regulariser."
        )
    wrong = f"{points_that(result.errors, 'is', 'are')} misclassified"
    if outlook.remark is Remark.NEVER_CLEAN:
        return (
            f"Step {step:,}: {wrong}. The perceptron cannot converge, "
            "because no line separates these classes."
        )
    if leg.rule.least_objective is None:
        return f"Step {step:,}: {wrong}."
    return f"Step {step:,}: the objective is {distance_to_optimum(result)}, and {wrong}."


def change(old: Scene, new: Scene) -> str:
    """A few words that mark an edit on a descent's curves."""
    before, after = old.model, new.model
    if before.loss != after.loss:
        return f"{after.loss} loss"
    if before.regulariser != after.regulariser:
        return f"R = {REGULARISERS[after.regulariser].title}"
    if (before.form, before.strength) != (after.form, after.strength):
        return f"{after.symbol} = {number(after.strength)}"
    if before.learning_rate != after.learning_rate:
        return f"η = {number(after.learning_rate)}" if after.learning_rate else "η automatic"
    if before.bias != after.bias:
        return f"{after.bias} bias"
    if before.scale != after.scale:
        return f"scaling: {after.scale}"
    return "points edited"
