"""American spellings are taken, and a mistyped name is answered with the nearest."""

import pytest

import marginviz
from marginviz.learn.errors import InputError
from marginviz.sklearn import MarginClassifier

X, Y = [[0, 0], [1, 3], [3, 0], [4, 2]], [0, 0, 1, 1]


def test_american_flags_give_the_british_fit(fit_json):
    british = fit_json("iris", "--regulariser", "l1", "--bias", "penalised")
    assert fit_json("iris", "--regularizer", "l1", "--bias", "penalized") == british
    assert british != fit_json("iris")


def test_american_keywords_give_the_british_fit():
    british = marginviz.fit(X, Y, regulariser="l1", bias="penalised")
    american = marginviz.fit(X, Y, regularizer="l1", bias="penalized")
    assert (american.objective, list(american.w)) == (british.objective, list(british.w))
    assert american.objective != marginviz.fit(X, Y).objective


def test_the_estimator_takes_either_spelling():
    british, american = MarginClassifier(regulariser="l1"), MarginClassifier(regularizer="l1")
    assert british.fit(X, Y).coef_.tolist() == american.fit(X, Y).coef_.tolist()


def test_both_spellings_at_once_are_refused():
    with pytest.raises(TypeError, match="regulariser"):
        marginviz.fit(X, Y, regulariser="l1", regularizer="l2")
    with pytest.raises(InputError, match="not both"):
        MarginClassifier(regulariser="l1", regularizer="l2").fit(X, Y)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("fit iris --los hinge", "--loss"),
        ("fit iris --regulizer=l1", "--regulariser"),
        ("fit iris --loss hing", "hinge"),
        ("fit iris --loss squared_hinge", "squared-hinge"),
        ("fit iris --kernel RBF", "rbf"),
        ("fit irsi", "iris"),
        ("rendr iris", "render"),
        ("--lesson perceptorn", "perceptron"),
    ],
)
def test_a_mistyped_word_suggests_the_nearest(refusal, typed, meant):
    assert f"Did you mean “{meant}”?" in refusal(*typed.split())


def test_nothing_is_suggested_for_a_word_that_is_near_none(refusal):
    message = refusal("fit", "iris", "--loss", "banana")
    assert "Did you mean" not in message
    assert "hinge, " in message


def test_python_gets_suggestions_too():
    with pytest.raises(InputError, match="Did you mean “logistic”"):
        marginviz.fit(X, Y, loss="logistc")
    with pytest.raises(TypeError, match="kernal"):
        marginviz.fit(X, Y, kernal="rbf")
