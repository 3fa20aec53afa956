"""The public functions."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from marginviz.explain.status import explain
from marginviz.learn.arrays import Floats, Indices
from marginviz.learn.errors import InputError
from marginviz.learn.inputs import as_features, as_labels
from marginviz.learn.model_spec import ModelSpec, strength_options
from marginviz.learn.result import Result
from marginviz.learn.training import train
from marginviz.learn.training_setup import prepare


class Fit:
    """A fitted line f(x) = w·x + b, as `fit` returns it."""

    def __init__(self, result: Result, classes: NDArray[Any]) -> None:
        self._result, self._classes = result, classes

    @cached_property
    def w(self) -> Floats:
        """The weights, in the data's units. With a kernel, those of its features."""
        return self._result.w.copy()

    @property
    def b(self) -> float:
        return self._result.b

    @property
    def status(self) -> str:
        """One of optimal, not_separable, no_minimum, diverged and step_limit."""
        return self._result.status.value

    @cached_property
    def message(self) -> str:
        """What the status means here, and what to try."""
        return explain(self._result)

    @property
    def objective(self) -> float:
        """In the form that was asked for, C or λ, and on the scaled features."""
        return self._result.objective

    @property
    def margin(self) -> float:
        """1/‖w‖, which is infinite for w = 0."""
        return self._result.margin

    @cached_property
    def support(self) -> Indices:
        """The rows with m ≤ 1, for the hinge and the squared hinge."""
        return np.flatnonzero(self._result.support)

    @property
    def alpha(self) -> Floats:
        """For ℓ2 hinge the α of w = Σαyx. Otherwise each row's pull, |loss′(m)|."""
        return self._result.alpha

    @property
    def slack(self) -> Floats:
        """max(0, 1 − m) for each row."""
        return self._result.slack

    def decision_function(self, X: ArrayLike) -> Floats:
        """f(x) for each row."""
        features = as_features(X)
        columns = self._result.setup.X.shape[1]
        if features.shape[1] != columns:
            raise InputError(
                f"X must have {columns} columns, as in the fit, but its shape is {np.shape(X)}."
            )
        return self._result.classifier.scores(features)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The label of each row: the positive class where f(x) > 0."""
        return self._classes.take(self.decision_function(X) > 0)

    def __repr__(self) -> str:
        return f"Fit(w={np.array2string(self.w, separator=', ')}, b={self.b:.8g}, {self.status})"


def fit(
    X: ArrayLike,
    y: ArrayLike,
    loss: str = "hinge",
    regulariser: str = "l2",
    C: float | None = None,
    *,
    lam: float | None = None,
    bias: str = "free",
    scale: str = "none",
    solver: str = "exact",
    learning_rate: float | None = None,
    steps: int | None = None,
    seed: int = 0,
    kernel: str = "linear",
    degree: int = 2,
    gamma: float = 1.0,
) -> Fit:
    """Minimise R(w) + C·Σ loss(m), or Σ loss(m) + lam·R(w), where m = y·(w·x + b).

    X is n × d. y holds two labels, of which the later in sorted order is +1. C is 1 unless it
    or `lam` is given, and C = inf is the hard margin. With a "poly" or "rbf" kernel, x stands
    for its features. Bad arguments raise a ValueError.
    """
    model = _model(
        C,
        lam,
        loss=loss,
        regulariser=regulariser,
        bias=bias,
        scale=scale,
        solver=solver,
        learning_rate=learning_rate,
        steps=steps,
        seed=seed,
        kernel=kernel,
        degree=degree,
        gamma=gamma,
    )
    features = as_features(X)
    signs, classes = as_labels(y, len(features))
    return Fit(train(prepare(model, features, signs)), classes)


def show(X: ArrayLike, y: ArrayLike, **options: Any) -> None:
    """Open the window on points with one or two features. The options are those of `fit`.

    It returns when the window is closed, or at once if Qt's event loop is already running.
    """
    from marginviz.gui.launch import open_window
    from marginviz.scene.scene import scene_of_arrays

    model = _model(**options)
    features = as_features(X)
    signs, classes = as_labels(y, len(features))
    names = [str(name) for name in getattr(X, "columns", ())]
    open_window(scene_of_arrays(features, signs, (str(classes[0]), str(classes[1])), names, model))


def _model(C: float | None = None, lam: float | None = None, **options: Any) -> ModelSpec:
    return replace(ModelSpec(**options), **strength_options(C, lam))
