"""The user's choice of what to minimise and how, checked once on construction."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Literal

from marginviz.learn.errors import InputError
from marginviz.learn.kernels import KERNELS, LINEAR, MOST_DEGREE
from marginviz.learn.objective.losses import HINGE, LOSSES
from marginviz.learn.objective.regularisers import REGULARISERS
from marginviz.learn.scaling import SCALERS
from marginviz.learn.solvers.iterative import ITERATIVE_SOLVERS

EXACT = "exact"
SOLVERS = (EXACT, *ITERATIVE_SOLVERS)
BIASES = ("free", "penalised")
#: Beyond these, a strength differs from 0 or ∞ by less than floats can follow.
WEAKEST, STRONGEST = 1e-30, 1e30

Form = Literal["C", "lambda"]


def reciprocal(value: float) -> float:
    return 1 / value if value else math.inf


@dataclass(frozen=True)
class ModelSpec:
    """`strength` is C or λ, as `form` says. A hard margin overrides it, but remembers it."""

    loss: str = "hinge"
    regulariser: str = "l2"
    form: Form = "C"
    strength: float = 1.0
    hard: bool = False
    bias: str = "free"
    scale: str = "none"
    solver: str = EXACT
    learning_rate: float | None = None
    steps: int | None = None
    seed: int = 0
    kernel: str = LINEAR
    degree: int = 2
    gamma: float = 1.0

    def __post_init__(self) -> None:
        _check_name("loss", self.loss, LOSSES)
        _check_name("regulariser", self.regulariser, REGULARISERS)
        _check_name("form", self.form, ("C", "lambda"))
        _check_name("bias", self.bias, BIASES)
        _check_name("scale", self.scale, SCALERS)
        _check_name("solver", self.solver, SOLVERS)
        _check_strength(self.symbol, self.strength)
        rate = self.learning_rate
        if rate is not None and not (_is_number(rate) and 0 < rate < math.inf):
            raise InputError(f"The learning rate must be a number above 0, not {rate!r}.")
        for name, count in (("number of steps", self.steps or 0), ("seed", self.seed)):
            if not (isinstance(count, Integral) and _is_number(count) and count >= 0):
                raise InputError(f"The {name} must be a whole number from 0 up, not {count!r}.")
        self._check_kernel()
        if self.hard and (obstacle := self.hard_margin_obstacle):
            raise InputError(f"C = ∞ is the hard margin. {obstacle}")

    def _check_kernel(self) -> None:
        _check_name("kernel", self.kernel, (LINEAR, *KERNELS))
        degree = self.degree
        if not (isinstance(degree, Integral) and _is_number(degree) and 1 <= degree <= MOST_DEGREE):
            raise InputError(
                f"The degree must be a whole number from 1 to {MOST_DEGREE}, not {degree!r}."
            )
        if not (_is_number(self.gamma) and WEAKEST <= self.gamma <= STRONGEST):
            raise InputError(
                f"gamma must be a number from {WEAKEST:g} to {STRONGEST:g}, not {self.gamma!r}."
            )
        if obstacle := loss_obstacle(self.kernel, self.loss) or regulariser_obstacle(
            self.kernel, self.regulariser
        ):
            raise InputError(obstacle)

    @property
    def is_curved(self) -> bool:
        return self.kernel != LINEAR

    @property
    def symbol(self) -> str:
        return "C" if self.form == "C" else "λ"

    @property
    def C(self) -> float:
        return self.strength if self.form == "C" else reciprocal(self.strength)

    @property
    def lam(self) -> float:
        return reciprocal(self.strength) if self.form == "C" else self.strength

    @property
    def hard_margin_obstacle(self) -> str | None:
        """Why this model cannot have a hard margin, if it cannot."""
        if self.loss != HINGE.name:
            return "It needs the hinge loss."
        if self.solver != EXACT:
            return "It needs the exact solver: descent has no finite objective to follow."
        return None


def loss_obstacle(kernel: str, loss: str) -> str | None:
    if kernel != LINEAR and LOSSES[loss].method == "sweep":
        return "The 0-1 loss can be minimised only for a straight line. Use the linear kernel."
    return None


def regulariser_obstacle(kernel: str, regulariser: str) -> str | None:
    if (
        kernel != LINEAR
        and REGULARISERS[regulariser].has_kinks
        and not KERNELS[kernel].has_own_axes
    ):
        return "The RBF kernel's features have no natural axes, so ℓ₁ means nothing there. Use ℓ₂."
    return None


def strength_options(C: float | None, lam: float | None) -> dict[str, Any]:
    """The `ModelSpec` fields for a C or a λ as users give them, infinity included."""
    if C is not None and lam is not None:
        raise InputError("Give C or lam, not both: they are one setting, with C = 1/λ.")
    if lam is not None:
        infinite = _is_number(lam) and lam == math.inf
        form, strength = ("C", 0.0) if infinite else ("lambda", lam)
        return {"form": form, "strength": strength, "hard": False}
    if C is None:
        return {}
    if _is_number(C) and math.isinf(C) and C > 0:
        return {"hard": True}
    return {"form": "C", "strength": C, "hard": False}


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _check_name(option: str, name: object, known: Collection[str]) -> None:
    if not isinstance(name, str) or name not in known:
        raise InputError(f"There is no {option} {name!r}. Choose from {', '.join(known)}.")


def _check_strength(symbol: str, value: float) -> None:
    if not (_is_number(value) and (value == 0 or WEAKEST <= value <= STRONGEST)):
        raise InputError(
            f"{symbol} must be 0, or a number from {WEAKEST:g} to {STRONGEST:g}, not {value!r}."
        )
