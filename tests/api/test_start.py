import json

import numpy as np
import pytest

import marginviz
from marginviz.cli import main
from marginviz.sklearn import MarginClassifier

X, Y = [[0, 0], [1, 0], [0, 1], [1, 1]], [0, 0, 0, 1]
ONE_STEP = {"solver": "gd", "learning_rate": 0.1, "steps": 1}


def test_a_step_from_a_start_worked_by_hand():
    # m = (1, −1, 1.5, 0.5), so (1, 0) and (1, 1) pull: ∇ = (4, −1, 0) + (1, 0, 1) − (1, 1, 1).
    start = [2, -0.5], -1
    fit = marginviz.fit(X, Y, start=start, **ONE_STEP)
    assert [*fit.w, fit.b] == pytest.approx([1.6, -0.3, -1])
    assert MarginClassifier(start=start, steps=0, solver="sgd").get_params()["start"] is start


@pytest.mark.parametrize("solver", ["gd", "sgd", "perceptron"])
@pytest.mark.parametrize(("scheme", "rows"), [("one-vs-rest", 4), ("one-vs-one", 6), ("joint", 4)])
def test_a_start_is_in_the_datas_units_for_any_shape(solver, scheme, rows):
    rng = np.random.default_rng(0)
    points, w, b = rng.normal(50, 9, (20, 3)), rng.normal(size=(rows, 3)), rng.normal(size=rows)
    options = {"solver": solver, "multiclass": scheme, "scale": "standard", "steps": 0}
    fit = marginviz.fit(points, np.arange(20) % 4, start=(w, b), **options)
    assert fit.w == pytest.approx(w)
    assert fit.b == pytest.approx(b)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"solver": "exact"}, "exact solver has no start"),
        ({"solver": "smo"}, "SMO starts at α = 0"),
        ({"kernel": "poly"}, "linear kernel"),
        ({"start": (1, 2, 3)}, "must be a pair"),
        ({"start": ([1, 2, 3], 0)}, "w of 2 numbers"),
        ({"start": ([1, np.nan], 0)}, "finite"),
    ],
)
def test_a_start_that_cannot_be_taken_is_refused(options, cause):
    with pytest.raises(ValueError, match=cause):
        marginviz.fit(X, Y, **{"solver": "gd", "start": ([1, 2], 0), **options})


def test_the_flag(capsys):
    flags = "--solver", "gd", "--learning-rate", "0.1", "--steps", "1", "--json"
    assert main(["fit", "and", *flags, "--start", "-2,0.5,1"]) == 0
    fit = marginviz.fit(X, Y, start=([-2, 0.5], 1), **ONE_STEP)
    assert json.loads(capsys.readouterr().out)["w"] == pytest.approx(fit.w)
    for start, cause in (("1,2", "not three numbers"), ("1,2,3", "exact solver has no start")):
        assert main(["fit", "and", "--start", start]) == 2
        assert cause in capsys.readouterr().err
