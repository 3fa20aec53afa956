import numpy as np
import pytest
from sklearn.datasets import load_iris

import marginviz
from marginviz.data.builtin import DATA_SETS, Recipe, build_table

GENERATED = [name for name, data_set in DATA_SETS.items() if data_set.generated]


def points(name, **recipe):
    return DATA_SETS[name].choice.dataset(build_table(Recipe(name, **recipe)))


def test_iris_has_fishers_values():
    *measurements, species = build_table(Recipe("iris")).columns
    iris = load_iris()
    assert (
        np.column_stack([column.values for column in measurements]).tolist() == iris.data.tolist()
    )
    assert (species.values.tolist(), species.levels) == (
        iris.target.tolist(),
        tuple(iris.target_names),
    )


def test_penguins_keep_their_incomplete_rows():
    table = build_table(Recipe("penguins"))
    assert np.bincount(table.columns[4].values.astype(int)).tolist() == [152, 68, 124]
    assert DATA_SETS["penguins"].choice.incomplete_rows(
        build_table(Recipe("penguins"))
    ).tolist() == [3]


@pytest.mark.parametrize("name", GENERATED)
def test_generators_follow_their_size_noise_and_seed(name):
    first = points(name, size=31, seed=1)
    assert (len(first), first.can_be_fitted) == (31, True)
    assert first.X.tolist() == points(name, size=31, seed=1).X.tolist()
    assert first.X.tolist() != points(name, size=31, seed=2).X.tolist()
    assert first.X.tolist() != points(name, size=31, seed=1, noise=0.9).X.tolist()


@pytest.mark.parametrize("noise", [0, 0.5, 1])
def test_the_sets_are_what_their_names_say(noise):
    def separable(X, y):
        return marginviz.fit(X, y, C=np.inf).status == "optimal"

    for name in ("separable", "outlier", "xor", "circles", "moons"):
        source = points(name, noise=noise)
        assert separable(source.X, source.y) == (name == "separable")
    outlier = points("outlier", noise=noise)
    assert separable(outlier.X[1:], outlier.y[1:])
    assert np.mean(points("imbalanced", noise=noise).y > 0) == 0.1
    spread = points("badly-scaled", noise=noise).X.std(axis=0)
    assert spread[1] > 500 * spread[0]


@pytest.mark.parametrize("name", ["three-classes", "three-in-a-row", "four-classes"])
def test_only_the_middle_of_a_row_cannot_be_cut_off_from_the_rest(name):
    source = points(name, noise=0.1)
    for scheme in ("one-vs-rest", "one-vs-one"):
        status = marginviz.fit(source.X, source.labels, C=np.inf, multiclass=scheme).status
        assert (status == "not_separable") == ((name, scheme) == ("three-in-a-row", "one-vs-rest"))
