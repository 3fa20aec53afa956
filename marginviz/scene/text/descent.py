"""The weights over the steps of a descent on texts."""

from dataclasses import dataclass, replace

import numpy as np

from marginviz.learn.arrays import Floats
from marginviz.learn.solvers.iterative.gradient import GradientDescent
from marginviz.learn.solvers.solver import EXACT
from marginviz.learn.timeline import Leg
from marginviz.learn.training import result_of
from marginviz.learn.training_setup import prepare
from marginviz.scene.text.bags import bags_of
from marginviz.scene.text.experiment import Experiment
from marginviz.scene.text.narration import describe

_MOST_CURVES = 8
_MOST_RECORDS = 400
#: Every weight is recorded, as it is known only at the end which ones to show.
_MOST_NUMBERS = 10_000_000


@dataclass(frozen=True, eq=False)
class WeightCurves:
    """`weights` has a row for each of `steps`, and a column for each of `terms`."""

    steps: Floats
    terms: tuple[str, ...]
    weights: Floats
    bias: Floats
    message: str


def weight_curves(experiment: Experiment) -> WeightCurves:
    """Every weight of a small dictionary, or else those that end largest.

    The exact solver has no steps, so gradient descent stands in for it.
    """
    if experiment.model.solver == EXACT:
        descending = replace(experiment.model, solver=GradientDescent.name, hard=False)
        experiment = replace(experiment, model=descending)
    model, bags = experiment.trained_model, bags_of(experiment)
    setup = prepare(model, bags.dataset)
    rule, limit = Leg(setup).solver, model.steps or 0
    stride = limit // min(_MOST_RECORDS, _MOST_NUMBERS // len(bags.dictionary)) + 1
    last, ending = rule.origin(), None
    records = {last.step: last.theta}
    while last.step < limit and not ending:
        last, ending = rule.run(last, min(stride, limit - last.step))
        records[last.step] = last.theta
    shown = np.sort(np.argsort(-np.abs(last.theta[:-1]), kind="stable")[:_MOST_CURVES])
    return WeightCurves(
        np.array(list(records), dtype=float),
        tuple(map(bags.dictionary.term, shown)),
        np.array([theta[shown] for theta in records.values()]),
        np.array([theta[-1] for theta in records.values()]),
        describe(result_of(setup, rule, last.solution(ending or rule.out_of_steps()))),
    )
