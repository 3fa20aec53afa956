"""For each awkward state: a headline, and where there is one, an edit that leads out of it."""

from collections.abc import Callable
from typing import NamedTuple

from marginviz.explain.classes import ignored_class
from marginviz.explain.diagnostics import TRY_FREE_BIAS, TRY_SCALING, TRY_SMALLER_GAMMA
from marginviz.explain.nu import parting_nu
from marginviz.explain.status import MORE_STEPS
from marginviz.explain.units import is_scaled
from marginviz.learn.kernels import LINEAR
from marginviz.learn.nu import rounded_down
from marginviz.learn.objective.losses import HINGE, LOGISTIC
from marginviz.learn.objective.regularisers import L2
from marginviz.learn.result import Result
from marginviz.learn.schemes import OneVsRest
from marginviz.learn.solvers.iterative.perceptron import PerceptronAlgorithm
from marginviz.learn.solvers.iterative.smo import MOST_ROWS
from marginviz.learn.solvers.solution import Remark, Status
from marginviz.learn.solvers.solver import EXACT
from marginviz.learn.weights import BALANCED
from marginviz.scene import edits
from marginviz.scene.fit_state import FitState, NoFitReason
from marginviz.scene.scene import Scene
from marginviz.scene.strength_edits import nu_limit


class Advice(NamedTuple):
    headline: str
    offer: str = ""
    remedy: Callable[[Scene], Scene] | None = None
    #: There is a picture worth seeing as it is, so the advice can be waved away.
    is_optional: bool = False


def _regularise(scene: Scene) -> Scene:
    return edits.with_model(scene, regulariser=L2.name, strength=scene.model.strength or 1.0)


def _scale(scene: Scene) -> Scene:
    return edits.with_model(scene, scale="standard")


def _loosen(scene: Scene) -> Scene:
    model = scene.model
    strength = model.strength * 10 if model.form == "C" else model.strength / 10
    return edits.with_model(scene, strength=strength or 1.0)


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
    Remark.UNCERTIFIED: Advice("This line is not proved optimal.", "Scale the features", _scale),
}
#: By the words in the status. Diagnosing again would take a pass over the data on every frame.
_SUGGESTED = {
    TRY_SCALING: Advice("The features’ units are shaping this fit.", "Scale the features", _scale),
    TRY_SMALLER_GAMMA: Advice(
        "γ is too large for these points.",
        "Divide γ by 10",
        lambda scene: edits.with_model(scene, gamma=scene.model.gamma / 10),
    ),
    TRY_FREE_BIAS: Advice(
        "The penalty on b is shaping this fit.",
        "Free the bias",
        lambda scene: edits.with_model(scene, bias="free"),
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


def _about_nu(state: FitState) -> Advice | None:
    def use(nu: float) -> tuple[str, Callable[[Scene], Scene]]:
        return f"Use ν = {nu:g}", lambda scene: edits.with_model(scene, strength=nu)

    result, limit = state.result, nu_limit(state.scene)
    if state.obstacle is NoFitReason.REFUSED and state.scene.model.strength > limit:
        return Advice("ν is too large for these classes.", *use(rounded_down(limit)))
    if result is None or result.has_fit:
        return None
    if nu := parting_nu(result):
        return Advice("The reduced hulls still meet.", *use(nu))
    return Advice(
        "No ν parts the reduced hulls.",
        "Use C",
        lambda scene: edits.with_model(scene, form="C", strength=1.0),
    )


def advise(state: FitState) -> Advice | None:
    result, known = state.result, _ADVICE if state.scene.model.is_linear else _WITH_A_KERNEL
    model = state.scene.model
    if state.is_concealed:
        return None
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
    if model.form == "nu" and (advice := _about_nu(state)):
        return advice
    if result and result.solution.remark is Remark.UNCERTIFIED and result.dataset.far:
        return _TOO_FAR
    if result and result.solution.remark is Remark.UNCERTIFIED and is_scaled(model):
        return Advice(known[Remark.UNCERTIFIED].headline)
    for cause in (state.obstacle, result and result.solution.remark, result and result.status):
        if cause in known:
            return known[cause]
    under_way = state.run is not None and not state.run.at_end
    if result and not state.scene.hand and ignored_class(result, state.training) is not None:
        return _IGNORED
    if result and not result.has_line and not under_way:
        return _NO_LINE if state.scene.hand or state.run else _without_line(result)
    for words, advice in _SUGGESTED.items():
        if words in state.message:
            return advice._replace(is_optional=True)
    return _more_steps(state)


def _without_line(result: Result) -> Advice:
    problem, model = result.problem, result.model
    if problem.loss_weight == 0 or (problem.is_regularised and problem.regulariser.has_kinks):
        return _NO_LINE._replace(
            offer="Raise C" if model.form == "C" else f"Lower {model.symbol}", remedy=_loosen
        )
    # The smooth losses all give w = 0 together, when the classes have the same mean.
    if model.loss_function is not HINGE:
        return _NO_LINE
    return _NO_LINE._replace(
        offer="Try the logistic loss",
        remedy=lambda scene: edits.with_option(scene, "loss", LOGISTIC.name),
    )


def _more_steps(state: FitState) -> Advice | None:
    run, result = state.run, state.result
    if not (run and run.at_end and result and result.status is Status.STEP_LIMIT):
        return None
    if MORE_STEPS not in state.message:
        return None
    steps = 10 * max(run.step, 1)
    return Advice(
        "The descent ran out of steps.",
        f"Allow {steps:,} steps",
        lambda scene: edits.with_model(scene, steps=steps),
        is_optional=True,
    )
