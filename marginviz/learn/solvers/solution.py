"""What a solver hands back."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum, auto

import numpy as np

from marginviz.learn.arrays import Floats


class Status(StrEnum):
    OPTIMAL = "optimal"
    NOT_SEPARABLE = "not_separable"
    NO_MINIMUM = "no_minimum"
    DIVERGED = "diverged"
    STEP_LIMIT = "step_limit"


_FROM_BEST = (
    Status.OPTIMAL,
    Status.STEP_LIMIT,
    Status.NO_MINIMUM,
    Status.DIVERGED,
    Status.NOT_SEPARABLE,
)


class Remark(Enum):
    """Something that a solver learnt, and that the user should be told."""

    BIAS_INTERVAL = auto()
    MANY_MINIMISERS = auto()
    ZERO_LOSS = auto()
    TRIVIAL = auto()
    FEWEST_ERRORS = auto()
    TIES_ON_LINE = auto()
    UNCERTIFIED = auto()
    CONVERGED = auto()
    CLEAN_PASS = auto()
    FLAT = auto()
    NEVER_CLEAN = auto()


@dataclass(frozen=True, eq=False)
class Solution:
    """θ = (w, b) in the problem's units.

    `pull` is each point's dual variable, where it says more than |loss′(m)| does: at the
    hinge's kink, and for a hard margin, where it is the constraint's multiplier.
    An iterative solver also says how many `steps` it took.
    """

    theta: Floats
    status: Status
    pull: Floats | None = None
    remark: Remark | None = None
    steps: int | None = None
    #: Those of several binary problems, whose θ stand end to end in this one's.
    parts: tuple["Solution", ...] = ()
    #: From a solver of the dual, its own α, which builds w at every step.
    alpha: Floats | None = None
    #: Whether it is known that no other b is as good.
    is_bias_fixed: bool = False

    @classmethod
    def of_parts(cls, parts: Sequence["Solution"]) -> "Solution":
        """It has the status and the remark of the worst."""
        worst = max(parts, key=lambda part: _FROM_BEST.index(part.status))
        steps = None if worst.steps is None else max(part.steps or 0 for part in parts)
        theta = np.concatenate([part.theta for part in parts])
        return cls(theta, worst.status, None, worst.remark, steps, tuple(parts))


def uncertified(theta: Floats) -> Solution:
    """The best line that was found, where it could not be proved optimal."""
    finite = theta if np.isfinite(theta).all() else np.zeros(len(theta))
    return Solution(finite, Status.STEP_LIMIT, remark=Remark.UNCERTIFIED)
