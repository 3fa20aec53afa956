"""The two ways of writing the objective. They differ by constant factors on its two terms."""

import math
from collections.abc import Mapping
from typing import NamedTuple


class Convention(NamedTuple):
    """A unit multiplies the loss or regulariser of that name. The others are left as they are."""

    name: str
    title: str
    description: str
    loss_units: Mapping[str, float] = {}
    penalty_units: Mapping[str, float] = {}

    def loss_unit(self, loss: str) -> float:
        return self.loss_units.get(loss, 1.0)

    def penalty_unit(self, regulariser: str) -> float:
        return self.penalty_units.get(regulariser, 1.0)


LECTURE = Convention(
    "lecture", "Lecture: ‖w‖² and log₂", "ℓ₂ has no ½, and the logistic loss is in base 2."
)
TEXTBOOK = Convention(
    "textbook",
    "Textbook: ½‖w‖² and ln",
    "ℓ₂ has a ½, and the logistic loss is in base e. C is then scikit-learn's and LIBSVM's.",
    {"logistic": math.log(2)},
    {"l2": 0.5},
)

CONVENTIONS = {each.name: each for each in (LECTURE, TEXTBOOK)}
