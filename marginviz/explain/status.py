"""The status sentence, which says what a fit means, and what to try."""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np

from marginviz.explain.classes import about_ignored_class, masked_class
from marginviz.explain.diagnostics import diagnose
from marginviz.explain.dual import standing
from marginviz.explain.nu import why_hulls_meet
from marginviz.explain.units import is_scaled, scaled
from marginviz.learn.dataset import Dataset
from marginviz.learn.evaluation import Evaluation
from marginviz.learn.multiclass_result import MulticlassResult, SeparateResult
from marginviz.learn.prose import counted, number, percent, points_that, quoted, steady
from marginviz.learn.result import Result
from marginviz.learn.schemes import ClassSplit
from marginviz.learn.solvers.solution import Remark, Status
from marginviz.learn.timeline import RunSegment
from marginviz.scene.fit_state import FitState
from marginviz.scene.fitter import FitRequest, Fitter
from marginviz.scene.scene import Scene

_Sentences = dict[Remark | Status | None, str]
MORE_STEPS = "Allow more steps"

#: In these sentences, `verdict` fills in the words that depend on the model and the data.
_FIXED: _Sentences = {
    Status.NOT_SEPARABLE: (
        "No line separates these classes, because their convex hulls meet. "
        "A hard margin is impossible: use a soft one."
    ),
    Status.NO_MINIMUM: (
        "No minimum: the classes are separable, so the loss keeps falling as ‖w‖ grows. "
        "Add a regulariser."
    ),
    Remark.TRIVIAL: (
        "Optimal but useless: w = 0, b = 0 makes the perceptron loss zero, and draws no {line}. "
        "Use the perceptron algorithm as the solver to find one."
    ),
    Remark.ZERO_LOSS: (
        "Optimal, with zero loss. Without a regulariser many {lines} reach that; "
        "this is the one with the widest margin."
    ),
    Remark.TIES_ON_LINE: (
        "No minimum: a {line} parts the classes but for points that lie on it, so the loss keeps "
        "falling as ‖w‖ grows. Add a regulariser."
    ),
    Remark.UNCERTIFIED: (
        "This {line} could not be proved optimal: the numbers span more digits than a computer "
        "holds. {steadier} a less extreme strength."
    ),
    Remark.FLAT: (
        "Descent stands still: the 0-1 loss is flat, so its gradient is 0 and shows no way "
        "down. Use a surrogate such as the hinge, or the exact solver."
    ),
    Remark.NEVER_CLEAN: (
        "The perceptron cannot converge: no {line} separates these classes, so some {row} is "
        "always wrong. The hinge loss copes with that."
    ),
}
_WITH_A_KERNEL: _Sentences = {
    **_FIXED,
    Status.NOT_SEPARABLE: (
        "No boundary of this kernel separates these classes, so a hard margin is impossible. "
        "Use a soft one, or let the boundary bend more."
    ),
}
_JOINTLY: _Sentences = {
    Status.NOT_SEPARABLE: (
        "No scores put every {row} ahead in its own class. "
        "A hard margin is impossible: use a soft one."
    ),
    Status.NO_MINIMUM: (
        "No minimum: some classes are separable, so the loss keeps falling as ‖w‖ grows. "
        "Add a regulariser."
    ),
    Remark.TIES_ON_LINE: (
        "No minimum: some classes can be cut off from the others, so the loss keeps falling as "
        "‖w‖ grows. Add a regulariser."
    ),
}
_ENDLESS_WEIGHTS = (
    "No minimum: some weights can grow for ever, each step lowering the loss. A {feature} that "
    "only one class uses is enough for that. Add a regulariser."
)
_ON_SPARSE: _Sentences = {
    **_FIXED,
    Status.NOT_SEPARABLE: (
        "No weights separate these {row}s, as when both classes have the same {values}. "
        "A hard margin is impossible: use a soft one."
    ),
    Status.NO_MINIMUM: _ENDLESS_WEIGHTS,
    Remark.TIES_ON_LINE: _ENDLESS_WEIGHTS,
    Remark.UNCERTIFIED: (
        "These weights could not be proved optimal, and are the best that the solver found. "
        "Use a stronger regulariser, or fewer features."
    ),
}


def fit_state_of(scene: Scene) -> FitState:
    """The finished fit, with any descent run to its end."""
    return explained(Fitter().state(FitRequest(scene)))


def explained(state: FitState) -> FitState:
    """With its status sentence, and with nothing left for a view to work out."""
    scene, result, run = state.scene, state.result, state.run
    if result is None:
        message = state.message or _too_few_classes(scene.dataset)
    elif scene.hand:
        message = _by_hand(result)
    elif run and not run.at_end:
        message = " ".join([_progress(result, run.latest), *_diagnosis(run.latest)])
    else:
        message = explain(result, scene.split, state.training)
    if scene.threshold and state.training:
        wrong = points_that(state.training.errors, "is", "are", scene.dataset.noun)
        deciding = f"With the threshold at f = {number(scene.threshold)}, {wrong} wrong."
        message = f"{deciding} The rest is said of f = 0. {message}"
    return replace(state, message=message).precomputed()


def explain(
    result: Result, split: ClassSplit | None = None, decisions: Evaluation | None = None
) -> str:
    """The verdict, and anything odd about the data. `decisions` may be by another threshold."""
    sentence = (
        _on_classes(result, split) if isinstance(result, MulticlassResult) else verdict(result)
    )
    ignored = about_ignored_class(result, decisions)
    if ignored and not result.has_line:
        sentence = "Optimal at w = 0, so there is no line."
    return " ".join(filter(None, [sentence, ignored, *diagnose(result.setup)]))


def _on_classes(result: MulticlassResult, split: ClassSplit | None) -> str:
    """That of the problem which is chosen or which went worst, or else that of the whole."""
    names, part = result.dataset.class_names, result.part(split)
    if not isinstance(result, SeparateResult):
        tie = "the line on which their two scores tie. All classes: "
        pair = f"{split.title(names)}: {tie}" if split else ""
        return pair + verdict(result)
    if split is None and result.status is not Status.OPTIMAL:
        failed = [k for k, each in enumerate(result.parts) if each.status is result.status]
        split, part = result.scheme.splits[failed[0]], result.parts[failed[0]]
        others = f", and {counted(len(failed) - 1, 'other problem')}" * (len(failed) > 1)
        return f"{split.title(names)}{others}: {verdict(part)}"
    if split and part:
        return f"{split.title(names)}: {verdict(part)}"
    wrong = f"{points_that(result.errors, 'is', 'are')} misclassified"
    if not result.has_line:
        return verdict(result.parts[0])
    outcome = (
        "Optimal in" if result.steps is None else f"Converged after {result.steps:,} steps, in"
    )
    return f"{outcome} all {len(result.parts):,} problems: {wrong}. {masked_class(result)}".strip()


def verdict(result: Result) -> str:
    dataset, is_linear = result.dataset, result.model.is_linear
    is_sparse = dataset.is_sparse
    fixed = _ON_SPARSE if is_sparse else _FIXED if is_linear else _WITH_A_KERNEL
    fixed = fixed | _JOINTLY if isinstance(result, MulticlassResult) else fixed
    line, lines = ("line", "lines") if is_linear and not is_sparse else ("boundary", "boundaries")
    can_scale = not (is_sparse or is_scaled(result.model))
    feature, values = ("word", "bag of words") if dataset.is_text else ("feature", "row")
    return _verdict(result, fixed).format(
        line=line,
        lines=lines,
        row=dataset.noun,
        remedy="switch on feature scaling" if can_scale else "use the exact solver",
        steadier="Switch on feature scaling, or use" if can_scale else "Use",
        feature=feature,
        values=values,
    )


def _verdict(result: Result, fixed: _Sentences) -> str:
    remark = result.solution.remark
    if remark is Remark.UNCERTIFIED and result.dataset.far:
        return (
            "This {line} is not certified as optimal: beside such far values, the others differ "
            "in more digits than a computer holds."
        )
    if result.model.form == "nu" and not result.has_fit:
        return why_hulls_meet(result.first_part)
    if sentence := fixed.get(remark) or fixed.get(result.status):
        return sentence
    if result.status is Status.DIVERGED:
        return (
            f"Diverged after {counted(result.steps or 0, 'step')}: each one overshot by more "
            "than the last. Lower the learning rate, or {remedy}."
        )
    return _out_of_steps(result) if result.status is Status.STEP_LIMIT else _optimal(result)


def distance_to_optimum(result: Result) -> str:
    """Such as "0.3% above the optimum", or nothing if there is no optimum."""
    gap = result.gap
    if gap is None or result.optimum is None:
        return ""
    least = result.optimum.objective
    problem = result.problem
    if gap <= max(1e-9 * least, 0 if problem.is_hard else 1e-12 * problem.loss_weight):
        return "at the optimum"
    excess = percent(gap / least) if gap < 10 * least else scaled(number(gap), result.model)
    return f"{excess} above the optimum"


def _out_of_steps(result: Result) -> str:
    stopped = f"Stopped after {counted(result.steps or 0, 'step')}"
    if result.model.solver_type.solves_dual:
        softer = "lower C" if result.model.form == "C" else f"raise {result.model.symbol}"
        return f"{stopped}: {standing(result)}. Allow more steps, {softer}, or {{remedy}}."
    distance = distance_to_optimum(result)
    if not distance:
        return f"{stopped}, with {counted(result.errors, '{row}')} still wrong. {MORE_STEPS}."
    return f"{stopped}, {distance}. {MORE_STEPS}, try another learning rate, or {{remedy}}."


def _optimal(result: Result) -> str:
    remark, steps = result.solution.remark, result.steps or 0
    if remark is Remark.CLEAN_PASS:
        return f"Converged after {counted(steps, 'update')}: a whole pass found no mistake."
    if remark is Remark.CONVERGED:
        return f"Converged after {counted(steps, 'step')}, {distance_to_optimum(result)}."
    if not result.has_line:
        return _without_line(result)
    if remark is Remark.FEWEST_ERRORS:
        if not result.errors:
            return "Optimal, with no errors. Many {lines} do as well; this is the most central."
        return (
            f"Optimal: no {{line}} makes fewer than {counted(result.errors, 'error')}. "
            "Many do as well; this is a well-centred one."
        )
    sentence = _sparsity(result) if result.dataset.is_sparse else f"Optimal. {_placement(result)}"
    if remark is Remark.BIAS_INTERVAL:
        return f"{sentence} A whole interval of b is optimal; this is its midpoint."
    if remark is Remark.MANY_MINIMISERS:
        return f"{sentence} Other {{lines}} are just as good."
    return sentence


def _without_line(result: Result) -> str:
    problem = result.problem
    if problem.loss_weight == 0:
        return "With C = 0 the {row}s count for nothing, so w = 0 and there is no {line}. Raise C."
    if problem.is_regularised and problem.regulariser.has_kinks:
        return (
            "Optimal at w = 0, so there is no {line}: no weight is worth its ℓ₁ penalty. "
            f"Try to {_loosen(result)}."
        )
    return (
        "Optimal at w = 0, so there is no {line}: under this loss none beats giving every {row} "
        f"the same score. {'Use other {feature}s' if problem.is_sparse else 'Move some points'}, "
        "or try another loss."
    )


def _sparsity(result: Result) -> str:
    w = result.theta[:-1]
    return (
        f"Optimal, with a weight for {np.count_nonzero(w):,} of "
        f"{counted(len(w), 'feature')}, and {counted(result.errors, 'training {row}')} wrong."
    )


def _placement(result: Result) -> str:
    problem, errors = result.problem, result.errors
    wrong = f"{points_that(errors, 'is', 'are')} misclassified"
    if not problem.loss.has_support_vectors:
        return f"{wrong}." if errors else "Every point is on its own side."
    inside = int(np.count_nonzero(result.support & ~result.on_margin)) - errors
    if errors and inside > 0:
        return f"{wrong}, and {inside:,} more {'lies' if inside == 1 else 'lie'} inside the margin."
    if errors:
        return f"{wrong}."
    if inside:
        return (
            f"{points_that(inside, 'lies', 'lie')} inside the margin; "
            f"{_loosen(result)} to push {'it' if inside == 1 else 'them'} out."
        )
    support = counted(int(np.count_nonzero(result.support)), "support vector")
    return f"The margin is clear, and rests on {support}."


def _loosen(result: Result) -> str:
    return "raise C" if result.model.form == "C" else f"lower {result.model.symbol}"


def _too_few_classes(dataset: Dataset) -> str:
    training = dataset.training
    if dataset.can_be_fitted:
        return f"The test set holds every {dataset.noun} of one class. Hold out fewer, or add some."
    if not len(training):
        return "There are no points yet. Click to add one, and right-click for the other class."
    names = dataset.class_names
    present, absent = names[training.labels[0]], names[training.class_sizes.index(0)]
    if not dataset.is_binary:
        return f"No complete row is {quoted(absent)}. Untick that class, or add a point of it."
    return (
        f"Every point is {quoted(present)}, so there is nothing to separate. "
        f"Add a {quoted(absent)} point."
    )


def _by_hand(result: Result) -> str:
    optimum = result.optimum
    assert optimum is not None
    if optimum.status is not Status.OPTIMAL:
        return verdict(optimum)
    if math.isinf(result.objective) and result.problem.is_hard:
        inside = points_that(int(np.count_nonzero(result.m < 1 - 1e-9)), "has", "have")
        return f"Your line breaks the hard margin: {inside} m < 1. Move it, or lengthen w."
    yours = f"Your {scaled('objective', result.model)} is {steady(result.objective, 4)}"
    distance = distance_to_optimum(result)
    if distance.startswith("at"):
        return f"{yours}: you have found the optimum."
    return f"{yours}, {distance} of {steady(optimum.objective, 4)}."


@lru_cache(maxsize=1)
def _diagnosis(segment: RunSegment) -> list[str]:
    """It often says why a descent is slow, and is the same for every step of a segment."""
    return diagnose(segment.setup)


def _progress(result: Result, segment: RunSegment) -> str:
    step = result.steps or 0
    if step < segment.start:
        return (
            f"Step {step:,}, from before the change at step {segment.start:,} ({segment.change})."
        )
    outlook = segment.solver.out_of_steps()
    if outlook.status is Status.NO_MINIMUM:
        return (
            f"Step {step:,}. There is no minimum to reach: the loss keeps falling as ‖w‖ grows. "
            "Add a regulariser."
        )
    wrong = f"{points_that(result.errors, 'is', 'are', result.dataset.noun)} misclassified"
    if outlook.remark is Remark.NEVER_CLEAN:
        return (
            f"Step {step:,}: {wrong}. The perceptron cannot converge, "
            "because no line separates these classes."
        )
    if result.model.solver_type.solves_dual:
        return f"Step {step:,}: {standing(result)}."
    if segment.solver.least_objective is None:
        return f"Step {step:,}: {wrong}."
    return f"Step {step:,}: the objective is {distance_to_optimum(result)}, and {wrong}."
