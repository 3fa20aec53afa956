"""The sentence that says what a fit to texts means, and what to try."""

import numpy as np

from marginviz.explain.status import distance_to_optimum
from marginviz.learn.prose import counted
from marginviz.learn.result import Result
from marginviz.learn.solvers.solution import Remark, Status

_BY_REMARK = {
    Remark.TRIVIAL: (
        "Optimal but useless: all-zero weights make the perceptron loss zero. "
        "Use the perceptron algorithm as the solver."
    ),
    Remark.ZERO_LOSS: (
        "Optimal, with zero loss. Without a regulariser many weightings reach that; "
        "this is the one with the widest margin."
    ),
    Remark.UNCERTIFIED: (
        "These weights could not be proved optimal, and are the best that the solver found. "
        "Use a stronger regulariser, or fewer features."
    ),
    Remark.NEVER_CLEAN: (
        "The perceptron cannot converge: no weights separate these texts. "
        "The hinge loss copes with that."
    ),
}
_BY_STATUS = {
    Status.NOT_SEPARABLE: (
        "No weights separate these texts, as when both classes have the same bag of words. "
        "A hard margin is impossible: use a soft one."
    ),
    Status.NO_MINIMUM: (
        "No minimum: some weights can grow for ever, each step lowering the loss. A word that "
        "only one class uses is enough for that. Add a regulariser."
    ),
    Status.DIVERGED: "Diverged: each step overshot by more than the last. Lower the learning rate.",
}


def describe(result: Result) -> str:
    remark = result.solution.remark
    if remark in _BY_REMARK:
        return _BY_REMARK[remark]
    if result.status in _BY_STATUS:
        return _BY_STATUS[result.status]
    steps = counted(result.steps or 0, "step")
    if result.status is Status.STEP_LIMIT:
        distance = distance_to_optimum(result) or f"with {counted(result.errors, 'text')} wrong"
        return f"Stopped after {steps}, {distance}. Allow more steps, or use the exact solver."
    opening = "Optimal" if result.steps is None else f"Converged after {steps}"
    if not result.has_line:
        return f"{opening} with every weight at zero: none is worth its penalty. {_loosen(result)}"
    sentence = (
        f"{opening}, with a weight for {np.count_nonzero(result.w):,} of "
        f"{counted(len(result.w), 'feature')}, and {counted(result.errors, 'training text')} wrong."
    )
    if remark is Remark.BIAS_INTERVAL:
        return f"{sentence} A whole interval of b is optimal; this is its midpoint."
    return sentence


def _loosen(result: Result) -> str:
    return "Raise C." if result.model.form == "C" else "Lower λ."
