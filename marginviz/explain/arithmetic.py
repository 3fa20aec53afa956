"""Arithmetic written out with its numbers, so that it can be checked by hand."""

import numpy as np

from marginviz.learn.arrays import Floats
from marginviz.learn.prepared_problem import PreparedMulticlass, PreparedProblem
from marginviz.learn.prose import counted, isolated, number
from marginviz.learn.result import BinaryResult
from marginviz.learn.schemes import ClassSplit
from marginviz.learn.solvers.iterative.base import Iterate
from marginviz.learn.solvers.iterative.decay import DECAYS, NO_DECAY
from marginviz.learn.solvers.solution import Status
from marginviz.scene.fit_state import FitState

_DIGITS, _MOST_ENTRIES = 5, 4


def written_step(state: FitState) -> tuple[str, str]:
    """What the line on show is, and the arithmetic that led to it.

    Of several classes it is that of one row of w, which is named.
    """
    run = state.run
    assert run is not None
    segment, model = run.snapshot.segment, run.snapshot.segment.setup.model
    owner, setup, iterate, entries = _one_row(
        segment.setup, run.snapshot.iterate, state.scene.split
    )
    names, boundary, units = "(w, b)", "curve", ", where x stands for φ(x)"
    if model.is_linear:
        names, boundary = _listed(run.snapshot.classifier.each_row[0].weight_names), "line"
        units = "" if model.scale == "none" else ", in scaled units"
    theta = _vector(iterate.theta[entries])
    if iterate.direction is None or iterate.before is None:
        when = (
            f"After the change ({segment.change})"
            if segment.change
            else "The start, before any update"
        )
        if iterate.step < run.step:
            when = "No update was needed"
        return (f"{when}{units}:", f"{names}{f' of {owner}' * bool(owner)} = {theta}")
    heading = f"The {boundary} is from after update {iterate.step:,}"
    if owner:
        heading = f"{owner}: update {iterate.step:,}{', its last' * (iterate.step < run.step)}"
    before, direction = _vector(iterate.before[entries]), iterate.direction[entries]
    weight = ""
    if iterate.row is not None:
        m = float(setup.problem.tangent(iterate.before, iterate.row)[0])
        heading += (
            f", on point {setup.dataset.numbers[iterate.row]:,}, which had m = {number(m, 4)}"
        )
        if setup.costs is not None:
            weight = number(setup.costs[iterate.row], _DIGITS)
            heading += f" and weight s = {weight}"
    s = "s·" * bool(weight)
    if "learning_rate" not in model.solver_type.options:
        # The last entry of (x, 1) gives the sign away.
        point, operator = _vector(direction / direction[-1]), "+" if direction[-1] < 0 else "−"
        rule = "y·(x, 1)"
        if isinstance(setup, PreparedMulticlass):
            rival = iterate.direction[len(direction) - 1 :: len(direction)].argmax()
            rule = f"(x, 1), which {isolated(setup.dataset.class_names[rival])} loses"
        return (
            f"{heading}{units}.  (w, b) ← (w, b) + {s}{rule}",
            f"{before} {operator} {f'{weight} × ' * bool(weight)}{point} = {theta}",
        )
    gradient = (
        "∇objective"
        if iterate.row is None
        else f"∇({s}its loss + 1/{len(setup.dataset):,} of the penalty)"
    )
    if iterate.batch is not None:
        heading += f", on a batch of {len(iterate.batch):,}"
        gradient = f"∇(their mean loss + 1/{len(setup.dataset):,} of the penalty)"
    eta, rate = "η", number(iterate.rate, _DIGITS)
    if model.decay != NO_DECAY:
        decay = DECAYS[model.decay]
        first = number(iterate.rate * decay.divisor(iterate.step), _DIGITS)
        eta, rate = decay.title, decay.title.replace("t", str(iterate.step)).replace("η", first)
    arithmetic = f"{before} − {rate} × {_vector(direction)}"
    return f"{heading}{units}.  (w, b) ← (w, b) − {eta}·{gradient}", f"{arithmetic} = {theta}"


def _one_row(
    setup: PreparedProblem, iterate: Iterate, split: ClassSplit | None
) -> tuple[str, PreparedProblem, Iterate, slice]:
    """Its name, the problem and the step that it belongs to, and its place in that step's θ.

    It is the chosen problem's, or else the first that is still running. Of a joint fit it is that
    of the point's own class, for a step on one point.
    """
    if not isinstance(setup, PreparedMulticlass):
        return "", setup, iterate, slice(None)
    scheme, names = setup.scheme, setup.dataset.class_names
    width = len(iterate.theta) // scheme.row_count
    if scheme.is_joint:
        k = split.positive if split else 0
        k = k if iterate.row is None else int(setup.dataset.labels[iterate.row])
        return isolated(names[k]), setup, iterate, slice(k * width, (k + 1) * width)
    parts = iterate.parts or [
        Iterate(iterate.step, row) for row in iterate.theta.reshape(-1, width)
    ]
    k = int(np.argmax([part.step for part in parts]))
    k = scheme.splits.index(split) if split in scheme.splits else k
    return scheme.splits[k].title(names), setup.parts[k], parts[k], slice(None)


def position(state: FitState) -> str:
    run = state.run
    assert run is not None
    return f"{run.step:,} of {counted(run.last, 'step')}"


def sum_for_w(fit: BinaryResult) -> str:
    """w = Σαyx, added up."""
    problem = fit.problem
    if not fit.is_own_problem:
        return "f is the difference of the two scores, and α a point’s push on the other one."
    if not fit.alpha_builds_w:
        return "Here α is each point's pull, |loss′(m)|. For the hinge loss with ℓ₂, w = Σαyx."
    signed = fit.alpha * fit.dataset.y
    if problem.is_implicit:
        terms = counted(int(np.count_nonzero(signed)), "term")
        return f"w = Σαyφ(x), with {terms}. So many points’ features φ(x) are not written out."
    total = np.append(signed @ problem.X, signed.sum())
    total[np.abs(total) <= 1e-12 * fit.alpha.sum() * problem.magnitudes] = 0.0
    w, b = fit.solution.theta[:-1], fit.solution.theta[-1]
    units = "" if fit.model.scale == "none" else " (scaled features)"
    units = units if fit.model.is_linear else " (x stands for φ(x))"
    if fit.solution.alpha is None and (fit.optimum or fit.status is not Status.OPTIMAL):
        return (
            f"Σαyx = {_vector(total[:-1])}, and w = {_vector(w)}{units}. They meet at the optimum."
        )
    bias = f" = b = {number(b, _DIGITS)}" if problem.penalised_bias else ""
    return (
        f"Σαyx = {_vector(total[:-1])}{units}\nw = {_vector(w)}{units * fit.model.is_linear}, "
        f"and Σαy = {number(total[-1], _DIGITS)}{bias}"
    )


def _vector(values: Floats) -> str:
    return _listed([number(value, _DIGITS).replace(",", "") for value in _ends(values)])


def _ends(values: Floats) -> Floats:
    """Enough for `_listed`, so that thousands are not written out only to be left out."""
    return np.append(values[:_MOST_ENTRIES], values[_MOST_ENTRIES:][-1:])


def _listed(texts: list[str]) -> str:
    """Of many entries, the first two and the last."""
    return f"({', '.join(texts if len(texts) <= _MOST_ENTRIES else [*texts[:2], '…', texts[-1]])})"
