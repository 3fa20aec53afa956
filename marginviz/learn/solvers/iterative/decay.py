"""Learning rates that fall with the number t of the step, which counts from 1."""

import math
from collections.abc import Callable
from typing import NamedTuple


class Decay(NamedTuple):
    title: str
    description: str
    #: What η is divided by.
    divisor: Callable[[int], float]


NO_DECAY = "none"

DECAYS = {
    NO_DECAY: Decay("η", "The rate does not decay.", lambda _: 1.0),
    "inverse": Decay("η/t", "Step t has the rate η/t, which soon becomes small.", float),
    "inverse-sqrt": Decay("η/√t", "Step t has the rate η/√t, which falls gently.", math.sqrt),
}
