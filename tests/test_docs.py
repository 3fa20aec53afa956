"""The manual's examples run and print what they say, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

from marginviz.cli import main
from marginviz.io.scene_file import scene_from_bytes

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text_of(page):
    return page.read_text(encoding="utf-8")


def blocks(language):
    pattern = re.compile(rf"```{language}\n(.*?)```", flags=re.DOTALL)
    found = [block for page in PAGES for block in pattern.findall(text_of(page))]
    assert found
    return found


def commands():
    """Without the synopses, and the download, which has its own tests on a local server."""
    lines = [
        line
        for page in PAGES
        for part in re.findall(r"```sh\n.*?```|^    marginviz .*?$", text_of(page), re.M | re.S)
        for line in re.findall(r"marginviz (.*?)(?:  |$)", part, re.M)
    ]
    return [line for line in lines if not re.search(r"\[|uci-sentiment", line)]


@pytest.mark.parametrize("example", blocks("python"), ids=lambda _: "example")
def test_python_examples_print_their_comments(example, capsys):
    exec(example, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*\)  # (.*)", example)


@pytest.mark.parametrize("command", commands())
def test_commands_print_or_write_or_open_something(command, qapp, tmp_path, monkeypatch, capsys):
    opened = []
    monkeypatch.setattr("marginviz.cli.window.open_window", lambda *a, **k: opened.append(a))
    monkeypatch.chdir(tmp_path)
    Path("marks.csv").write_text("hours,sleep,passed\n1,6,no\n2,8,no\n3,5,yes\n4,7,no\n6,7,yes\n")
    Path("my.csv").write_text(
        "".join(f"a fine film {k},good\na dull film {k},bad\n" for k in range(12))
    )
    Path("my-lesson.toml").write_text(blocks("toml")[0], encoding="utf-8")
    Path("next-year.csv").write_text("name,sleep,hours\nAda,7,5\nBo,6,1\n")
    if command.startswith("predict"):
        assert main(["render", "marks.csv", "-o", "fit.marginviz"]) == 0
    before = set(tmp_path.iterdir())
    assert main(shlex.split(command)) == 0
    assert capsys.readouterr().out or opened or set(tmp_path.iterdir()) - before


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
