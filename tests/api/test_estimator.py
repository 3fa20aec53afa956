import inspect
import pickle

import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import get_scorer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

import marginviz
from marginviz.sklearn import MarginClassifier
from tests.oracles import clouds
from tests.scenes import blobs

X, Y = clouds(0, 60, gap=0.8)


@pytest.mark.parametrize("options", [{}, {"loss": "logistic", "multiclass": "joint"}])
def test_scikit_learns_checks_pass(options):
    results = check_estimator(MarginClassifier(**options), on_skip=None)
    others = {each["check_name"] for each in results if each["status"] != "passed"}
    assert others <= {"check_array_api_input"}  # It runs only under an environment variable.


def test_it_has_fits_options_and_defaults():
    parameters = inspect.signature(marginviz.fit).parameters.values()
    options = {p.name: p.default for p in parameters if p.name not in ("X", "y", "sample_weight")}
    assert MarginClassifier().get_params() == options | {"regularizer": None}


def test_a_searched_pipeline_scores_as_svc_does_and_pickles():
    def search(last, strengths):
        grid = {f"{type(last).__name__.lower()}__C": strengths}
        return GridSearchCV(make_pipeline(StandardScaler(), last), grid, scoring="roc_auc").fit(
            X, Y
        )

    ours = search(MarginClassifier(class_weight="balanced"), np.array([0.2, 2, 20]))
    theirs = search(SVC(kernel="linear", class_weight="balanced", tol=1e-9), [0.1, 1, 10])
    np.testing.assert_allclose(*(each.cv_results_["mean_test_score"] for each in (ours, theirs)))
    copy, peer = pickle.loads(pickle.dumps(ours)).best_estimator_, theirs.best_estimator_
    np.testing.assert_allclose(copy[-1].coef_, peer[-1].coef_, atol=1e-5)
    np.testing.assert_allclose(copy[-1].intercept_, peer[-1].intercept_, atol=1e-5)
    assert (copy.predict(X) == peer.predict(X)).all()


def test_classes_are_in_numpys_order_as_scorers_expect():
    words = np.where(Y > 0, "apple", "Banana")
    named = MarginClassifier("logistic", class_weight={"apple": 2}).fit(X, words)
    signed = MarginClassifier("logistic", class_weight={1: 2}).fit(X, Y)
    assert named.classes_.tolist() == ["Banana", "apple"]
    for scorer in map(get_scorer, ("roc_auc", "neg_log_loss")):
        assert scorer(named, X, words) == scorer(signed, X, Y)


def test_one_vs_one_has_a_column_for_each_class():
    points, labels = blobs(0, classes=4, spread=2)
    ours = MarginClassifier(C=2, multiclass="one-vs-one").fit(points, labels)
    peer = SVC(kernel="linear", tol=1e-9).fit(points, labels)
    np.testing.assert_allclose(
        ours.decision_function(points), peer.decision_function(points), atol=1e-4
    )


def test_a_fit_that_is_not_optimal_warns_with_its_message():
    with pytest.warns(ConvergenceWarning, match="No line separates"):
        MarginClassifier(C=np.inf).fit(X, Y)


def test_masked_entries_are_refused():
    with pytest.raises(ValueError, match=r"X\[3, 1\] is masked"):
        MarginClassifier().fit(np.ma.masked_equal(X, X[3, 1]), Y)


def test_only_what_the_model_has_is_offered():
    curved = MarginClassifier(kernel="rbf").fit(X, Y)
    assert not hasattr(curved, "coef_")
    assert not hasattr(curved, "predict_proba")
