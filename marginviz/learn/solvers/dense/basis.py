"""Coordinates in which a problem is well conditioned. The problem itself does not change."""

from dataclasses import dataclass

import numpy as np

from marginviz.learn.arrays import EPSILON, Floats, Mask
from marginviz.learn.objective.losses import SmoothLoss
from marginviz.learn.objective.problem import BinaryProblem
from marginviz.learn.objective.regularisers import L1, L2

#: From this many features, time goes into arithmetic more than into calls of NumPy.
MANY_FEATURES = 12
_THIN = 1e-2
#: No row counts for less than this share of the costliest in the choice of coordinates.
_LIGHTEST = 1e-6
#: A feature that varies by less than this share of its size is close to a second bias.
_ALL_BUT_CONSTANT = 1e-4
#: Up to this ratio of the loss's curvature to the ridge's, the features need not be decorrelated.
_STIFFEST = 1e9


@dataclass(frozen=True, eq=False)
class ConditionedBasis:
    """In coordinates u: m = u @ rows, and R = Σ ridge·u² + ‖lasso @ u‖₁.

    `expand @ u` is (w, β), where β = b + w·centre. `contract` is its inverse.
    """

    rows: Floats
    ridge: Floats
    lasso: Floats
    expand: Floats
    contract: Floats
    centre: Floats
    #: The largest |x − centre| of each feature: how far a weight can move f.
    reach: Floats
    #: What each row's loss is multiplied by: its cost, and for a far row a discount too.
    costs: Floats | None = None
    #: With far rows, each row's size beside an ordinary row's.
    lengths: Floats | None = None

    def coordinates(self, theta: Floats) -> Floats:
        return self.contract @ np.append(theta[:-1], theta[-1] + theta[:-1] @ self.centre)

    def raw_weights(self, u: Floats) -> Floats:
        """θ = (w, b)."""
        theta = self.expand @ u
        theta[-1] -= theta[:-1] @ self.centre
        return theta

    def weights(self, u: Floats) -> Floats:
        """θ = (w, b), with exact zeros for entries that are only rounding error."""
        expanded = self.expand @ u
        w, beta = expanded[:-1], expanded[-1]
        effect = np.abs(w) * self.reach
        size = effect.sum() + abs(beta)
        if len(self.lasso) and size < EPSILON**2:
            return np.zeros(len(expanded))
        if len(self.lasso) > len(w):  # ℓ1 charges for b, for which any weight may stand in.
            effect = effect + np.abs(w * self.centre)
        w[(effect <= 256 * EPSILON * size) & (self.reach > 0)] = 0.0
        if len(self.lasso):
            w[(np.abs(w * self.centre) <= 256 * EPSILON * size) & (self.reach == 0)] = 0.0
        w = np.array([_tidy(weight, 64 * EPSILON * abs(weight)) for weight in w.tolist()])
        # A far outlier makes `size` large, but must not let b move the near points off a margin.
        rounding = min(32 * EPSILON * size, 1e-12) + 4 * EPSILON * float(abs(w) @ abs(self.centre))
        b = _tidy(beta - w @ self.centre, rounding)
        if b and len(self.lasso) > len(w):
            # Far from the origin, rounding in w becomes a b that ℓ1 charges for. A weight whose
            # feature is all but constant can stand in for it, more cheaply and with the same f.
            unseen = abs(b) * self.reach <= 256 * EPSILON * size * np.abs(self.centre)
            for k in np.flatnonzero(unseen & (w != 0) & (np.abs(self.centre) > 1))[:1]:
                w[k], b = w[k] + b / self.centre[k], 0.0
        return np.append(w + 0.0, b + 0.0)  # Adding zero turns −0 into 0.


def _tidy(value: float, rounding: float) -> float:
    """Zero or a short decimal, if one lies within the value's rounding error."""
    short = 0.0 if abs(value) <= rounding else float(f"{value:.8g}")
    return short if abs(short - value) <= rounding else value


def row_weights(problem: BinaryProblem) -> Floats | None:
    """How much each row counts in means and spreads, with a mean of 1.

    The coordinates decide among equal optima, so a cost must shape them as repeats of a row would.
    """
    if problem.costs is None:
        return None
    weights = np.maximum(problem.costs / problem.costs.max(), _LIGHTEST)
    return np.asarray(weights / weights.mean())


def condition(problem: BinaryProblem, emphasis: Floats | None = None) -> ConditionedBasis:
    """Each far row shapes the coordinates as if it were shrunk by its `emphasis`, up to 1."""
    columns, far = np.ascontiguousarray(problem.X.T), problem.far
    low, high = problem.bulk_extremes
    magnitude, weights = np.maximum(np.abs(low), np.abs(high)), row_weights(problem)
    shrink = None if weights is None else np.sqrt(weights)
    if far:
        shrink = np.ones(len(problem.y)) if shrink is None else shrink
        shrink[far.rows] = 1 / far.distances if emphasis is None else emphasis
    regulariser = problem.regulariser if problem.is_regularised else None
    if regulariser is L2 and problem.penalised_bias:
        return _augmented(columns, magnitude, problem, shrink)
    bulk = far.without(columns.T)
    mean = bulk.mean(axis=0) if weights is None else np.average(bulk, 0, far.without(weights))
    centre = np.where(low == high, low, mean)
    if regulariser is L1 and _gains_by_keeping_origin(problem, centre, high - low):
        centre = np.zeros(len(centre))
    rows = np.empty((len(columns) + 1, len(problem.y)))
    centred, rows[-1] = np.subtract(columns, centre[:, None], out=rows[:-1]), problem.y
    reach = np.maximum(high - centre, centre - low)
    magnitude[reach == 0] = 0.0
    if far:
        reach = np.abs(_shrunk(centred, shrink)).max(axis=1)
        magnitude = np.maximum(magnitude, np.abs(centred[:, far.rows] / far.distances).max(axis=1))
    if regulariser is L1:
        return _axis_aligned(rows, centre, reach, problem, shrink)
    # Without a regulariser the columns' units mean nothing, so they are evened out first.
    unit = np.ones_like(reach) if regulariser else np.where(reach > 0, reach, 1.0)
    if not regulariser:
        centred /= unit[:, None]
    turn = not (regulariser and (problem.is_graded or _is_held_by_ridge(problem, reach)))
    axes, rows, spread = _principal_components(rows, magnitude / unit, shrink, turn)
    return ConditionedBasis(
        rows=rows,
        ridge=np.append(spread**-2.0 if regulariser else 0 * spread, 0.0),
        lasso=np.empty((0, len(spread) + 1)),
        expand=_with_bias(axes / spread / unit[:, None]),
        contract=_with_bias((axes * spread * unit[:, None]).T),
        centre=centre,
        reach=reach,
        costs=problem.costs,
    )


def _is_held_by_ridge(problem: BinaryProblem, reach: Floats) -> bool:
    """Whether ℓ2 alone keeps the curvature well conditioned, so that a turn would only take time.

    With fewer points than features, a turn also leaves fewer unknowns.
    """
    count = len(problem.y)
    if problem.far or count <= len(reach):
        return False
    return bool(count * problem.mean_cost * (reach @ reach) < _STIFFEST * problem.lam)


def _gains_by_keeping_origin(problem: BinaryProblem, centre: Floats, width: Floats) -> bool:
    """A shift takes a penalised b off the axes, where Newton's steps under ℓ1 are far slower.

    So many features are not shifted, unless their offsets would cost digits.
    """
    if problem.far or not (problem.penalised_bias and isinstance(problem.loss, SmoothLoss)):
        return False
    return len(centre) >= MANY_FEATURES and bool((abs(centre) <= 10 * width)[width > 0].all())


def _augmented(
    columns: Floats, magnitude: Floats, problem: BinaryProblem, shrink: Floats | None
) -> ConditionedBasis:
    """ℓ2 with a penalised bias: b is one more weight, and the data may turn but not shift."""
    augmented = np.vstack([columns, np.ones(len(problem.y)), problem.y])
    reach = np.abs(_shrunk(columns, shrink)).max(axis=1) if problem.far else magnitude
    sizes = np.append(np.where(magnitude > 0, magnitude, EPSILON * reach), 1.0)
    axes, rows, spread = _principal_components(augmented, sizes, shrink)
    return ConditionedBasis(
        rows=rows[:-1],
        ridge=spread**-2.0,
        lasso=np.empty((0, len(spread))),
        expand=axes / spread,
        contract=(axes * spread).T,
        centre=np.zeros(len(columns)),
        reach=reach,
        costs=problem.costs,
    )


def _axis_aligned(
    rows: Floats, centre: Floats, reach: Floats, problem: BinaryProblem, shrink: Floats | None
) -> ConditionedBasis:
    """ℓ1: each column is scaled, and each penalised weight is a row of `lasso`."""
    centred = rows[:-1]
    spread = _spreads(centred, shrink)
    is_flat = (spread == 0) | _only_stands_in_for_bias(problem, centre, reach)
    unit = np.append(np.where(is_flat, np.maximum(np.abs(centre), 1.0), spread), 1.0)
    centred *= problem.y
    centred /= unit[:-1, None]
    expand, contract = np.diag(1 / unit), np.diag(unit)
    lasso = expand[:-1]
    if problem.penalised_bias:
        lasso = np.vstack([lasso, np.append(-centre, 1.0) @ expand])
    if problem.penalised_bias and centre.any():
        # Far from the origin b's row dwarfs the others. A turn that lays the longest rows
        # along the axes lets a diagonal scaling even them out.
        longest_first = np.argsort(-np.linalg.norm(lasso, axis=1), kind="stable")
        turn, triangle = np.linalg.qr(lasso[longest_first].T)
        rows, lasso, expand, contract = turn.T @ rows, triangle.T, expand @ turn, turn.T @ contract
    if problem.far:
        # A far row that lies across the axes leaves the others thin along every one of them.
        axes = _principal_axes(_shrunk(rows, shrink))
        if axes.shape[1] < len(axes):  # With few points, ℓ1's optimum lies outside their span.
            axes = np.linalg.qr(axes, mode="complete")[0]
        thickness = _spreads(axes.T @ rows, shrink)
        if thickness.min(initial=1.0, where=thickness > 16 * EPSILON) < _THIN:
            thickness[thickness <= 16 * EPSILON] = 1.0
            turn = axes / thickness
            rows, lasso, expand = turn.T @ rows, lasso @ turn, expand @ turn
            contract = (axes * thickness).T @ contract
    return ConditionedBasis(
        rows, np.zeros(len(unit)), lasso, expand, contract, centre, reach, problem.costs
    )


def _only_stands_in_for_bias(problem: BinaryProblem, centre: Floats, reach: Floats) -> Mask:
    """Under ℓ1, the features that vary too little to pay for a weight, but can spare b its charge.

    Scaled by their spread, that use of them would be lost in rounding.
    """
    size, cannot_pay = np.abs(centre), len(problem.y) * problem.mean_cost * reach < problem.lam
    is_slight = (reach < 1024 * EPSILON * size) | (cannot_pay & (reach < _ALL_BUT_CONSTANT * size))
    return is_slight & problem.penalised_bias


def _principal_components(
    rows: Floats, magnitude: Floats, shrink: Floats | None, turn: bool = True
) -> tuple[Floats, Floats, Floats]:
    """Orthonormal axes, rows y·(unit-sized scores, 1), and the scores' spreads.

    The `rows` that it is given are the columns and then y, and are overwritten. An axis that holds
    nothing but rounding error is left out.
    """
    columns, y = rows[:-1], rows[-1]
    axes = _axes_among(_shrunk(columns, shrink), magnitude > 0) if turn else np.eye(len(columns))
    if turn:
        rows = np.empty((axes.shape[1] + 1, len(y)))
        rows[-1] = y
        np.matmul(axes.T, columns, out=rows[:-1])
    spread = _spreads(rows[:-1], shrink)
    noise = 4 * EPSILON * (magnitude @ np.abs(axes))
    real = spread > np.maximum(noise, 1e-120)
    if not real.all():
        axes, rows, spread = axes[:, real], rows[np.append(real, True)], spread[real]
    rows[:-1] /= spread[:, None]
    rows[:-1] *= y
    return axes, rows, spread


def _shrunk(columns: Floats, shrink: Floats | None) -> Floats:
    return columns if shrink is None else columns * shrink


def _spreads(columns: Floats, shrink: Floats | None) -> Floats:
    """The root mean square of each."""
    shrunk = _shrunk(columns, shrink)
    return np.asarray(np.sqrt(np.einsum("ij,ij->i", shrunk, shrunk) / columns.shape[1]))


def _axes_among(columns: Floats, filled: Mask) -> Floats:
    """Columns of zeros get no axis. Rounding would leak the others into it, and pass for data."""
    if filled.all():
        return _principal_axes(columns)
    found = _principal_axes(columns[filled]) if filled.any() else np.empty((0, 0))
    axes = np.zeros((len(columns), found.shape[1]))
    axes[filled] = found
    return axes


def _principal_axes(columns: Floats) -> Floats:
    if len(columns) > columns.shape[1] + 1:
        return np.asarray(np.linalg.svd(columns, full_matrices=False)[0])
    variances, axes = np.linalg.eigh(columns @ columns.T)
    # Small variances drown in the rounding of large ones, so they get a pass of their own.
    small = variances < 0.1 * variances[-1]
    if variances[0] < 1e-8 * variances[-1]:
        # What rounding has leaked from the large axes into the small ones would pass for data.
        scores = axes.T @ columns
        leaks = scores[~small] @ scores[small].T / variances[~small, None]
        axes[:, small] -= axes[:, ~small] @ leaks
        if small.sum() > 1:
            axes[:, small] = axes[:, small] @ _principal_axes(axes[:, small].T @ columns)
    return np.asarray(axes)


def _with_bias(matrix: Floats) -> Floats:
    padded = np.zeros((matrix.shape[0] + 1, matrix.shape[1] + 1))
    padded[:-1, :-1] = matrix
    padded[-1, -1] = 1.0
    return padded
