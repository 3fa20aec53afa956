import bz2
import gzip
import io
import lzma
import subprocess
import sys
import threading
import zipfile
from pathlib import Path

import pytest

from marginviz.data.readers import limits, read_table
from marginviz.learn.cancel import Cancelled, cancelled_by
from marginviz.learn.errors import InputError

LONG = {
    "delimited": "x,y,c\n" + "1.25,2.5,a\n3.75,4.5,b\n" * 15_000,
    "in bulk": "x,y,c\n" + f"1.25,2.5,{'a' * 400}\n3.75,4.5,{'b' * 400}\n" * 15_000,
    "arff": "@relation r\n@attribute x real\n@attribute c {a}\n@data\n" + "1.2500,a\n" * 30_000,
    "libsvm": "1 1:1.25 2:2.5\n-1 2:4.5\n" * 15_000,
}


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"“gone\.csv”\. There is no such file"):
        read_table(tmp_path / "gone.csv")


def test_a_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="is a folder"):
        read_table(tmp_path)


def test_a_file_that_may_not_be_read_is_refused(read, monkeypatch):
    real_open = Path.open

    def deny_reading(path, mode="r", *args, **options):
        if mode == "rb":
            raise PermissionError
        return real_open(path, mode, *args, **options)

    monkeypatch.setattr(Path, "open", deny_reading)  # File modes do not stop root.
    with pytest.raises(InputError, match="Permission was denied"):
        read("1,2,a")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\n \n", "is empty"),
        (bytes(range(256)) * 8, "neither text nor a workbook"),
        (gzip.compress(LONG["libsvm"].encode(), mtime=0)[:-20], "damaged archive"),
        ("x,y,c\n1,2,a\n".encode("utf-16") + b"\x00\xd8", "Save it as UTF-8"),
        (b"[1.5, 2.5], " * 100_000, "a line of more than 1,000,000 characters"),
    ],
    ids=range(6),
)
def test_what_is_not_lines_of_text_is_refused(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_too_large_a_file_is_refused(tmp_path):
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(limits.MOST_BYTES + 1)
    with pytest.raises(InputError, match="256 MB"):
        read_table(tmp_path / "large.csv")


def test_far_too_many_rows_are_refused_before_any_is_read(read):
    heard = []
    with pytest.raises(InputError, match="2,000,000 rows"):
        read(b"1,2,a\n" * 2_100_000, progress=heard.append)
    assert heard == []


def test_the_row_limit_is_exact(read, monkeypatch):
    monkeypatch.setattr(limits, "MOST_ROWS", 5)
    assert len(read("x,y,c\n" + "1,2,a\n" * 5)) == 5
    with pytest.raises(InputError, match="more than 5 rows"):
        read("x,y,c\n" + "1,2,a\n" * 6)


def test_too_many_columns_are_refused(read):
    with pytest.raises(InputError, match="10,001 columns"):
        read(("1," * 10_000 + "a\n") * 2)


@pytest.mark.parametrize("content", LONG.values(), ids=LONG)
def test_progress_rises_in_small_steps_to_one(read, content):
    heard = []
    assert len(read(content, progress=heard.append)) == 30_000
    assert heard == sorted(heard)
    assert len(set(heard)) > 8
    assert heard[-1] == 1


@pytest.mark.parametrize("content", LONG.values(), ids=LONG)
def test_a_load_stops_at_the_next_report_after_it_is_cancelled(read, content):
    request, heard = threading.Event(), []

    def cancel(fraction):
        heard.append(fraction)
        request.set()

    with cancelled_by(request), pytest.raises(Cancelled):
        read(content, progress=cancel)
    assert len(heard) == 1


def test_importing_the_readers_imports_none_of_their_libraries():
    code = "import sys, marginviz.data.readers; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"chardet", "clevercsv", "pyarrow", "python_calamine"} & set(modules)


@pytest.mark.parametrize("content", ["x,y,c\n1,n/a,a\n\n2,3.5,B.\n", LONG["in bulk"]], ids=range(2))
def test_a_load_does_not_import_pandas(tmp_path, content):
    (path := tmp_path / "table.csv").write_text(content, encoding="utf-8")
    code = (
        "import sys, pathlib, marginviz.data.readers as readers;"
        "readers.read_table(pathlib.Path(sys.argv[1])); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", code, path], text=True).split()
    assert {"pyarrow", "pandas"} & set(modules) == {"pyarrow"}


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def zipped_with_paperwork(data):
    return zipped({"README.txt": "x" * 99, "__MACOSX/._a.csv": "x", "a.names": "", "a.csv": data})


PACKERS = [gzip.compress, bz2.compress, lzma.compress, zipped_with_paperwork]


@pytest.mark.parametrize("pack", PACKERS)
def test_a_packed_table_opens(read, contents, pack):
    table = read(pack(b"x,y,c\n1,2,a\n3,4,b\n"))
    assert contents(table) == {"x": [1, 3], "y": [2, 4], "c": ["a", "b"]}


@pytest.mark.parametrize("pack", PACKERS)
def test_the_size_limit_holds_for_what_is_unpacked(read, monkeypatch, pack):
    monkeypatch.setattr(limits, "MOST_BYTES", 2_000)
    with pytest.raises(InputError, match="Unpacked, it is larger"):
        read(pack(b"1,2,a\n" * 1_000))


def test_a_zip_of_several_tables_gives_the_largest_unless_another_is_named(read):
    archive = zipped({"test.csv": "1,2,a\n3,4,b\n", "train.csv": "1,2,a\n3,4,b\n" * 2})
    assert read(archive, "all.zip").name == "all.zip, train.csv"
    assert len(read(archive, sheet="test.csv")) == 2


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_the_start_of_a_large_file_can_be_read_alone(read, pack):
    content = pack(("x,y,c\n" + "1.25,2.5,thé\n3.75,4.5,café\n" * 60_000).encode())
    start = read(content, start_only=True)
    assert 1_000 < len(start) < 100_000
    assert (start.columns[2].levels, start.reading.is_complete) == (("café", "thé"), False)
    assert read(pack(b"1,2,a\n3,4,b\n"), start_only=True).reading.is_complete
