"""What to minimise and how: the one table of options.

The arguments of `fit`, the flags, the keys of scene and lesson files and the controls are all made
from `ModelSpec`'s fields. Files rely on the defaults, so a default never changes.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from numbers import Integral, Real
from typing import Any, Literal, NamedTuple, Protocol

from marginviz.learn.errors import InputError
from marginviz.learn.kernels import KERNELS, MOST_DEGREE, Kernel
from marginviz.learn.objective.conventions import CONVENTIONS, LECTURE
from marginviz.learn.objective.losses import HINGE, LOSSES, Loss
from marginviz.learn.objective.regularisers import L2, NONE, REGULARISERS, Regulariser
from marginviz.learn.prose import number
from marginviz.learn.scaling import SCALERS
from marginviz.learn.schemes import SCHEMES, OneVsRest, Scheme
from marginviz.learn.smo_needs import NOT_JOINTLY, smo_obstacle
from marginviz.learn.solvers.iterative.decay import DECAYS, NO_DECAY
from marginviz.learn.solvers.registry import SOLVERS
from marginviz.learn.solvers.solver import EXACT, Solver
from marginviz.learn.spelling import british, suggestion
from marginviz.learn.weights import BALANCED, ClassWeight, checked_class_weight

#: Beyond these, a strength differs from 0 or ∞ by less than floats can follow.
WEAKEST, STRONGEST = 1e-30, 1e30

JOINT_LOSSES = "hinge", "logistic"

Form = Literal["C", "lambda", "nu"]
_SYMBOLS = {"C": "C", "lambda": "λ", "nu": "ν"}
#: The values of other options that ν can go with, and how to say so.
NU_NEEDS = {
    "loss": ({HINGE.name}, "the hinge loss"),
    "regulariser": ({L2.name}, "the ℓ₂ regulariser"),
    "bias": ({"free"}, "a free bias"),
    "solver": ({EXACT, "smo"}, "the exact solver or SMO"),
}
#: Below this, ν is lost in the rounding of the points' total pull.
LEAST_NU = 1e-9


class Choice(Protocol):
    """One value of an option, as a menu shows it."""

    @property
    def title(self) -> str: ...

    @property
    def description(self) -> str: ...


class _Bias(NamedTuple):
    title: str
    description: str


BIASES = {
    "free": _Bias("Free", "b costs nothing. Only this gives the true maximum margin."),
    "penalised": _Bias("Penalised", "b counts inside R like any weight, as in LinearSVC."),
}


@dataclass(frozen=True)
class Option:
    """One of `choices`, or else a number of this `kind` from `low` to `high`."""

    title: str
    description: str
    default: Any
    choices: Mapping[str, Choice] = field(default_factory=dict)
    kind: type = str
    low: float = 0
    high: float = math.inf
    #: What None stands for, if that is the default.
    unset: str = ""

    @property
    def values(self) -> str:
        """What it can be, in words."""
        if self.choices:
            return f"one of {', '.join(self.choices)}"
        noun = "a whole number" if self.kind is int else "a number"
        if self.high < math.inf:
            return f"{noun} from {self.low:g} to {self.high:g}"
        return f"{noun} from {self.low:g} up" if self.kind is int else f"{noun} above {self.low:g}"

    def checked(self, name: str, value: Any) -> Any:
        """The value as a plain str, int or float."""
        if value is None and self.unset:
            return None
        if self.choices:
            if isinstance(value, str) and (choice := british(str(value))) in self.choices:
                return choice
            raise InputError(
                f"There is no {name} {value!r}.{suggestion(value, self.choices)} "
                f"Choose from {', '.join(self.choices)}."
            )
        fits = _is_number(value) and self.low <= value <= self.high
        if fits and (isinstance(value, Integral) if self.kind is int else 0 < value < math.inf):
            return self.kind(value)
        raise InputError(f"The {name.replace('_', ' ')} must be {self.values}, not {value!r}.")


def _option(default: Any, title: str, description: str, **details: Any) -> Any:
    return field(default=default, metadata={Option: Option(title, description, default, **details)})


@dataclass(frozen=True)
class ModelSpec:
    """`strength` is C, λ or ν, as `form` says. A hard margin overrides C or λ, but remembers it."""

    loss: str = _option(
        "hinge", "Loss", "What each point costs, given its m = y·f(x).", choices=LOSSES
    )
    regulariser: str = _option(
        "l2", "Regulariser", "R, which charges for large weights.", choices=REGULARISERS
    )
    form: Form = "C"
    strength: float = 1.0
    hard: bool = False
    bias: str = _option("free", "Bias b", "Whether b counts inside R.", choices=BIASES)
    scale: str = _option(
        "none",
        "Feature scaling",
        "Scale the features before fitting. w and b are still given in the data's units.",
        choices=SCALERS,
    )
    solver: str = _option(
        "exact", "Solver", "Jump to the optimum, or take steps towards it.", choices=SOLVERS
    )
    learning_rate: float | None = _option(
        None, "Rate η", "The learning rate of a descent.", kind=float, unset="automatic"
    )
    decay: str = _option(
        NO_DECAY, "Rate at step t", "How a descent's rate falls, step by step.", choices=DECAYS
    )
    batch_size: int = _option(
        1, "Batch", "How many points a stochastic step takes the mean of.", kind=int, low=1
    )
    steps: int | None = _option(
        None, "Steps", "The most steps that a descent takes.", kind=int, unset="as needed"
    )
    seed: int = _option(0, "Seed", "Another seed shuffles the points differently.", kind=int)
    kernel: str = _option("linear", "Kernel", "For when no line will do.", choices=KERNELS)
    degree: int = _option(
        2, "Degree", "The polynomial kernel's highest power.", kind=int, low=1, high=MOST_DEGREE
    )
    gamma: float = _option(
        1.0,
        "γ",
        "A larger γ lets the boundary bend more sharply. It depends on the data's units.",
        kind=float,
        low=WEAKEST,
        high=STRONGEST,
    )
    multiclass: str = _option(
        OneVsRest.name,
        "Several classes",
        "How three or more classes are told apart. Two classes ignore it.",
        choices=SCHEMES,
    )
    class_weight: ClassWeight = None
    convention: str = _option(
        LECTURE.name,
        "Convention",
        "The textbook's has ½‖w‖² and natural logarithms, so that C is scikit-learn's.",
        choices=CONVENTIONS,
    )

    def __post_init__(self) -> None:
        values = vars(self)  # They are tidied in place, before anyone has seen them.
        values.update({name: each.checked(name, values[name]) for name, each in OPTIONS.items()})
        if self.form not in tuple(_SYMBOLS):
            raise InputError(f"There is no form {self.form!r}. Choose from C, lambda, nu.")
        values["strength"] = _checked_strength(self.form, self.strength)
        if self.form == "nu" and self.hard:
            values.update(self._in_form("C"))
        if self.form == "nu" and (obstacle := self.nu_obstacle):
            raise InputError(f"{obstacle} Give C or λ instead.")
        values["class_weight"] = checked_class_weight(self.class_weight)
        if self.hard and (obstacle := self.hard_margin_obstacle):
            raise InputError(f"C = ∞ is the hard margin. {obstacle}")
        if own_loss := self.solver_type.own_loss:
            values.update(loss=own_loss, regulariser=NONE.name, **self._in_form("lambda"))
        for name in ("loss", "regulariser"):
            if obstacle := self.obstacle(name, values[name]):
                raise InputError(obstacle)
        if self.solver_type.solves_dual and (obstacle := smo_obstacle(values, self.lam)):
            raise InputError(obstacle)

    def with_options(
        self,
        C: float | None = None,
        lam: float | None = None,
        nu: float | None = None,
        **options: Any,
    ) -> "ModelSpec":
        """Changed by options as users give them, with C or λ up to infinity."""
        if C is not None and lam is not None:
            raise InputError("Give C or lam, not both: they are one setting, with C = 1/λ.")
        if nu is not None and (C is not None or lam is not None):
            raise InputError("Give nu in place of C or lam, not beside it: they are one setting.")
        if nu is not None:
            options |= {"form": "nu", "strength": nu, "hard": False}
        elif _is_number(C) and math.inf == C:
            options["hard"] = True
        elif _is_number(lam) and lam == math.inf:
            options |= {"form": "C", "strength": 0.0, "hard": False}
        elif C is not None or lam is not None:
            form, strength = ("C", C) if lam is None else ("lambda", lam)
            options |= {"form": form, "strength": strength, "hard": False}
        return replace(self, **options)

    def with_form(self, form: Form) -> "ModelSpec":
        """The same strength, as C or λ. To or from ν that takes data, so it starts anew."""
        return replace(self, **self._in_form(form))

    def with_convention(self, convention: str) -> "ModelSpec":
        """With the C or λ that keeps the optimum where it is."""
        other = replace(self, convention=convention)
        if self.form == "nu" or self.strength_obstacle or not self.strength:
            return other
        factor = (self.loss_unit / self.penalty_unit) / (other.loss_unit / other.penalty_unit)
        strength = self.strength * factor if self.form == "C" else self.strength / factor
        return replace(other, strength=min(max(_tidied(strength), WEAKEST), STRONGEST))

    def at_strength(self, strength: float) -> "ModelSpec":
        """The soft-margin model with this C, λ or ν, whichever its form has."""
        return replace(self, strength=strength, hard=False)

    def options_of(self, user: type[Solver] | type[Kernel]) -> dict[str, Any]:
        """The values that a solver or a kernel asks for."""
        return {name: getattr(self, name) for name in user.options}

    @property
    def loss_function(self) -> Loss:
        return LOSSES[self.loss]

    @property
    def penalty_function(self) -> Regulariser:
        """No regulariser has a hold on a loss that ignores the length of w."""
        return NONE if self.loss_function.scale_free else REGULARISERS[self.regulariser]

    @property
    def loss_unit(self) -> float:
        """The convention's loss over `loss_function`'s."""
        return CONVENTIONS[self.convention].loss_unit(self.loss)

    @property
    def penalty_unit(self) -> float:
        """The convention's R over `penalty_function`'s."""
        return CONVENTIONS[self.convention].penalty_unit(self.penalty_function.name)

    @property
    def solver_type(self) -> type[Solver]:
        return SOLVERS[self.solver]

    @property
    def kernel_type(self) -> type[Kernel]:
        return KERNELS[self.kernel]

    @property
    def scheme_type(self) -> type[Scheme]:
        return SCHEMES[self.multiclass]

    @property
    def is_linear(self) -> bool:
        return self.kernel_type.is_linear

    @property
    def symbol(self) -> str:
        return _SYMBOLS[self.form]

    @property
    def C(self) -> float:
        """NaN for a ν, whose C depends on the data: a result has it."""
        return {"C": self.strength, "lambda": reciprocal(self.strength)}.get(self.form, math.nan)

    @property
    def lam(self) -> float:
        return self.strength if self.form == "lambda" else reciprocal(self.C)

    @property
    def description(self) -> str:
        """Such as "hinge, C = 2". The usual ℓ₂, free bias and no scaling go unsaid."""
        parts = [self.loss, self.kernel_type.describe(**self.options_of(self.kernel_type))]
        if not self.strength_obstacle:
            parts += [
                self.penalty_function.title * self.penalty_function.has_kinks,
                "hard margin" if self.hard else f"{self.symbol} = {number(self.strength)}",
                "b penalised" * (self.bias != "free"),
                self.convention * (self.convention != LECTURE.name),
            ]
        if self.class_weight:
            parts.append(BALANCED if self.class_weight == BALANCED else "weighted")
        return ", ".join(filter(None, [*parts, "scaled" * (self.scale != "none")]))

    def obstacle(self, name: str, value: str) -> str | None:
        """Why an option cannot have this value beside the kernel, if it cannot."""
        if name == "loss" and LOSSES[value].method == "sweep" and not self.is_linear:
            return "The 0-1 loss can be minimised only for a straight line. Use the linear kernel."
        kernel = self.kernel_type
        if name == "regulariser" and REGULARISERS[value].has_kinks and not kernel.has_own_axes:
            return (
                f"The {kernel.name.upper()} kernel's features have no natural axes, "
                "so ℓ₁ means nothing there. Use ℓ₂."
            )
        return None

    @property
    def joint_obstacle(self) -> str | None:
        """Why this model cannot fit several classes jointly, if it cannot."""
        if self.form == "nu":
            return "ν has no joint form. Give C or λ, or else use one-vs-rest or one-vs-one."
        if self.solver_type.solves_dual:
            return NOT_JOINTLY
        if self.loss in JOINT_LOSSES or self.solver_type.own_loss:
            return None
        return (
            f"The {self.loss} loss has no joint form. Use the hinge loss (Crammer and Singer's "
            "SVM) or the logistic loss (the softmax), or else one-vs-rest or one-vs-one."
        )

    @property
    def hard_margin_obstacle(self) -> str | None:
        """Why this model cannot have a hard margin, if it cannot."""
        if self.loss != HINGE.name:
            return "It needs the hinge loss."
        if self.solver_type.takes_steps and not self.solver_type.solves_dual:
            return "It needs the exact solver or SMO: descent has no finite objective to follow."
        return None

    @property
    def nu_obstacle(self) -> str | None:
        """Why this model's strength cannot be given as ν, if it cannot."""
        lacks = [words for name, (ok, words) in NU_NEEDS.items() if getattr(self, name) not in ok]
        return f"ν needs {' and '.join(lacks)}." if lacks else None

    @property
    def start_obstacle(self) -> str | None:
        """Why this model's solver cannot start from a given line, if it cannot."""
        if self.solver_type.solves_dual:
            return "SMO starts at α = 0, and not from a line. Use gd or sgd for that."
        if not self.solver_type.takes_steps:
            return "The exact solver has no start. Use the solver gd, sgd or perceptron."
        return None if self.is_linear else "A start is a line, so it needs the linear kernel."

    @property
    def strength_obstacle(self) -> str | None:
        """Why every strength gives this model the same fit, if it does."""
        if self.loss_function.scale_free:
            return (
                f"This loss ignores the length of w, so {self.symbol} changes nothing. Try another."
            )
        if self.regulariser == NONE.name:
            return f"Without a regulariser {self.symbol} changes nothing. Choose ℓ₁ or ℓ₂."
        return None

    def _in_form(self, form: Form) -> dict[str, Any]:
        if form == self.form:
            return {}
        if form == "nu":
            return {"form": form, "strength": 0.5}
        is_known = self.strength and self.form != "nu"
        return {"form": form, "strength": _tidied(reciprocal(self.strength)) if is_known else 1.0}


#: All but the strength, which users give as C, λ or ν, and the weights of their own classes.
OPTIONS: dict[str, Option] = {
    each.name: each.metadata[Option] for each in fields(ModelSpec) if each.metadata
}


def reciprocal(value: float) -> float:
    return 1 / value if value else math.inf


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _tidied(strength: float) -> float:
    """Rounding alone can keep 1/(1/49) from coming back to 49."""
    short = float(f"{strength:.12g}")
    return short if math.isclose(short, strength, rel_tol=1e-15) else strength


def _checked_strength(form: Form, value: float) -> float:
    symbol = _SYMBOLS[form]
    if form == "nu" and not (_is_number(value) and LEAST_NU <= value <= 1):
        raise InputError(f"ν must be a number from {LEAST_NU:g} to 1, not {value!r}.")
    if not (_is_number(value) and (value == 0 or WEAKEST <= value <= STRONGEST)):
        raise InputError(
            f"{symbol} must be 0, or a number from {WEAKEST:g} to {STRONGEST:g}, not {value!r}."
        )
    return float(value)
