"""The public functions."""

import inspect
import textwrap
import warnings
from collections.abc import Callable, Mapping
from functools import cached_property, wraps
from typing import Any, ParamSpec, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from marginviz.explain.status import explain
from marginviz.learn.arrays import Floats, Indices
from marginviz.learn.dataset import Dataset
from marginviz.learn.errors import InputError
from marginviz.learn.frames import Columns, columns_of
from marginviz.learn.inputs import as_dataset, as_features, as_start, named_class_weight
from marginviz.learn.model_spec import OPTIONS, ModelSpec
from marginviz.learn.multiclass_result import MulticlassResult, SeparateResult
from marginviz.learn.probabilities import probabilities, probability_obstacle
from marginviz.learn.result import Result
from marginviz.learn.spelling import suggestion
from marginviz.learn.training import descend, train
from marginviz.scene.edits import with_start
from marginviz.scene.scene import scene_of_dataset

#: The most weights that a repr lists.
_MOST_LISTED = 5

_P = ParamSpec("_P")
_R = TypeVar("_R")


class Fit:
    """A fitted line f(x) = w·x + b, as `fit` returns it, or for more than two classes several.

    Then w has a row for each: for a class, or with one-vs-one for a pair of them, from (0, 1) on.
    b and the margin have an entry for each row of w, and α, slack and f(x) a column.
    """

    def __init__(
        self, result: Result, dataset: Dataset, classes: NDArray[Any], columns: Columns = ()
    ) -> None:
        """The dataset has all the caller's rows, and holds out those of weight 0."""
        self._result, self._dataset, self._classes = result, dataset, classes
        self._columns = columns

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
        """In the form that was asked for, on the scaled features. For ν, the equivalent C's."""
        return self._result.objective

    @property
    def dual_objective(self) -> float | None:
        """For ℓ2 hinge the dual's value at `alpha`, which at the optimum equals `objective`."""
        return self._result.dual_objective

    @property
    def margin(self) -> Any:
        """1/‖w‖, which is infinite for w = 0."""
        return _one_or_many([row.margin for row in self._result.classifier.each_row])

    @cached_property
    def support(self) -> Indices:
        """The rows with m ≤ 1 in any problem, for the hinge and the squared hinge."""
        return self._dataset.places[0][self._result.support]

    @property
    def alpha(self) -> Floats:
        """For ℓ2 hinge the α of w = Σαyx. Otherwise each row's pull, |loss′(m)|."""
        result = self._result
        alpha = result.alphas if isinstance(result, MulticlassResult) else result.alpha
        return self._dataset.joined(alpha, 0.0)

    @property
    def slack(self) -> Floats:
        """max(0, 1 − m) for each row. A joint fit has one m a row."""
        result = self._result
        slack = result.by_problem("slack") if isinstance(result, SeparateResult) else result.slack
        if self._dataset.test_mask is None:
            return slack
        return self._dataset.joined(slack, np.maximum(0.0, 1 - self._margins(self._dataset.test)))

    def decision_function(self, X: Any) -> Floats:
        """f(x) for each row."""
        return self._result.classifier.scores(self._features(X))

    def predict(self, X: Any) -> NDArray[Any]:
        """The label of each row. Of two classes, it is the later one where f(x) > 0."""
        return self._classes.take(self._result.classifier.predict(self._features(X)))

    def predict_proba(self, X: Any) -> Floats:
        """For the logistic loss, each row's probabilities, with a column for each of `classes`."""
        if obstacle := probability_obstacle(self._result.model):
            raise InputError(obstacle)
        return probabilities(self._result.classifier, self._features(X))

    def __repr__(self) -> str:
        model, w = self._result.model, self.w
        parts = [] if model.is_linear else [f"{model.kernel} kernel"]
        if w.ndim > 1:
            parts += [f"{len(self._classes)} classes", model.multiclass]
        if w.ndim > 1 or not model.is_linear or len(w) > _MOST_LISTED:
            parts.append(f"w of {' × '.join(f'{size:,}' for size in w.shape)}")
        else:
            parts.append(f"w=[{', '.join(f'{weight + 0.0:.6g}' for weight in w)}]")
        if w.ndim == 1:
            parts.append(f"b={self.b + 0.0:.6g}")
        return f"Fit({', '.join(parts)}, {self.status})"

    def _repr_png_(self) -> bytes | None:
        """The window's picture, for a notebook. None for more than the window takes."""
        from marginviz.gui.app.preflight import CannotStart
        from marginviz.gui.launch import notebook_picture

        result = self._result
        try:
            scene = scene_of_dataset(result.dataset, [*map(str, self._columns)], result.model)
            return notebook_picture(scene, result)
        except InputError:
            return None
        except CannotStart as cause:
            warnings.warn(f"The fit cannot be drawn. {cause}", RuntimeWarning, stacklevel=2)
            return None

    def _features(self, X: Any) -> Floats:
        features, width = as_features(X, self._columns), self._dataset.X.shape[1]
        if features.shape[1] != width:
            raise InputError(
                f"X must have {width} columns, as in the fit, but its shape is {np.shape(X)}."
            )
        if not (isinstance(features, np.ndarray) or self._result.model.is_linear):
            raise InputError("A kernel cannot score a sparse X. Pass X.toarray().")
        return features

    def _margins(self, rows: Dataset) -> Floats:
        """Laid out as `slack` is, and infinite in a problem in which a row takes no part."""
        result = self._result
        scores = result.classifier.scores(rows.X)
        if isinstance(result, SeparateResult):
            y = np.column_stack([split.signs(rows.labels) for split in result.scheme.splits])
            return np.where(y == 0, np.inf, y * scores)
        if isinstance(result, MulticlassResult):
            return result.margins_and_losses(scores, rows.labels)[0]
        return rows.y * scores


def _one_or_many(values: ArrayLike) -> float | Floats:
    array = np.array(values, dtype=float)
    return array if len(array) > 1 else float(array[0])


def _taking_regularizer(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """The American keyword. Python itself refuses a call that gives both."""

    @wraps(function)
    def respelt(*arguments: Any, **options: Any) -> _R:
        given = {"regulariser": options.pop("regularizer")} if "regularizer" in options else {}
        return function(*arguments, **options, **given)

    return respelt


@_taking_regularizer
def fit(
    X: Any,
    y: ArrayLike,
    loss: str = "hinge",
    regulariser: str = "l2",
    C: float | None = None,
    *,
    lam: float | None = None,
    nu: float | None = None,
    class_weight: str | Mapping[Any, float] | None = None,
    sample_weight: ArrayLike | None = None,
    start: tuple[ArrayLike, ArrayLike] | None = None,
    **options: Any,
) -> Fit:
    """Minimise R(w) + C·Σ loss(m), or Σ loss(m) + lam·R(w), where m = y·(w·x + b).

    With a kernel, x stands for its features. Bad arguments raise a ValueError.

    Parameters
    ----------
    X : array-like, data frame or sparse matrix of n rows and d columns
        The points. A flat list is one feature. A frame's columns are remembered by name.
    y : array-like of n labels
        From 2 to 100 different ones. Of two, the later in sorted order is +1.
    C : a number, default 1 unless lam is given
        The weight of the losses. inf is the hard margin. scikit-learn's C for the SVM is half,
        unless convention="textbook".
    lam : a number, in place of C
        The weight of the regulariser, which is 1/C.
    nu : a number above 0 and up to 2·min(n₊, n₋)/n, in place of C
        For the SVM: at most this share of the points has m < 1, and at least this share m ≤ 1.
    class_weight : "balanced" or {label: weight}, default None
        What each class's losses are multiplied by. "balanced" makes the classes count equally.
    sample_weight : array-like of n numbers, default None
        How many rows each row counts for. 0 leaves it out.
    start : a pair (w, b), shaped as a fit's, default zeros
        Where the solver gd, sgd or perceptron begins, in the data's units.
    """
    dataset, classes = as_dataset(X, y, sample_weight)
    model = specified(
        classes, class_weight, C, lam, nu, loss=loss, regulariser=regulariser, **options
    )
    return Fit(trained(model, dataset, start), dataset, classes, columns_of(X))


@_taking_regularizer
def show(
    X: Any,
    y: ArrayLike,
    loss: str = "hinge",
    regulariser: str = "l2",
    C: float | None = None,
    *,
    lam: float | None = None,
    nu: float | None = None,
    class_weight: str | Mapping[Any, float] | None = None,
    sample_weight: ArrayLike | None = None,
    start: tuple[ArrayLike, ArrayLike] | None = None,
    **options: Any,
) -> None:
    """Open the window on these points. The arguments are those of `fit`.

    It returns when the window is closed, or at once in a notebook or under Qt's event loop.
    """
    from marginviz.gui.launch import open_from_python

    dataset, classes = as_dataset(X, y, sample_weight)
    model = specified(
        classes, class_weight, C, lam, nu, loss=loss, regulariser=regulariser, **options
    )
    scene = scene_of_dataset(dataset, [*map(str, columns_of(X))], model)
    if start is not None:
        theta = _start_for(model, dataset, start)
        scene = with_start(scene, np.insert(theta, 1, 0.0) if len(theta) == 2 else theta)
    open_from_python(scene)


def trained(model: ModelSpec, dataset: Dataset, start: Any) -> Result:
    if start is None:
        return train(model, dataset)
    return descend(model, dataset, _start_for(model, dataset, start))


def _start_for(model: ModelSpec, dataset: Dataset, start: Any) -> Floats:
    names = dataset.class_names
    rows = 1 if dataset.is_binary else len(model.scheme_type(len(names)).row_names(names))
    return as_start(start, rows, dataset.X.shape[1])


def specified(
    classes: NDArray[Any],
    class_weight: Any,
    C: float | None,
    lam: float | None,
    nu: float | None,
    **options: Any,
) -> ModelSpec:
    """The model that `fit`'s options ask for, on these classes."""
    if unknown := options.keys() - OPTIONS.keys():
        hint = suggestion(name := unknown.pop(), inspect.signature(fit).parameters)
        raise TypeError(f"Got an unexpected keyword argument {name!r}.{hint}")
    weights = named_class_weight(class_weight, classes)
    return ModelSpec().with_options(C, lam, nu, class_weight=weights, **options)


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
_describe_options(show)
