import inspect
import pickle
import re
import subprocess
import sys

import numpy as np
import pytest

import marginviz
from tests.scenes import blobs

X = [[0.0, 0.0], [1.0, 2.0]]


@pytest.mark.parametrize(
    "labels",
    [(0, 1), (-1, 1), (False, True), (2, 10), ("2", "10"), ("apple", "Banana"), (1.5, 2.5)],
)
def test_the_later_label_is_positive_and_predictions_use_the_labels(labels):
    for order in (slice(None), slice(None, None, -1)):
        fit = marginviz.fit(X[order], labels[order], C=100)
        assert fit.w.tolist() == [0.4, 0.8]
        assert fit.predict(X).tolist() == list(labels)


def test_alpha_and_slack_have_a_value_per_row():
    fit = marginviz.fit([[0], [1], [5]], [0, 1, 1], C=1)
    assert fit.w.tolist() == [0.5]
    np.testing.assert_allclose(fit.alpha, [0.5, 0.5, 0])
    np.testing.assert_allclose(fit.slack, [0.75, 0.75, 0])
    pulled = marginviz.fit([[0], [1], [5]], [0, 1, 1], "exponential")
    m = np.array([-1, 1, 1]) * pulled.decision_function([0, 1, 5])
    np.testing.assert_allclose(pulled.alpha, np.exp(-m))
    assert not len(pulled.support)


def test_the_callers_arrays_and_the_fit_leave_each_other_alone():
    features, labels = np.asfortranarray(X), np.array([-1.0, 1.0])
    fit = marginviz.fit(features, labels, scale="standard", C=100)
    assert (features.tolist(), labels.tolist()) == (X, [-1, 1])
    features[:] = labels[:] = 7
    assert fit.support.tolist() == [0, 1]


@pytest.mark.parametrize(
    ("features", "labels", "options", "cause"),
    [
        ([], [], {}, "no points"),
        (X, [1, 1], {}, "only one class"),
        (X, [0, 1, 1], {}, "one label for each"),
        (X, [0, np.nan], {}, r"y\[1\] is missing"),
        (X, ["a", None], {}, r"y\[1\] is missing"),
        ([[0, 1], [np.nan, 2]], [0, 1], {}, r"X\[1, 0\] is nan"),
        ([[0, 1], [2, np.inf]], [0, 1], {}, r"X\[1, 1\] is inf"),
        ([[0, 1], [2]], [0, 1], {}, "table of real numbers"),
        ([["a"], ["b"]], [0, 1], {}, "table of real numbers"),
        ([[1j], [2]], [0, 1], {}, "table of real numbers"),
        (np.zeros((2, 2, 2)), [0, 1], {}, "shape"),
        (X, [0, 1], {"C": 1, "lam": 1}, "not both"),
        (X, [0, 1], {"C": -1}, "C must be"),
        (X, [0, 1], {"C": "big"}, "C must be"),
        (X, [0, 1], {"lam": np.nan}, "λ must be"),
        (X, [0, 1], {"loss": "huber"}, "no loss 'huber'. Choose from zero-one"),
        (X, [0, 1], {"regulariser": None}, "no regulariser None"),
        (X, [0, 1], {"bias": "fixed"}, "no bias"),
        (X, [0, 1], {"scale": True}, "no scale"),
        (X, [0, 1], {"solver": "adam"}, "no solver"),
        (X, [0, 1], {"learning_rate": 0}, "learning rate"),
        (X, [0, 1], {"steps": 1.5}, "steps"),
        (X, [0, 1], {"seed": -1}, "seed"),
        (X, [0, 1], {"C": np.inf, "loss": "logistic"}, "needs the hinge"),
        (X, [0, 1], {"C": np.inf, "solver": "gd"}, "needs the exact solver"),
    ],
)
def test_bad_arguments_name_their_cause(features, labels, options, cause):
    with pytest.raises(ValueError, match=cause):
        marginviz.fit(features, labels, **options)


def test_scoring_checks_the_number_of_columns():
    with pytest.raises(ValueError, match="must have 2 columns"):
        marginviz.fit(X, [0, 1]).predict([[1, 2, 3]])


def test_fitting_imports_no_qt():
    program = (
        "import marginviz, sys; marginviz.fit([0, 1], [0, 1]).message;"
        "print([m for m in sys.modules if m.startswith(('PySide', 'pyqtgraph', 'sklearn'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"


def test_the_docstring_describes_every_parameter():
    described = re.findall(r"^(\w+) : .+\n    \S", marginviz.fit.__doc__, flags=re.MULTILINE)
    assert sorted(described) == sorted(inspect.signature(marginviz.fit).parameters)


def test_an_unknown_option_is_a_type_error():
    with pytest.raises(TypeError, match="strength"):
        marginviz.fit([0, 1], [0, 1], strength=2)


def test_show_takes_all_that_fit_takes():
    shown, fitted = map(inspect.signature, (marginviz.show, marginviz.fit))
    assert shown.parameters == fitted.parameters


@pytest.mark.parametrize(
    ("features", "options", "text"),
    [
        ([[0, 0], [1, 2]], {}, "Fit(w=[0.4, 0.8], b=-1, optimal)"),
        (np.outer([0, 1], np.ones(1000)), {}, "Fit(w of 1,000, b=-1, optimal)"),
        ([0, 1], {"kernel": "poly"}, "Fit(poly kernel, w of 3, b=-1, optimal)"),
    ],
)
def test_the_repr_is_one_short_line(features, options, text):
    assert repr(marginviz.fit(features, [0, 1], C=100, **options)) == text


@pytest.mark.parametrize(
    "options",
    [{}, {"regulariser": "none"}, {"kernel": "rbf"}, {"multiclass": "joint"}, {"solver": "sgd"}],
)
def test_a_pickled_fit_gives_the_same_figures(options):
    points, labels = blobs(0, classes=3, each=8, spread=2)
    fit = marginviz.fit(points, labels, C=3, steps=50, sample_weight=np.arange(24) % 4, **options)
    copy = pickle.loads(pickle.dumps(fit))
    for figure in ("w", "b", "alpha", "slack", "support", "objective", "message"):
        np.testing.assert_array_equal(getattr(copy, figure), getattr(fit, figure))
    np.testing.assert_array_equal(copy.decision_function(points), fit.decision_function(points))
