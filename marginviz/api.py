"""The public functions."""

import inspect
import textwrap
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from marginviz.explain.status import explain
from marginviz.learn.arrays import Floats, Indices
from marginviz.learn.errors import InputError
from marginviz.learn.inputs import as_dataset, as_features
from marginviz.learn.model_spec import OPTIONS, ModelSpec
from marginviz.learn.result import Result
from marginviz.learn.training import train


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
        columns = self._result.dataset.X.shape[1]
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
    **options: Any,
) -> Fit:
    """Minimise R(w) + C·Σ loss(m), or Σ loss(m) + lam·R(w), where m = y·(w·x + b).

    With a kernel, x stands for its features. Bad arguments raise a ValueError.

    Parameters
    ----------
    X : array-like of n rows and d columns
        The points. A flat list is one feature.
    y : array-like of n labels
        Any two labels. The later in sorted order is +1.
    C : a number, default 1 unless lam is given
        The weight of the losses. inf is the hard margin. scikit-learn's C for the SVM is half.
    lam : a number, in place of C
        The weight of the regulariser, which is 1/C.
    """
    if unknown := options.keys() - OPTIONS.keys():
        raise TypeError(f"fit() got an unexpected keyword argument {unknown.pop()!r}")
    model = ModelSpec().with_options(C, lam, loss=loss, regulariser=regulariser, **options)
    dataset, classes = as_dataset(X, y)
    return Fit(train(model, dataset), classes)


def show(X: ArrayLike, y: ArrayLike, **options: Any) -> None:
    """Open the window on points with one or two features. The options are those of `fit`.

    It returns when the window is closed, or at once if Qt's event loop is already running.
    """
    from marginviz.gui.launch import open_window
    from marginviz.scene.scene import scene_of_dataset

    model, names = ModelSpec().with_options(**options), getattr(X, "columns", ())
    open_window(scene_of_dataset(as_dataset(X, y)[0], [str(name) for name in names], model))


def _describe_options(function: Any) -> None:
    """Spell `**options` out in the signature and the docstring, for `help` and for editors."""
    signature = inspect.signature(function)
    *named, _ = signature.parameters.values()
    lines = [inspect.getdoc(function) or ""]
    for name, option in OPTIONS.items():
        if name not in signature.parameters:
            named.append(inspect.Parameter(name, named[-1].KEYWORD_ONLY, default=option.default))
        lines.append(f"{name} : {option.values}, default {option.unset or repr(option.default)}")
        lines.append(textwrap.indent(option.description, "    "))
    function.__signature__, function.__doc__ = signature.replace(parameters=named), "\n".join(lines)


_describe_options(fit)
