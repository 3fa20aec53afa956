import json

import numpy as np
import pytest
from sklearn.datasets import load_iris

import marginviz
from marginviz.data.builtin import DATA_SETS


def test_iris_with_a_hard_margin(fit_json):
    fit = fit_json("iris", "--C", "inf")
    assert [*fit["w"], fit["b"]] == pytest.approx([-5 / 6, 10 / 3, -1 / 12])
    assert fit["support"] == [41, 43, 67]
    assert (fit["status"], fit["errors"], fit["n"], fit["skipped"]) == ("optimal", 0, 100, 0)


@pytest.mark.parametrize(
    "axes", [("Petal Length", "PETAL WIDTH (cm)"), ("3", "4"), ("petal_length", "petal.width")]
)
def test_columns_by_name_or_number(fit_json, axes):
    fit = fit_json("iris", "--x", axes[0], "--y", axes[1], "--C", "inf")
    assert [*fit["w"], fit["b"]] == pytest.approx([22 / 17, 14 / 17, -322 / 85])


def test_classes_in_pairs_or_against_the_rest(fit_json):
    pair = fit_json("iris", "--positive", "Setosa", "--negative", "virginica")
    assert (pair["n"], pair["classes"]) == (100, ["virginica", "setosa"])
    rest = fit_json("iris", "--positive", "virginica")
    assert (rest["n"], rest["classes"]) == (150, ["not virginica", "virginica"])


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"loss": "logistic", "regulariser": "l1", "lam": 3, "bias": "penalised"},
        {"loss": "squared", "scale": "range", "C": 0.2},
        {"solver": "sgd", "learning_rate": 0.01, "steps": 150, "seed": 4},
    ],
)
def test_flags_mean_what_the_arguments_of_fit_do(fit_json, options):
    flags = [f"--{k.replace('_', '-').replace('lam', 'lambda')}={v}" for k, v in options.items()]
    iris = load_iris()
    expected = marginviz.fit(iris.data[:100, [1, 3]], iris.target[:100], **options)
    fit = fit_json("iris", *flags)
    assert (fit["w"], fit["b"], fit["status"]) == (expected.w.tolist(), expected.b, expected.status)
    assert fit["objective"] == expected.objective


@pytest.mark.parametrize("name", sorted(set(DATA_SETS) - {"empty"}))
def test_every_built_in_set_fits(fit_json, name):
    assert fit_json(name)["status"] == "optimal"


def test_what_is_infinite_is_null(fit_json):
    fit = fit_json("xor", "--C", "inf")
    assert (fit["status"], fit["margin"], fit["objective"]) == ("not_separable", None, None)


def test_a_table_with_a_gap(command, fit_json, tmp_path):
    table = tmp_path / "marks.csv"
    table.write_text("id;hours;sleep;passed\n1;1,5;7;no\n2;;6;no\n3;3,5;7;yes\n4;4,5;8;Yes \n")
    fit = fit_json(table, "--C", "100")
    assert (fit["n"], fit["skipped"], fit["features"]) == (3, 1, ["hours", "sleep"])
    np.testing.assert_allclose([*fit["w"], fit["b"]], [1, 0, -2.5])
    code, output, _ = command("fit", table)
    assert code == 0
    assert "line 3" in output


def test_plain_output_counts_rows_from_one(command):
    assert "3 (rows 42, 44, 68)" in command("fit", "iris", "--C", "inf")[1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["irris"], "neither a file nor a built-in"),
        (["nowhere.csv"], "no such file"),
        (["iris", "--x", "height"], "The columns are"),
        (["iris", "--x", "species"], "holds words"),
        (["iris", "--x", "1", "--y", "1"], "One column is named twice"),
        (["iris", "--label", "2"], "both the label and an axis"),
        (["iris", "--positive", "rose"], "Its classes are"),
        (["iris", "--negative", "setosa"], "3 classes"),
        (["iris", "--C", "-1"], "C must be"),
        (["iris", "--C", "nan"], "C must be"),
        (["iris", "--C", "1", "--lambda", "1"], "not allowed with"),
        (["iris", "--loss", "huber"], "no --loss “huber”. Choose from"),
        (["iris", "--seed", "-3"], "seed"),
        (["empty"], "two classes"),
        ([], "SOURCE"),
    ],
)
def test_bad_input_exits_2_with_one_message(refusal, arguments, cause):
    assert cause in refusal("fit", *arguments)


def test_influence_is_given_for_each_row_used(command, tmp_path):
    path = tmp_path / "line.csv"
    path.write_text("u,v,kind\n-1,0,a\n,0,a\n0.5,0,b\n2.5,0,b\n")
    _, printed, _ = command("fit", path, "--C", "inf", "--influence", "--json")
    found = json.loads(printed)
    # Without the third row, f goes from (u + 0.25) / 0.75 to (u − 0.75) / 1.75.
    moved = (((8 / 7) ** 2 + (8 / 3) ** 2) / 3) ** 0.5
    assert found["influence"] == [None, pytest.approx(moved), 0]
    assert (found["flips"], found["leave_one_out_errors"]) == ([0, 1, 0], 2)
    _, printed, _ = command("fit", path, "--C", "inf", "--influence")
    assert ["row", "3", "b", f"{moved:.6g}", "1"] in [line.split() for line in printed.splitlines()]
