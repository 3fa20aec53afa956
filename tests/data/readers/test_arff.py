import pytest

from marginviz.learn.errors import InputError

HEADER = """% A comment
@RELATION demo
@ATTRIBUTE 'petal length' REAL
@attribute width\tnumeric % cm
@attribute class{'not ripe', ripe, NA}

@DATA
"""


@pytest.mark.parametrize(
    "data",
    [
        "1.5,0,'not ripe'\n?,2,ripe\n",
        ' 1.5 , 0 , "not ripe" % checked\n%\n?, 2, ripe,\n',
        "1.5\t0\t'not ripe'\n? 2 ripe\n",
        "{0 1.5}\n{0 ?, 1 2, 2 ripe}\n",
    ],
    ids=["plain", "padded", "spaces", "sparse"],
)
def test_dense_and_sparse_rows_give_the_same_table(read, contents, data):
    assert contents(read(HEADER + data)) == {
        "petal length": [1.5, None],
        "width": [0, 2],
        "class": ["not ripe", "ripe"],
    }


def test_only_the_question_mark_is_a_missing_class(read, contents):
    table = read(HEADER + "1,2,ripe\n1,2,'not ripe'\n" * 5 + "1,2,NA\n1,2,?\n")
    assert contents(table)["class"][-2:] == ["NA", None]
    assert table.lines[0] == 8


def test_numbered_classes_are_no_axis(read):
    table = read("@relation r\n@attribute x real\n@attribute c {0,1}\n@data\n1,0\n2,1\n")
    assert table.columns[1].levels == ("0", "1")


def test_a_quoted_value_keeps_commas_and_escaped_quotes(read, contents):
    assert contents(read(HEADER + r"1,2,'it\'s 50%, {so}'"))["class"] == ["it's 50%, {so}"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (HEADER, "no rows after @data"),
        (HEADER.replace("@DATA", ""), "lacks @attribute lines followed by @data"),
        (HEADER + "1,2\n", "Line 8 has 2 values for 3 attributes"),
        (HEADER + "1,2,ripe,{5}\n", "Line 8 gives its row a weight"),
        (HEADER + "{7 1}\n", "Line 8 has “7” where an attribute's index"),
        ("@relation r\n@attribute x\n", "Line 2 should read"),
        ("@relation r\n@attribute bag relational\n", "table within the table"),
    ],
    ids=range(7),
)
def test_faults_are_named(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


@pytest.mark.parametrize("classes", [("A", "a"), ("1.1", "1.10")])
def test_classes_that_are_declared_apart_stay_apart(read, classes):
    first, second = classes
    header = f"@relation r\n@attribute c {{{first},{second}}}\n@attribute x real\n@data\n"
    table = read(f"{header}{second},1\n{first},2\n")
    assert (table.columns[0].levels, list(table.columns[0].values)) == (classes, [1, 0])
    assert table.declared_label == 0
