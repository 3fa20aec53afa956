import io
import pickle

import numpy as np
import pandas
import pytest
from scipy.io import savemat
from scipy.sparse import csc_array

from marginviz.data.readers import limits
from marginviz.learn.errors import InputError

X, Y = np.array([[1.5, 2], [3, np.inf], [5, 6]]), np.array([1, 0, 1])
EXPECTED = {"X1": [1.5, 3, 5], "X2": [2, None, 6], "y": [1, 0, 1]}


def saved(write, *arguments, **named):
    file = io.BytesIO()
    write(file, *arguments, **named)
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        saved(savemat, {"X": X, "y": Y[:, None].astype("u1")}),
        saved(savemat, {"X": X.T, "y": Y, "note": "made up"}, do_compression=True),
        saved(savemat, {"X": csc_array(X), "y": Y > 0}),
        saved(np.savez, X=X, weights=Y + 1, y=Y),
        saved(np.savez_compressed, y=Y, X=X),
    ],
    ids=range(5),
)
def test_x_and_y_become_columns_and_the_label(read, contents, content):
    table = read(content)
    assert (contents(table), table.declared_label) == (EXPECTED, 2)


def test_another_matrix_is_chosen_like_a_sheet_and_brings_its_own_labels(read, contents):
    content = saved(savemat, {"X": X, "y": Y, "Xval": X + 1, "yval": 1 - Y})
    assert read(content).reading.sheets == ("X", "Xval")
    assert contents(read(content, sheet="Xval"))["yval"] == [0, 1, 0]


@pytest.mark.parametrize("kind", [str, object])
def test_matlab_labels_may_be_words(read, contents, kind):
    content = saved(savemat, {"meas": X, "species": np.array(["oak", "beech", "oak"], kind)})
    assert contents(read(content))["species"] == ["oak", "beech", "oak"]


def test_one_array_is_a_table_and_its_fields_are_names(read, contents):
    assert list(contents(read(saved(np.save, np.c_[X, Y]))).values()) == list(EXPECTED.values())
    records = np.rec.fromarrays([*X.T, Y], names=list(EXPECTED))
    assert contents(read(saved(np.save, records))) == EXPECTED


def test_arrays_of_objects_are_never_unpickled(read, monkeypatch):
    objects = X.astype(object)
    files = saved(np.save, objects), saved(np.savez, X=objects, y=Y)
    monkeypatch.setattr(pickle, "load", lambda *_, **__: pytest.fail("It was unpickled."))
    for content in files:
        with pytest.raises(InputError, match="objects are refused"):
            read(content)


def test_parquet_keeps_numbers_words_and_gaps(read, contents):
    frame = pandas.DataFrame(
        {
            "x": pandas.array([1, None, 3], "Int64"),
            "y": np.float32([0.5, 1.5, np.nan]),
            "kind": pandas.Categorical(["b", None, "a"]),
            "ok": [True, False, True],
            "parts": [[1], [2], []],
        }
    )
    table = read(frame.to_parquet())
    assert contents(table) == {
        "x": [1, None, 3],
        "y": [0.5, 1.5, None],
        "kind": ["b", None, "a"],
        "ok": ["true", "false", "true"],
    }
    assert "left out" in table.reading.note


FILES = {
    "Parquet": pandas.DataFrame(X, columns=["a", "b"]).to_parquet(),
    "NumPy": saved(np.save, X),
    "MATLAB": saved(savemat, {"X": X, "y": Y}),
}


@pytest.mark.parametrize("kind", FILES)
def test_a_cut_file_and_too_many_cells_are_refused(read, monkeypatch, kind):
    with pytest.raises(InputError, match=f"damaged {kind} file"):
        read(FILES[kind][:-9])
    monkeypatch.setattr(limits, "MOST_CELLS", 5)
    with pytest.raises(InputError, match="more than 5 cells"):
        read(FILES[kind])


def test_a_mat_file_that_would_crash_scipy_is_refused(read):
    content = bytearray(FILES["MATLAB"])
    content[content.index(np.float64(1.5).tobytes()) - 8] = 255  # The type of X's values.
    with pytest.raises(InputError, match="damaged MATLAB file"):
        read(bytes(content))
