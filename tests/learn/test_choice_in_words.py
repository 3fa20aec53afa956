import numpy as np
import pytest

from marginviz.explain.choosing import describe_choice, doubts
from marginviz.learn.cross_validation import CrossValidation
from marginviz.learn.model_spec import ModelSpec

#: Over five folds, these have a mean of 0 and a standard error of 0.01.
NOISE = np.array([-1, -1, 0, 1, 1]) * 0.01 * 5**0.5


def judged(errors, strengths=(0.01, 0.1, 1, 10, 100), criterion="error", **model):
    folds = np.add.outer(NOISE, errors)
    metrics = np.stack([folds, 1 - folds, 1 - folds], axis=-1)
    return CrossValidation(ModelSpec(**model), strengths, np.ones(5), metrics, criterion)


def test_a_clear_winner_raises_no_doubt():
    assert describe_choice(judged([0.3, 0.2, 0.1, 0.2, 0.3])) == (
        "5-fold cross-validation favours C = 1, with 10.0% error (se 1.0%)."
    )


@pytest.mark.parametrize("criterion", ["error", "roc_area"])
def test_only_unbroken_neighbours_count_as_no_worse(criterion):
    validation = judged([0.105, 0.111, 0.1, 0.109, 0.3], criterion=criterion)
    assert doubts(validation).endswith("neighbours: 1 to 10 are within one standard error.")


def test_an_edge_says_which_way_to_look_in_whatever_order_the_strengths_come():
    assert doubts(judged([0.2, 0.1, 0.3], (1, 10, 0.1))).endswith("a larger one may do better.")
    assert doubts(judged([0.1, 0.2], (1, 10), form="lambda")).endswith("smaller one may do better.")


def test_a_flat_curve_is_won_by_a_tie():
    assert doubts(judged([0.1] * 5)) == (
        "That C is at the edge of the grid, and wins only a tie. "
        "Every C tried is within one standard error, so it hardly matters."
    )


def test_a_winner_whose_folds_agree_is_not_taken_for_certain():
    validation = judged([0.3, 0.105, 0.1, 0.2, 0.3])
    validation.metrics[:, 2, 0] = 0.1
    assert "0.1 to 1 are within" in doubts(validation)


def test_nothing_is_said_too_soon_or_of_one_strength():
    assert describe_choice(judged([0.1, 0.2, 0.3, 0.4, np.nan])) == ""
    assert doubts(judged([0.1], (1,))) == ""
