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
from marginviz.learn.multiclass_result import MulticlassResult, SeparateResult
from marginviz.learn.result import Result
from marginviz.learn.training import train


class Fit:
    """A fitted line f(x) = w·x + b, as `fit` returns it, or for more than two classes several.

    Then w has a row for each: for a class, or with one-vs-one for a pair of them, from (0, 1) on.
    b and the margin have an entry for each row of w, and α, slack and f(x) a column.
    """

    def __init__(self, result: Result, classes: NDArray[Any]) -> None:
        self._result, self._classes = result, classes

    @property
    def classes(self) -> NDArray[Any]:
        """The labels, in sorted order."""
        return self._classes.copy()

    @cached_property
    def w(self) -> Floats:
        """The weights, in the data's units. With a kernel, those of its features."""
        w = self._result.coefficients[:, :-1].copy()
        return w if len(w) > 1 else w[0]

    @property
    def b(self) -> Any:
        return _one_or_many(self._result.coefficients[:, -1])

    @property
    def status(self) -> str:
        """One of optimal, not_separable, no_minimum, diverged and step_limit: the worst."""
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
    def margin(self) -> Any:
        """1/‖w‖, which is infinite for w = 0."""
        return _one_or_many([row.margin for row in self._result.classifier.each_row])

    @cached_property
    def support(self) -> Indices:
        """The rows with m ≤ 1 in any problem, for the hinge and the squared hinge."""
        return np.flatnonzero(self._result.support)

    @property
    def alpha(self) -> Floats:
        """For ℓ2 hinge the α of w = Σαyx. Otherwise each row's pull, |loss′(m)|."""
        result = self._result
        return result.alphas if isinstance(result, MulticlassResult) else result.alpha

    @property
    def slack(self) -> Floats:
        """max(0, 1 − m) for each row. A joint fit has one m a row."""
        result = self._result
        return result.by_problem("slack") if isinstance(result, SeparateResult) else result.slack

    def decision_function(self, X: ArrayLike) -> Floats:
        """f(x) for each row."""
        return self._result.classifier.scores(self._features(X))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The label of each row. Of two classes, it is the later one where f(x) > 0."""
        return self._classes.take(self._result.classifier.predict(self._features(X)))

    def __repr__(self) -> str:
        if len(self._classes) > 2:
            scheme, (rows, features) = self._result.model.multiclass, self.w.shape
            shape = f"w of {rows} × {features}"
            return f"Fit({len(self._classes)} classes, {scheme}, {shape}, {self.status})"
        return f"Fit(w={np.array2string(self.w, separator=', ')}, b={self.b:.8g}, {self.status})"

    def _features(self, X: ArrayLike) -> Floats:
        features = as_features(X)
        columns = self._result.dataset.X.shape[1]
        if features.shape[1] != columns:
            raise InputError(
                f"X must have {columns} columns, as in the fit, but its shape is {np.shape(X)}."
            )
        return features


def _one_or_many(values: ArrayLike) -> float | Floats:
    array = np.array(values, dtype=float)
    return array if len(array) > 1 else float(array[0])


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
        From 2 to 100 different ones. Of two, the later in sorted order is +1.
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
    """Open the window on these points. The options are those of `fit`.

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
