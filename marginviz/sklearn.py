"""`marginviz.fit` as a scikit-learn estimator. Only this module needs scikit-learn."""

import warnings
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from marginviz.api import Fit, specified, trained
from marginviz.learn.arrays import Floats
from marginviz.learn.errors import InputError
from marginviz.learn.inputs import as_dataset, refuse_masked
from marginviz.learn.model_spec import OPTIONS

__all__ = ["MarginClassifier"]


class MarginClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The parameters are those of `marginviz.fit`, and mean the same.

    C is scikit-learn's only with convention="textbook".

    A fit that is not optimal gives a ConvergenceWarning, which says why.

    Attributes
    ----------
    classes_ : the labels, in `numpy.unique`'s order
    coef_, intercept_ : w and b, with a row for each problem. Only the linear kernel has `coef_`.
    """

    def __init__(
        self,
        loss: str = "hinge",
        regulariser: str = "l2",
        C: float | None = None,
        *,
        lam: float | None = None,
        nu: float | None = None,
        class_weight: str | Mapping[Any, float] | None = None,
        bias: str = "free",
        scale: str = "none",
        solver: str = "exact",
        learning_rate: float | None = None,
        decay: str = "none",
        batch_size: int = 1,
        steps: int | None = None,
        seed: int = 0,
        kernel: str = "linear",
        degree: int = 2,
        gamma: float = 1.0,
        multiclass: str = "one-vs-rest",
        convention: str = "lecture",
        start: tuple[ArrayLike, ArrayLike] | None = None,
        regularizer: str | None = None,
    ) -> None:
        self.regularizer = regularizer
        self.loss, self.regulariser, self.C, self.lam = loss, regulariser, C, lam
        self.nu, self.convention, self.start = nu, convention, start
        self.class_weight, self.bias, self.scale = class_weight, bias, scale
        self.solver, self.learning_rate, self.steps, self.seed = solver, learning_rate, steps, seed
        self.decay, self.batch_size = decay, batch_size
        self.kernel, self.degree, self.gamma, self.multiclass = kernel, degree, gamma, multiclass

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        refuse_masked("X", X)
        refuse_masked("y", y)
        X, y = validate_data(self, X, y, accept_sparse="csr")
        check_classification_targets(y)
        # scikit-learn's scorers take the columns to be in NumPy's order, in which "B" < "a".
        dataset, classes = as_dataset(X, y, sample_weight, order=lambda label: label)
        options = self._options()
        start, self._model = options.pop("start"), specified(classes, **options)
        self._fit = Fit(trained(self._model, dataset, start), dataset, classes)
        self.classes_ = classes
        if self._fit.status != "optimal":
            warnings.warn(self._fit.message, ConvergenceWarning, stacklevel=2)
        return self

    @property
    def coef_(self) -> Floats:
        if not self._model.is_linear:
            raise AttributeError("coef_ needs the linear kernel.")
        return np.atleast_2d(self._fit.w)

    @property
    def intercept_(self) -> Floats:
        return np.atleast_1d(self._fit.b)

    def decision_function(self, X: Any) -> Floats:
        """f(x), or of more than two classes a column for each: one-vs-one's holds the votes."""
        X = self._checked(X)
        scores, count = self._fit.decision_function(X), len(self.classes_)
        return scores if count == 2 else self._model.scheme_type(count).standings(scores)

    def predict(self, X: Any) -> NDArray[Any]:
        X = self._checked(X)
        return self._fit.predict(X)

    @available_if(lambda self: self.loss == "logistic" and self.solver != "perceptron")  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Floats:
        """A column for each class. Only the logistic loss has this method."""
        X = self._checked(X)
        return self._fit.predict_proba(X)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        as_given = self.kernel == "linear" and self.scale == "none"
        tags.input_tags.sparse = as_given and self.loss != "zero-one" and self.multiclass != "joint"
        return tags

    def _options(self) -> dict[str, Any]:
        options: dict[str, Any] = self.get_params()
        if (american := options.pop("regularizer")) is None:
            return options
        if self.regulariser not in (american, OPTIONS["regulariser"].default):
            raise InputError("Give regulariser or regularizer, not both: they are one setting.")
        return options | {"regulariser": american}

    def _checked(self, X: Any) -> Any:
        check_is_fitted(self, "classes_")
        refuse_masked("X", X)
        return validate_data(self, X, accept_sparse="csr", reset=False)
