"""Public files, byte for byte as published. They are kept beside the checkout, not in it.

Each has a small made-up twin here, with the same format and quirks, which is always tested.
"""

from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from marginviz.data.column_lookup import ColumnNames
from marginviz.data.guess import choose, guess_choice
from marginviz.data.readers import read_table
from marginviz.learn.errors import InputError

TABLES = Path(__file__).resolve().parents[4] / "shared" / "data" / "tables"

TWINS = {
    # No header, three classes with hyphens, and a blank last line.
    "oaks.data": (
        "8.2,4.1,2.3,0.7,Oak-red\n8.9,4.4,2.1,0.6,Oak-red\n"
        "11.0,6.3,3.4,1.1,Oak-white\n10.4,5.8,3.7,1.3,Oak-white\n"
        "6.1,2.9,1.2,0.4,Oak-holm\n5.7,2.6,1.5,0.3,Oak-holm\n\n"
    ),
    # R's quoted row names, under an empty heading.
    "oaks_R.csv": (
        '"","Leaf.Length","Leaf.Width","Nut.Length","Nut.Width","Kind"\n'
        '"1",8.2,4.1,2.3,0.7,"red"\n"2",8.9,4.4,2,0.6,"red"\n'
        '"3",11,6.3,3.4,1.1,"white"\n"4",10.4,5.8,3.7,1.3,"white"\n'
        '"5",6.1,3,1.2,0.4,"holm"\n"6",5.7,2.6,1.5,0.3,"holm"\n'
    ),
    # Orange's three header rows: names, types and roles.
    "oaks.tab": (
        "leaf length\tleaf width\tnut length\toak\nc\tc\tc\td\n\t\t\tclass\n"
        "8.2\t4.1\t2.3\tOak-red\n8.9\t4.4\t2.1\tOak-red\n"
        "11.0\t6.3\t3.4\tOak-white\n10.4\t5.8\t3.7\tOak-white\n"
        "6.1\t2.9\t1.2\tOak-holm\n5.7\t2.6\t1.5\tOak-holm\n"
    ),
    # Comments before and after, capitals, and both spaces and tabs.
    "oaks.arff": (
        "% Oaks, by leaf (5% were torn, and left out)\n% \n\n@RELATION oaks\n\n"
        "@ATTRIBUTE leaflength\tREAL\n@ATTRIBUTE leafwidth \tREAL\n"
        "@ATTRIBUTE class \t{Oak-red,Oak-white,Oak-holm}\n\n@DATA\n"
        "8.2,4.1,Oak-red\n8.9,4.4,Oak-red\n11.0,6.3,Oak-white\n10.4,5.8,Oak-white\n"
        "6.1,2.9,Oak-holm\n5.7,2.6,Oak-holm\n%\n%\n"
    ),
    # No header, IDs of uneven length in no order, and the label second.
    "welds.data": (
        "731905,F,3.52,41.07,208.4,0.0113\n731988,F,4.18,37.6,251,0.02071\n"
        "73204417,F,3.97,44.92,239.5,0.0184\n7321,P,2.06,29.35,130.2,0\n"
        "73215502,P,2.44,33.81,152.9,0.00562\n732260,P,1.89,31.2,118,0.0047\n"
        "7322871,F,4.6,39.14,277.3,0.0239\n73301,P,2.71,27.58,166.1,0\n"
    ),
    # LIBSVM's format: no suffix, absent indices, spaces at the ends, and features of few values.
    "engines_scale": (
        "+1 1:0.625 2:1 3:1 4:-0.218 6:-1 \n-1 1:-0.41 2:-1 3:0.5 4:0.733 5:1 6:1 \n"
        "+1 1:0.87 2:1 3:-1 4:-0.562 5:-1 \n-1 2:1 3:0.5 4:0.149 5:1 6:-1 \n"
        "-1 1:-0.935 2:-1 3:1 4:0.391 6:1 \n+1 1:0.29 2:-1 3:-1 4:-0.804 5:-1 6:1 \n"
        "+1 1:0.518 2:1 3:1 4:-0.077 6:-1 \n-1 1:-0.163 2:-1 3:0.5 4:0.96 5:1 \n"
        "+1 1:0.044 2:-1 3:1 4:-1 5:1 \n-1 1:-0.7 2:1 3:-1 4:0.285 6:1 \n"
        "+1 1:1 2:1 3:0.5 4:-0.346 6:-1 \n-1 1:-1 2:-1 3:1 4:0.608 5:-1 6:1 \n"
    ),
    # An ID, two columns that could be the label, CRLF, and no line end at the last.
    "renewals.csv": (
        "Member ID,Branch,Years,YearlySpend,Renewed\r\n"
        "40917733,North,3,12000,0\r\n40288105,North,11,31000,0\r\n40764291,South,7,18000,0\r\n"
        "40531876,South,24,64000,1\r\n40102958,North,31,47000,1\r\n40849012,South,5,52000,0\r\n"
        "40375640,North,19,83000,1\r\n40693387,South,28,29000,1"
    ),
    # Semicolons, decimal commas in only some cells, CRLF, and several columns of 0 and 1.
    "alugueis.csv": (
        "aluguel;area;idade;varanda;garagem;alugado\r\n"
        "2,4;48;12;1;0;1\r\n3,75;66;3;1;1;1\r\n2;41;30;0;0;0\r\n5;92;8;1;1;1\r\n"
        "1,85;35;22;0;0;1\r\n4,3;74;17;0;1;0\r\n6,12;110;1;1;1;0\r\n3;57;9;1;0;1\r\n"
    ),
    # No header, and all of a double's digits. At three places, 1, 1 and 3 of four pass.
    "marks.txt": "".join(
        f"{place},{int(k < passes)}\n"
        for place, passes in (
            ("40.33333333333333,50.14285714285714", 1),
            ("60.33333333333333,40.14285714285714", 1),
            ("60.33333333333333,60.14285714285714", 3),
        )
        for k in range(4)
    ),
    # Tabs, no header and labels of ±1. The nearest pair is (2, 1) and (6, −1).
    "lane.txt": (
        "2.000000\t1.000000\t-1\n0.731204\t-0.418455\t-1\n6.000000\t-1.000000\t1\n"
        "1.902117\t3.250981\t-1\n8.114630\t0.507729\t1\n7.348052\t-2.660314\t1\n"
    ),
    # Octave's text format, with X and y in blocks of their own.
    "blocks.txt": (
        "# Created by Octave 9.2.0\n# name: X\n# type: matrix\n# rows: 4\n# columns: 2\n"
        " 0.52 3.17\n 1.08 2.64\n 3.91 0.75\n 4.46 1.29\n\n\n"
        "# name: y\n# type: matrix\n# rows: 4\n# columns: 1\n 1\n 1\n 0\n 0\n\n\n"
    ),
}
#: The plane through the log-odds at those three places: −ln 3, −ln 3 and ln 3.
MARKS_LINE = np.log(3) * np.array([1 / 20, 1 / 10, -1 - (40 + 1 / 3) / 20 - (50 + 1 / 7) / 10])


@pytest.fixture
def path(name, tmp_path):
    if name in TWINS:
        (tmp_path / name).write_bytes(TWINS[name].encode())
        return tmp_path / name
    if not TABLES.is_dir():
        pytest.skip("../shared/data/tables is absent")
    return TABLES / name


@pytest.mark.parametrize(
    ("name", "rows", "first_point", "label", "classes"),
    [
        ("iris.data", 150, (5.1, 3.5), "column 5", 3),
        ("oaks.data", 6, (8.2, 4.1), "column 5", 3),
        ("iris_R_write_csv.csv", 150, (5.1, 3.5), "Species", 3),
        ("oaks_R.csv", 6, (8.2, 4.1), "Kind", 3),
        ("iris.tab", 150, (5.1, 3.5), "iris", 3),
        ("oaks.tab", 6, (8.2, 4.1), "oak", 3),
        ("iris.arff", 150, (5.1, 3.5), "class", 3),
        ("oaks.arff", 6, (8.2, 4.1), "class", 3),
        ("wdbc.data", 569, (17.99, 10.38), "column 2", 2),
        ("welds.data", 8, (3.52, 41.07), "column 2", 2),
        ("heart_scale", 270, (0.708333, -0.320755), "label", 2),
        ("engines_scale", 12, (0.625, -0.218), "label", 2),
        ("Social_Network_Ads.csv", 400, (19, 19000), "Purchased", 2),
        ("renewals.csv", 8, (3, 12000), "Renewed", 2),
        ("Salarios.csv", 526, (3.1, 11), "construcao", 2),
        ("alugueis.csv", 8, (2.4, 48), "alugado", 2),
    ],
)
def test_every_row_is_read_and_the_guess_is_sensible(path, rows, first_point, label, classes):
    table = read_table(path)
    choice = guess_choice(table)
    assert len(table) == rows
    assert not any(np.isnan(column.values).any() for column in table.columns)
    assert tuple(choice.dataset(table).X[0]) == first_point
    assert table.columns[choice.label].name == label
    assert len(table.columns[choice.label].classes) == classes


@pytest.mark.parametrize(
    ("name", "model", "expected"),
    [
        ("ex2data1.txt", LogisticRegression(C=1e12, tol=1e-10), (0.206232, 0.201472, -25.161334)),
        ("marks.txt", LogisticRegression(C=1e12, tol=1e-10), MARKS_LINE),
        ("testSet.txt", SVC(kernel="linear", C=1e6, tol=1e-8), (0.814396, -0.272499, -3.83785)),
        ("lane.txt", SVC(kernel="linear", C=1e6, tol=1e-8), (0.4, -0.2, -1.6)),
    ],
)
def test_textbook_files_give_their_known_fits(path, model, expected):
    table = read_table(path)
    points = choose(table, ColumnNames()).dataset(table)
    model.fit(points.X, points.y)
    assert (*model.coef_[0], *model.intercept_) == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("name", ["ex6data1_octave.txt", "blocks.txt"])
def test_octave_matrices_in_separate_blocks_are_refused(path):
    with pytest.raises(InputError, match="not one"):
        read_table(path)
