import json
from pathlib import Path

import pytest

from marginviz.cli import main

SAMPLES = Path(__file__).parents[1] / "data" / "readers" / "samples"


def report(capsys, command, name, *flags):
    assert main([command, str(SAMPLES / name), "--json", *flags]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize(
    ("name", "flags", "sign"),
    [
        ("numbered-header.csv", [], 1),
        ("numbered-header.csv", ["--header", "no", "--skip-rows", "1"], 1),
        ("numbered-header-and-index.csv", [], 1),
        ("class-flag.tab", ["--label", "side", "--separator", "tab"], 1),
        ("case-sensitive.arff", [], -1),
    ],
)
def test_the_same_points_give_the_same_fit(capsys, name, flags, sign):
    fit = report(capsys, "fit", name, *flags)
    assert fit["n"] == 8
    expected = [sign * value for value in (0.430769, 0.246154, -2.476923)]
    assert [*fit["w"], fit["b"]] == pytest.approx(expected, abs=1e-6)


def test_a_header_can_be_denied(capsys):
    assert report(capsys, "fit", "numbered-header.csv", "--header", "no")["n"] == 9


@pytest.mark.parametrize("flags", [[], ["--encoding", "cp1252"]])
def test_pounds_in_windows_1252_are_numbers(capsys, flags):
    assert report(capsys, "fit", "pounds-windows-1252.csv", *flags)["n"] == 40


def test_a_refusal_names_an_encoding_that_was_guessed(capsys):
    assert main(["fit", str(SAMPLES / "pounds-windows-1252.csv"), "--x", "Größe"]) == 2
    assert "taken to be Windows-1252" in capsys.readouterr().err


def test_a_doubtful_first_row_is_mentioned(capsys, tmp_path):
    (path := tmp_path / "points.csv").write_text("0,1,0\n1,2,0\n4,5,1\n5,3,1\n", encoding="utf-8")
    assert main(["fit", str(path), "--label", "3"]) == 0
    assert "Line 1 is read as a point" in capsys.readouterr().err


def test_the_text_command_reads_arff_as_arff(capsys):
    result = report(capsys, "text", "sentences.arff", "--C", "1")
    assert (result["n"], result["skipped"], result["classes"]) == (18, 0, ["neg", "pos"])
