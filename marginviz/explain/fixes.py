"""For each awkward state: a headline, and where there is one, an edit that leads out of it."""

from collections.abc import Callable
from typing import NamedTuple

from marginviz.explain.classes import ignored_class
from marginviz.learn.kernels import LINEAR
from marginviz.learn.objective.losses import HINGE
from marginviz.learn.objective.regularisers import L2
from marginviz.learn.schemes import OneVsRest
from marginviz.learn.solvers.iterative.perceptron import PerceptronAlgorithm
from marginviz.learn.solvers.iterative.smo import MOST_ROWS
from marginviz.learn.solvers.solution import Remark, Status
from marginviz.learn.solvers.solver import EXACT
from marginviz.learn.weights import BALANCED
from marginviz.scene import edits
from marginviz.scene.fit_state import FitState, NoFitReason
from marginviz.scene.scene import Scene


class Advice(NamedTuple):
    headline: str
    offer: str = ""
    remedy: Callable[[Scene], Scene] | None = None


def _regularise(scene: Scene) -> Scene:
    return edits.with_model(scene, regulariser=L2.name, strength=scene.model.strength or 1.0)


def _use_hinge(scene: Scene) -> Scene:
    return edits.with_option(scene, "loss", HINGE.name)


_ADVICE: dict[NoFitReason | Remark | Status, Advice] = {
    NoFitReason.NO_POINTS: Advice(
        "Click anywhere to add a point, and right-click to add one of the other class."
    ),
    NoFitReason.ONE_CLASS: Advice("A line needs two classes. Add a point of the other one."),
    NoFitReason.REFUSED: Advice("This loss cannot be used here.", "Use the hinge loss", _use_hinge),
    NoFitReason.FAILED: Advice("The fit failed. The bar below says why."),
    Status.NOT_SEPARABLE: Advice(
        "The convex hulls meet, so no line separates the classes.",
        "Use the soft margin",
        lambda scene: edits.with_model(scene, hard=False),
    ),
    Status.NO_MINIMUM: Advice("No minimum: ‖w‖ grows for ever.", "Add ℓ₂", _regularise),
    Status.DIVERGED: Advice(
        "Diverged: the learning rate is too large.",
        "Use the automatic rate",
        lambda scene: edits.with_model(scene, learning_rate=None),
    ),
    Remark.TRIVIAL: Advice(
        "w = 0 already has zero perceptron loss.",
        "Run the perceptron",
        lambda scene: edits.with_option(scene, "solver", PerceptronAlgorithm.name),
    ),
    Remark.FLAT: Advice(
        "The gradient is 0, so descent stands still.", "Use the hinge loss", _use_hinge
    ),
    Remark.UNCERTIFIED: Advice(
        "This line is not proved optimal.",
        "Scale the features",
        lambda scene: edits.with_model(scene, scale="standard"),
    ),
}
_TOO_FAR = Advice(
    "With points so far out, this line is not certified.",
    "Delete the far points",
    lambda scene: edits.delete_points(scene, scene.dataset.rows[scene.dataset.far.rows]),
)
_NOT_JOINT = Advice(
    "These classes cannot be fitted jointly.",
    "Fit one against the rest",
    lambda scene: edits.with_model(scene, multiclass=OneVsRest.name),
)
_NOT_BY_SMO = Advice(
    "There are too many points for SMO.",
    "Use the exact solver",
    lambda scene: edits.with_option(scene, "solver", EXACT),
)
_IGNORED = Advice(
    "This fit ignores the rare class.",
    "Balance the classes",
    lambda scene: edits.with_model(scene, class_weight=BALANCED),
)
_NO_LINE = Advice("w = 0: every point gets the same score, so there is no line.")


_WITH_A_KERNEL: dict[NoFitReason | Remark | Status, Advice] = {
    **_ADVICE,
    NoFitReason.REFUSED: Advice(
        "This kernel cannot be used here.",
        "Use a straight line",
        lambda scene: edits.with_model(scene, kernel=LINEAR),
    ),
    Status.NOT_SEPARABLE: _ADVICE[Status.NOT_SEPARABLE]._replace(
        headline="No boundary of this kernel separates the classes."
    ),
}


def advise(state: FitState) -> Advice | None:
    result, known = state.result, _ADVICE if state.scene.model.is_linear else _WITH_A_KERNEL
    model = state.scene.model
    is_refused = state.obstacle is NoFitReason.REFUSED
    if is_refused and model.solver_type.solves_dual and len(state.scene.training) > MOST_ROWS:
        return _NOT_BY_SMO
    if (
        state.obstacle is NoFitReason.REFUSED
        and model.scheme_type.is_joint
        and not state.scene.is_binary
    ):
        return _NOT_JOINT
    if state.part and not (state.fit and state.fit.has_fit):
        return None  # Another problem is the impossible one.
    if result and result.solution.remark is Remark.UNCERTIFIED and result.dataset.far:
        return _TOO_FAR
    for cause in (state.obstacle, result and result.solution.remark, result and result.status):
        if cause in known:
            return known[cause]
    under_way = state.run is not None and not state.run.at_end
    if result and not state.scene.hand and ignored_class(result, state.training) is not None:
        return _IGNORED
    return _NO_LINE if result and not result.has_line and not under_way else None
