"""The regularisers R, and their registry."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from marginviz.learn.arrays import Floats


class Regulariser(ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    description: ClassVar[str]
    #: TeX for R(w), and for the term that a penalised bias adds.
    tex: ClassVar[str] = ""
    bias_tex: ClassVar[str] = ""
    has_kinks: ClassVar[bool] = False

    @abstractmethod
    def value(self, w: Floats) -> Floats:
        """R along the last axis, so that a whole grid of weights can be passed."""

    @abstractmethod
    def gradient(self, w: Floats) -> Floats: ...

    def __reduce__(self) -> str:
        """They are compared by identity, so a pickle refers to this module's own."""
        return self.name.upper()


class NoRegulariser(Regulariser):
    """0."""

    name = "none"
    title = "None"
    description = "Minimise the loss alone."

    def value(self, w: Floats) -> Floats:
        return np.zeros(w.shape[:-1])

    def gradient(self, w: Floats) -> Floats:
        return np.zeros_like(w)


class Lasso(Regulariser):
    """Σ|wₖ|, with sign(0) = 0."""

    name = "l1"
    title = "ℓ₁"
    description = "The sum of |wₖ|. It drives weak weights to exactly zero."
    tex = r"\|\mathbf{w}\|_1"
    bias_tex = "|b|"
    has_kinks = True

    def value(self, w: Floats) -> Floats:
        return np.asarray(np.abs(w).sum(axis=-1))

    def gradient(self, w: Floats) -> Floats:
        return np.sign(w)


class Ridge(Regulariser):
    """Σwₖ², with no ½."""

    name = "l2"
    title = "ℓ₂"
    description = "The sum of wₖ². A short w means a wide margin."
    tex = r"\|\mathbf{w}\|^2"
    bias_tex = "b^2"

    def value(self, w: Floats) -> Floats:
        return np.asarray((w * w).sum(axis=-1))

    def gradient(self, w: Floats) -> Floats:
        return 2 * w


NONE, L1, L2 = NoRegulariser(), Lasso(), Ridge()

REGULARISERS: dict[str, Regulariser] = {each.name: each for each in (NONE, L1, L2)}
