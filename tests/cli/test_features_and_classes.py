import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_iris, load_wine

import marginviz

ALL = ("--features", "all", "--classes", "all")


@pytest.fixture
def survey(tmp_path):
    """Three classes, with columns of every kind that is not a feature, and gaps in two that are."""
    rng, path = np.random.default_rng(0), tmp_path / "survey.csv"
    lines = ["id,name,age,income,town,split,class"]
    for k in range(30):
        age, income = "" if k < 4 else rng.normal(40, 9), "" if k == 9 else rng.normal()
        town, split = ["Ayr", "Ely", "Rye"][k // 10], ["train", "test"][k % 2]
        lines.append(f"{k},person {k},{age},{income},{town},{split},{'abc'[k % 3]}")
    path.write_text("\n".join(lines))
    return path


@pytest.mark.parametrize(
    ("arguments", "load", "scheme"),
    [
        (["iris", *ALL], load_iris, "one-vs-rest"),
        (["iris", *ALL], load_iris, "one-vs-one"),
        (["wine"], load_wine, "one-vs-rest"),
    ],
)
def test_several_classes_give_what_fit_gives(fit_json, arguments, load, scheme):
    X, y = load(return_X_y=True)
    fit, expected = (
        fit_json(*arguments, "--multiclass", scheme),
        marginviz.fit(X, y, multiclass=scheme),
    )
    for key in ("w", "b", "margin"):
        np.testing.assert_allclose(fit[key], getattr(expected, key), atol=1e-9)
    confusion = np.bincount(3 * y + expected.predict(X), minlength=9).reshape(3, 3)
    assert (fit["confusion"], fit["multiclass"]) == (confusion.tolist(), scheme)
    assert len(fit["w_rows"]) == 3


def test_breast_cancer_has_scikit_learns_values_with_malignant_positive(fit_json):
    cancer, fit = load_breast_cancer(), fit_json("breast-cancer")
    assert (fit["features"], fit["classes"]) == ([*cancer.feature_names], ["benign", "malignant"])
    np.testing.assert_allclose(fit["w"], marginviz.fit(cancer.data, 1 - cancer.target).w, atol=1e-9)


def test_features_keep_their_order_and_classes_are_sorted(fit_json):
    fit = fit_json("iris", "--features", 4, "sepal length", 3, "--classes", "Virginica", "setosa")
    assert fit["features"] == ["petal width (cm)", "sepal length (cm)", "petal length (cm)"]
    assert (fit["classes"], len(fit["w"]), "multiclass" in fit) == (["setosa", "virginica"], 3, 0)


def test_each_list_goes_with_the_other_pair_of_flags(fit_json):
    rest = fit_json("iris", "--features", "all", "--positive", "virginica")
    assert (len(rest["w"]), rest["classes"]) == (4, ["not virginica", "virginica"])
    assert np.shape(fit_json("iris", "--x", 1, "--classes", "all")["w"]) == (3, 2)
    assert fit_json("wine", "--x", "hue", "--y", "ash")["features"] == ["hue", "ash"]


def test_all_says_what_it_leaves_out(command, survey):
    code, output, errors = command("fit", survey, *ALL)
    assert code == 0
    assert "age, income, town = Ayr, town = Ely, town = Rye\n" in output
    assert "“id” (an ID), “name” (words that hardly repeat) and “split” (a split" in errors
    assert "5 rows were left out" in output
    assert "The gaps are in “age” (4) and “income” (1)." in output


def test_one_column_of_words_can_be_the_only_feature(fit_json, tmp_path):
    (path := tmp_path / "caps.csv").write_text("id,cap,class\n" + "1,flat,safe\n2,bell,toxic\n" * 3)
    fit = fit_json(path, "--features", "all")
    assert (fit["features"], fit["errors"]) == (["cap = flat"], 0)


def test_weights_are_printed_by_name_with_the_confusion(command, fit_json):
    lines = command("fit", "iris", *ALL)[1].splitlines()
    rows = {name: rest for name, *rest in (line.rsplit(maxsplit=3) for line in lines if line)}
    fit = fit_json("iris", *ALL)
    assert rows["feature"] == fit["classes"]
    assert [*map(float, rows["petal width (cm)"])] == pytest.approx([w[3] for w in fit["w"]])
    assert [*map(int, rows["versicolor"])] == fit["confusion"][1]


def wide_table(path, features, classes):
    X = np.random.default_rng(0).normal(size=(2 * classes, features))
    header = ",".join([*(f"gene {k}" for k in range(features)), "class"])
    rows = (",".join([*map(str, x), f"type {k // 2}"]) for k, x in enumerate(X))
    path.write_text("\n".join([header, *rows]))
    return path


def test_a_wide_fit_is_printed_within_a_terminal(command, tmp_path):
    table = wide_table(tmp_path / "wide.csv", 60, 5)
    output = command("fit", table, *ALL, "--multiclass", "one-vs-one")[1]
    assert "These 40 of 60 features" in output
    assert output.count(" against ") == 10
    assert max(len(line) for line in output.splitlines() if line.startswith("gene")) <= 100


@pytest.mark.parametrize(
    ("features", "classes", "cause"),
    [(1001, 2, "1,001 features, and the limit is 1,000"), (3, 13, "the limit is 12")],
)
def test_past_a_limit_it_is_named(refusal, tmp_path, features, classes, cause):
    assert cause in refusal("fit", wide_table(tmp_path / "wide.csv", features, classes), *ALL)


def test_a_table_that_needs_a_choice_mentions_the_lists(refusal, tmp_path):
    table = wide_table(tmp_path / "wide.csv", 3, 3)
    assert "--features all" in refusal("fit", table)
    assert "--classes all" in refusal("fit", table, "--features", "all")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fit iris --features 1 2 --x 3", "place of --x and --y"),
        ("fit iris --classes all --positive setosa", "place of --positive"),
        ("fit iris --classes setosa", "give --positive"),
        ("fit iris --classes setosa rose", "Its classes are"),
        ("fit iris --classes setosa Setosa", "named twice"),
        ("fit iris --features 1 1", "named twice"),
        ("fit iris --features 1 species", "both the label and a feature"),
        ("fit --features all iris", "Put SOURCE before --features"),
        ("--classes all wine", "Put SOURCE before --classes"),
    ],
)
def test_a_bad_list_is_explained(refusal, line, cause):
    assert cause in refusal(*line.split())
