import csv
import io

import numpy as np
import pandas as pd
import pytest

import marginviz
from tests.io.test_corpus_scenes import VERSION_2

LOANS = """id,debt,income (k$),home,loan
1,1.0,5.5,own,good
2,2.0,4.0,rent,good
3,3.5,6.0,own,good
4,4.0,2.0,rent,bad
5,5.0,3.0,other,good
6,6.5,1.0,other,bad
7,2.5,2.0,rent,bad
8,5.5,4.5,boat,unknown
"""
TWO = "--label", "loan", "--classes", "bad", "good"


@pytest.fixture
def scene(command, tmp_path):
    def save(*flags, source=tmp_path / "loans.csv"):
        (tmp_path / "loans.csv").write_text(LOANS)
        code, _, errors = command("render", source, *flags, "-o", tmp_path / "fit.marginviz")
        assert code == 0, errors
        return tmp_path / "fit.marginviz"

    return save


@pytest.fixture
def predict(command, tmp_path):
    """The rows that are written, with their header, and the summary."""

    def run(scene, table, *flags):
        if isinstance(table, str):
            (tmp_path / "new.csv").write_text(table, "utf-8")
            table = tmp_path / "new.csv"
        code, summary, errors = command("predict", scene, table, "-o", tmp_path / "o.csv", *flags)
        assert code == 0, errors
        return list(csv.reader(io.StringIO((tmp_path / "o.csv").read_text("utf-8-sig")))), summary

    return run


def scores(rows):
    return [float(row[-2] or "nan") for row in rows[1:]]


def test_columns_and_words_are_matched_by_name(scene, predict, fit_json):
    saved = scene("--features", "all", *TWO)
    fit = fit_json(saved)
    w = dict(zip(fit["features"], fit["w"], strict=True))
    rows, summary = predict(saved, "HOME,note,Income,debt\nRent,a,1,6\nown,b,7,0.5\n")
    assert scores(rows) == pytest.approx(
        [
            w["home = rent"] + w["income (k$)"] + 6 * w["debt"] + fit["b"],
            w["home = own"] + 7 * w["income (k$)"] + 0.5 * w["debt"] + fit["b"],
        ]
    )
    assert [row[-1] for row in rows] == ["predicted", "bad", "good"]
    assert "“Income” was taken for “income (k$)”" in summary


def test_rows_without_a_prediction_keep_their_place_and_are_counted(scene, predict):
    table = "debt,home\n1,own\n,own\n2,boat\nlots,rent\n,\n3,tent\n4,NA\n5,rent\nTotal,\n"
    rows, summary = predict(scene("--features", "debt", "home", *TWO), table)
    assert [row[:2] for row in rows] == list(csv.reader(io.StringIO(table)))
    assert [k for k, row in enumerate(rows) if row[2:] != ["", ""]] == [0, 1, 8]
    assert "Predicted 2 of 9 rows" in summary
    assert (
        "No prediction for 7 rows: 2 with a gap in “debt”; 2 with no number in “debt” (“lots”, "
        "“Total”); 2 with an unseen word in “home” (“boat”, “tent”); 1 with a gap in “home”."
    ) in summary


def test_cells_come_out_as_they_went_in(scene, predict):
    table = (
        "id;born;debt;score;note\n"
        "007;01/02/2024;-1,50;9;+44 20 7946 0000\n"
        '123456789012345678901;2024-02-01;2,25;NA;"a ""b""; c\nd"\n'
        "# 3;;1e0;-;=1+1\n"
    )
    saved = scene("--features", "debt", *TWO)
    rows, summary = predict(saved, table)
    given = list(csv.reader(io.StringIO(table.replace("=", "'=")), delimiter=";"))
    assert [row[:-2] for row in rows] == given
    assert rows[0][-2:] == ["score 2", "predicted"]
    assert scores(rows) == scores(predict(saved, "debt\n-1.5\n2.25\n1\n")[0])
    assert "“score 2”" in summary
    assert "1 cell got an apostrophe" in summary


@pytest.mark.parametrize(
    ("table", "flags", "debts"),
    [
        ("debt\n2.5", [], [2.5]),
        ("debt\n1,5\n\n2,25\n\n", [], [1.5, np.nan, 2.25]),
        ("Loans, May\n\nname,debt\nAnn,2.5\n", [], [2.5]),
        ("debt name\n1 Ann\n2 Bo\n", [], [1, 2]),
        ("debt,x\n9,9\ndebt:x\n1:2\n", ["--skip-rows", 2, "--separator", ":"], [1]),
    ],
)
def test_tables_of_any_shape(table, flags, debts, scene, predict, fit_json):
    fit = fit_json(saved := scene("--features", "debt", *TWO, "--loss", "logistic"))
    expected = fit["w"][0] * np.array(debts) + fit["b"]
    np.testing.assert_allclose(scores(predict(saved, table, *flags)[0]), expected)


def test_words_alone_and_no_header(scene, predict, tmp_path):
    assert len(predict(scene("--features", "home", *TWO), "home\nown\nrent\n")[0]) == 3
    (tmp_path / "bare.txt").write_text("0 0 a\n0 1 a\n3 3 b\n4 3 b\n")
    rows, _ = predict(scene(source=tmp_path / "bare.txt"), "5 5\n-1 0\n")
    assert [row[-1] for row in rows] == ["predicted", "b", "a"]


@pytest.mark.parametrize("suffix", ["xlsx", "parquet"])
def test_other_formats(suffix, scene, predict, tmp_path):
    frame, path = pd.DataFrame({"id": ["007", "008"], "debt": [1.5, 2]}), tmp_path / f"n.{suffix}"
    (frame.to_excel if suffix == "xlsx" else frame.to_parquet)(path, index=False)
    saved = scene("--features", "debt", *TWO)
    assert predict(saved, path)[0] == predict(saved, "id,debt\n007,1.5\n008,2\n")[0]


def test_the_threshold_is_the_scenes_unless_one_is_given(scene, predict):
    saved = scene("--features", "debt", *TWO, "--loss", "logistic", "--threshold", "-1e2")
    assert predict(saved, "debt\n9\n")[0][1][-1] == "good"
    assert predict(saved, "debt\n9\n", "--threshold", 0)[0][1][-1] == "bad"


@pytest.mark.parametrize("scheme", ["one-vs-rest", "one-vs-one", "joint"])
def test_of_several_classes_the_score_is_the_winners(scheme, scene, predict):
    saved = scene("--label", "loan", "--features", "debt", "income", "--classes", "all",
                  "--multiclass", scheme, "--kernel", "rbf", "--C", 50)  # fmt: skip
    frame = pd.read_csv(io.StringIO(LOANS))
    X = frame.iloc[:, 1:3].to_numpy()
    fit = marginviz.fit(X, frame.loan.tolist(), multiclass=scheme, kernel="rbf", C=50)
    f = fit.decision_function(X)
    if scheme == "one-vs-one":
        f = f @ np.array([[-1, 1, 0], [-1, 0, 1], [0, -1, 1]])
    rows, _ = predict(saved, LOANS)
    assert [row[-1] for row in rows[1:]] == [*fit.predict(X)] == frame.loan.tolist()
    assert scores(rows) == pytest.approx(f.max(axis=1))


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("home,x\nown,1\n", "lacks 2 columns that the fit needs: “debt”, “income (k$)”. Its"),
        ("debt,income (€)\n1,2\n", "lacks 1 column that the fit needs: “income (k$)”"),
        ("debt,debt,income\n1,2,3\n", "not clear which column is “debt”"),
        ("debt,income\n", "no rows"),
        ("", "no rows"),
        ("debt,income\n1,2\n1,2,3\n", "line 3 has 3 cells"),
    ],
)
def test_a_table_that_cannot_be_used_writes_nothing(table, message, scene, refusal, tmp_path):
    (new := tmp_path / "new.csv").write_text(table, "utf-8")
    saved = scene("--features", "debt", "income", *TWO)
    assert message in refusal("predict", saved, new, "-o", tmp_path / "o.csv")
    assert not (tmp_path / "o.csv").exists()


def test_other_refusals(scene, refusal, tmp_path):
    saved, table = scene("--features", "debt", *TWO), tmp_path / "loans.csv"
    out = "-o", tmp_path / "o.csv"
    assert "would be lost" in refusal("predict", saved, table, "-o", table)
    assert table.read_text() == LOANS
    assert "is not a scene" in refusal("predict", table, saved, *out)
    assert "End its name in .csv" in refusal("predict", saved, table, "-o", saved)
    assert "to texts" in refusal("predict", VERSION_2, table, *out)
    hard = scene("--features", "debt", *TWO, "--C", "inf")
    assert "no fit to apply" in refusal("predict", hard, table, *out)
