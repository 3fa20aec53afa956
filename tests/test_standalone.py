"""The parts of the self-contained application that can be checked without building it."""

import json
import subprocess
import sys
from importlib.metadata import PathDistribution
from importlib.util import find_spec
from pathlib import Path

import chardet
import openpyxl
import PySide6
import pytest

from standalone.notices import binding, notices

START = Path(__file__).parents[1] / "standalone/start.py"


@pytest.mark.parametrize(
    ("licence", "binds"),
    [
        ("MIT", False),
        ("LGPL-3.0-only OR GPL-3.0-only", False),
        ("GPL-3.0-only", True),
        ("MIT AND GPL-2.0-or-later", True),
        ("", True),
    ],
)
def test_a_licence_that_binds_or_is_unknown_is_named(tmp_path, licence, binds):
    (tmp_path / "METADATA").write_text(f"Name: sample\nLicense-Expression: {licence}\n")
    assert binding([PathDistribution(tmp_path)], []) == ["sample"] * binds


def test_a_gpl_library_stops_the_build():
    with pytest.raises(SystemExit, match=r"libQt6Charts.*libreadline"):
        notices([Path("libreadline.so.8"), Path("libQt6Charts.so.6"), Path("libQt6Gui.so.6")])


def test_the_notices_are_those_of_the_files_taken_in():
    fonts = Path(find_spec("ziamath").origin).parent.glob("fonts/*.ttf")
    text = notices([Path(chardet.__file__), Path(PySide6.__file__), *fonts])
    for part in (
        "chardet ",
        "GNU LESSER GENERAL PUBLIC LICENSE",
        "Open Font License",
        "PYTHON SOFT",
    ):
        assert part in text
    assert "\nnumpy " not in text


def test_its_program_also_serves_as_the_readers_process(tmp_path):
    book = openpyxl.Workbook()
    book.active.append([1, "a"])
    book.save(path := tmp_path / "book.xlsx")
    request = json.dumps(["print_sheets", str(path), None, 100, 2**33])
    printed = subprocess.check_output([sys.executable, START, "-P", "unused", request], text=True)
    assert [1, ["1", "a"]] in map(json.loads, printed.splitlines())
