"""The manual's examples run and print what they say, and its links lead somewhere."""

import csv
import re
import shlex
from pathlib import Path

import pytest

from marginviz.cli import main
from marginviz.io.scene_file import scene_from_bytes

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]


def text_of(page):
    return page.read_text(encoding="utf-8")


def blocks(language):
    pattern = re.compile(rf"```{language}\n(.*?)```", flags=re.DOTALL)
    found = [block for page in PAGES for block in pattern.findall(text_of(page))]
    assert found
    return found


def commands():
    """Without the synopses, the download and the desktop's launcher, which have their own tests."""
    lines = [
        line
        for page in PAGES
        for part in re.findall(r"```sh\n.*?```|^    marginviz .*?$", text_of(page), re.M | re.S)
        for line in re.findall(r"marginviz (.*?)(?:  |$)", part, re.M)
    ]
    return [line for line in lines if not re.search(r"\[|uci-sentiment|^desktop", line)]


def write_the_tutorials_tables():
    for name, table in zip(("marks.csv", "next-year.csv"), blocks("csv"), strict=True):
        Path(name).write_text(table)


@pytest.mark.parametrize("example", blocks("python"), ids=lambda _: "example")
def test_python_examples_print_their_comments(example, capsys):
    exec(example, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*\)  # (.*)", example)


@pytest.mark.parametrize("command", commands())
def test_commands_print_or_write_or_open_something(command, qapp, tmp_path, monkeypatch, capsys):
    opened = []
    monkeypatch.setattr("marginviz.cli.window.open_window", lambda *a, **k: opened.append(a))
    monkeypatch.chdir(tmp_path)
    write_the_tutorials_tables()
    Path("my.csv").write_text(
        "".join(f"a fine film {k},good\na dull film {k},bad\n" for k in range(12))
    )
    Path("my-lesson.toml").write_text(blocks("toml")[0], encoding="utf-8")
    if command.startswith("predict"):
        assert main(["render", "marks.csv", "-o", "fit.marginviz"]) == 0
    before = set(tmp_path.iterdir())
    assert main(shlex.split(command)) == 0
    assert capsys.readouterr().out or opened or set(tmp_path.iterdir()) - before


def test_the_tutorial_ends_in_the_predictions_that_it_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_the_tutorials_tables()
    tutorial = text_of(ROOT / "docs/tutorial.md")
    for command in re.findall(r"^marginviz ((?:fit|render|predict) .*)", tutorial, re.MULTILINE):
        assert main(shlex.split(command)) == 0
    rows = csv.DictReader(Path("predicted.csv").read_text("utf-8-sig").splitlines())
    assert {row["student"]: row["predicted"] for row in rows} == {"Oli": "yes", "Pam": "no"}


def test_the_smallest_scene_opens():
    scene = scene_from_bytes(blocks("json")[0].encode())
    assert (len(scene.training), scene.source.class_names) == (3, ("apple", "pear"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(linked), flags=re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_ci_runs_the_readmes_test_command():
    (command,) = (line for line in text_of(PAGES[0]).splitlines() if "pytest" in line)
    assert command in text_of(ROOT / ".ci/run").splitlines()
