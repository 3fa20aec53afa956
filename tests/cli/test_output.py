import os
import subprocess
import sys
from pathlib import Path

import pytest


def fit_into(output, unbuffered):
    return subprocess.run(
        [sys.executable, "-m", "marginviz", "fit", "and"],
        stdout=output,
        stderr=subprocess.PIPE,
        env={**os.environ, "PYTHONUNBUFFERED": unbuffered},
        text=True,
        check=False,
    )


@pytest.mark.skipif(sys.platform == "win32", reason="Windows reports another error")
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_closed_pipe_ends_it_quietly(unbuffered):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as output:
        done = fit_into(output, unbuffered)
    assert (done.returncode, done.stderr) == (141, "")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_full_disk_gets_one_message(unbuffered):
    with Path("/dev/full").open("wb") as output:
        done = fit_into(output, unbuffered)
    (message,) = done.stderr.splitlines()
    assert done.returncode == 2
    assert "No space left" in message


def test_labelled_sentences_are_sent_to_the_text_command(refusal, tmp_path):
    texts = tmp_path / "messages.tsv"
    texts.write_text("ham\tSee you at home\nspam\tWin a prize now\nham\tOn my way\n")
    assert "marginviz text" in refusal("fit", texts)


def printed_in(encoding, *arguments):
    command = [sys.executable, "-m", "marginviz", *map(str, arguments)]
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    done = subprocess.run(command, capture_output=True, env=environment, check=False)
    return (done.stdout + done.stderr).decode(encoding)


def test_the_notation_is_spelt_out_in_a_legacy_code_page():
    arguments = "fit", "--help"
    whole, legacy = printed_in("utf-8", *arguments), printed_in("cp1252", *arguments)
    assert {"−", "λ", "‖"} <= set(whole)
    assert all(plain in legacy for plain in ("-", "lambda", "||w||"))
    assert not {"?", "\\"} & set(legacy)


def test_names_that_a_code_page_lacks_stay_distinct(tmp_path):
    (table := tmp_path / "pets.csv").write_text("a,b,kind\n0,0,猫\n1,2,犬\n0,1,猫\n", "utf-8")
    legacy = printed_in("cp1252", "fit", table)
    assert r"\u732b" in legacy
    assert r"\u72ac" in legacy


def test_an_error_is_readable_in_ascii():
    assert 'Did you mean "iris"?' in printed_in("ascii", "fit", "irsi")
