import os
import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from marginviz.gui.widgets.theme import LIGHT
from marginviz.io.export_options import SUBJECTS

pytestmark = pytest.mark.usefixtures("qapp")
BLUE, ORANGE = (0, 114, 178), (213, 94, 0)
#: The views that need a model of their own to have anything to draw.
OWN_MODELS = {"dual": ["--loss", "hinge", "--solver", "smo"], "lift": ["--kernel", "poly"]}
CHARTS = ["plane", "loss", "descent", "landscape", "path", "decisions", "dual"]
SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture
def render(command, tmp_path):
    def run(name, *arguments):
        code, _, errors = command("render", *arguments, "-o", tmp_path / name)
        assert code == 0, errors
        return tmp_path / name

    return run


def share_of(image, colour):
    return (np.abs(np.asarray(image.convert("RGB"), dtype=int) - colour).max(axis=2) < 12).mean()


def svg_texts(path):
    return [text.text for text in ElementTree.parse(path).iter(f"{SVG}text")]


def test_a_png_is_the_same_picture_at_any_size(render):
    small, large = (
        Image.open(render(f"{s}.png", "--size", s)).copy() for s in ("750x500", "3000x2000")
    )
    assert (small.size, large.size) == ((750, 500), (3000, 2000))
    assert share_of(large, BLUE) > 0.002
    assert share_of(large, ORANGE) > 0.002
    difference = np.asarray(large.resize(small.size), dtype=int) - np.asarray(small)
    assert np.abs(difference).mean() < 2


def test_a_table_is_drawn_with_the_rows_that_fit(render):
    texts = svg_texts(render("a.svg", "--view", "points"))
    assert texts[8:13] == ["1", "3.5", "0.2", "−1", "1.69"]
    assert texts[-2] == f"and {100 - (len(texts) // 8 - 1)} more rows"
    compared = svg_texts(render("a.svg", "--view", "compare"))
    assert compared[:5] == ["fit", "n", "margin", "support vectors", "training errors"]
    assert compared[8:13] == ["now: hinge, C = 2", "100", "0.446", "9", "0"]


@pytest.mark.parametrize(
    "view",
    [
        *(
            ["--view", k, *OWN_MODELS.get(k, [])]
            for k in SUBJECTS
            if k not in ("changes", "weights")
        ),
        ["--kernel", "rbf"],
    ],
)
def test_svg_and_pdf_are_true_vectors(render, view):
    options = ["iris", "--loss", "logistic", "--solver", "gd", *view]
    drawing = ElementTree.parse(render("a.svg", *options))
    assert not list(drawing.iter(f"{SVG}image"))
    assert len(list(drawing.iter(f"{SVG}text"))) > 8
    assert b"non-scaling-stroke" not in ElementTree.tostring(drawing.getroot())
    pdf = render("a.pdf", *options).read_bytes()
    assert pdf.startswith(b"%PDF")
    assert b"/Subtype /Image" not in pdf


def test_the_plane_has_its_axes_and_legend(render):
    texts = svg_texts(render("a.svg"))
    assert {"sepal width (cm)", "petal width (cm)", "setosa (−1)", "on margin", "2.5"} <= set(texts)


def test_markup_in_names_stays_text(render, tmp_path):
    table = tmp_path / "odd.tsv"
    table.write_text("<b>x</b>\t=1+1\tclass\n0\t0\t<i>a\n1\t2\tb&c\n2\t2\tb&c\n")
    assert {"<b>x</b>", "=1+1", "<i>a (−1)", "b&c (+1)"} <= set(svg_texts(render("a.svg", table)))


@pytest.mark.parametrize("letter", ["\x01", "\x1b", "\x9c", "\uffff"])
def test_a_control_character_is_marked_in_a_well_formed_svg(render, tmp_path, letter):
    table, name = tmp_path / "odd.csv", f"a{letter}z"
    table.write_text(f"{name},v,class\n0,0,{name}\n1,2,b\n2,2,b\n", encoding="utf-8-sig")
    assert {"a\ufffdz", "a\ufffdz (−1)"} <= set(svg_texts(render("a.svg", table)))


def test_a_label_that_mixes_directions_is_one_element_of_an_svg(render, tmp_path):
    table = tmp_path / "odd.csv"
    table.write_text("גובה (cm),v,class\n0,0,b\n1,2,<חתול\n2,2,<חתול\n", encoding="utf-8-sig")
    texts = set(svg_texts(render("a.svg", table)))
    assert {"\u2068גובה (cm)\u2069", "\u2068<חתול\u2069 (−1)"} <= texts


@pytest.mark.parametrize("options", [["--solver", "gd", "--steps", "9"], []])
def test_a_gif_moves_and_loops(render, options):
    with Image.open(render("a.gif", "iris", "--size", "360x240", *options)) as gif:
        assert gif.n_frames == (10 if options else 41)
        assert (gif.size, gif.info["loop"]) == ((360, 240), 0)
        assert gif.convert("RGB").getpixel((0, 0)) == (255, 255, 255)


def test_a_scene_keeps_the_options_and_the_other_columns(render, fit_json):
    scene = render("a.marginviz", "penguins", "--loss", "logistic", "--lambda", "3")
    assert fit_json(scene) == fit_json("penguins", "--loss", "logistic", "--lambda", "3")
    other = ["--y", "body mass", "--positive", "Gentoo", "--loss", "hinge", "--C", "2"]
    assert fit_json(scene, *other) == fit_json("penguins", *other)
    assert render("b.marginviz", scene).read_bytes() == scene.read_bytes()


def test_exported_points_give_the_same_fit(render, fit_json):
    iris = fit_json("iris") | {"label": "class"}
    assert fit_json(render("a.csv", "iris")) == iris
    assert fit_json(render("a.csv", "iris"), "--x", "1", "--label", "class") == iris
    rest = ["penguins", "--positive", "Adelie"]
    assert fit_json(render("a.csv", *rest)) == fit_json(*rest) | {"skipped": 0, "label": "class"}


def test_the_script_runs_by_itself(render):
    output = subprocess.check_output(
        [sys.executable, render("a.py", "and", "--C", "inf")], text=True
    )
    assert "-3" in output


def test_no_display_is_needed(tmp_path):
    unwanted = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in unwanted}
    done = subprocess.run(
        [
            sys.executable,
            "-m",
            "marginviz",
            "render",
            "--view",
            "landscape",
            "-o",
            tmp_path / "a.png",
        ],
        env=environment,
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("a.jpg", [], "End its name in"),
        ("a.png", ["--size", "big"], "not a width and a height"),
        ("a.png", ["--size", "99999x99999"], "Each side"),
        ("a.png", ["--view", "descent"], "nothing to draw"),
        ("a.csv", ["--view", "loss"], "applies only"),
        ("a.gif", ["--regulariser", "none"], "nothing to sweep"),
        ("a.gif", ["empty"], "no points"),
        ("missing/a.png", [], "folder"),
    ],
)
def test_a_refusal_writes_nothing(refusal, tmp_path, name, arguments, cause):
    assert cause in refusal("render", *arguments, "-o", tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_the_source_is_never_overwritten(refusal, render):
    table = render("a.csv", "and")
    assert "is the source" in refusal("render", table, "-o", table)


def test_every_listed_lesson_renders(command, render):
    names = re.findall(r"^\S+", command("lessons")[1], re.MULTILINE)
    assert len(names) >= 13
    for name in names:
        assert (
            share_of(
                Image.open(render("a.png", "--lesson", name, "--size", "450x300")).copy(), BLUE
            )
            > 0
        )


def test_a_lessons_step_is_chosen_by_number(render, refusal):
    first, second = (render(f"{k}.marginviz", "--lesson", "slack", "--step", k) for k in (1, 2))
    assert first.read_bytes() != second.read_bytes()
    assert "no such step" in refusal("render", "--lesson", "slack", "--step", 99, "-o", first)
    assert "no lesson" in refusal("--lesson", "slak")


def points_in(text):
    return np.array(re.findall(r"-?[\d.]+(?:e[-+]?\d+)?", text), dtype=float).reshape(-1, 2)


@pytest.mark.parametrize("view", CHARTS)
def test_no_axis_line_or_caption_of_an_svg_is_clipped_away(render, view):
    options = "--solver", "gd", "--steps", "9", "--view", view, *OWN_MODELS.get(view, [])
    drawing = ElementTree.parse(render("a.svg", *options))
    clips = {
        f"url(#{c.get('id')})": points_in(c[0].get("d")) for c in drawing.iter(f"{SVG}clipPath")
    }
    visible = []
    for clipped in drawing.iterfind(f".//{SVG}g[@clip-path]"):
        corners, group = clips[clipped.get("clip-path")], clipped[0]
        matrix = points_in(group.get("transform"))
        places = [
            points_in(f"{text.get('x')} {text.get('y')}")[0]
            for text in group.iter(f"{SVG}text")
            if len(text.text) > 30
        ]
        if group.get("stroke") == LIGHT.faint:
            lines = (points_in(line.get("points")) for line in group.iter(f"{SVG}polyline"))
            places += [line.mean(axis=0) for line in lines if len(line) == 2]
        for place in places:
            at = place @ matrix[:2] + matrix[2]
            visible.append(np.all((corners.min(axis=0) <= at) & (at <= corners.max(axis=0))))
    assert len(visible) > 8
    assert all(visible)


def test_a_long_caption_fits_a_narrow_picture(render):
    with Image.open(render("a.png", "and", "--view", "path", "--size", "480x720")) as image:
        foot = np.asarray(image.convert("L"))[-20:]
    assert foot.min() < 128
    assert foot[:, :5].min() == foot[:, -5:].min() == 255


def test_a_gif_keeps_the_colours_of_the_shading(render):
    options = ["separable", "--solver", "gd", "--steps", "20", "--size", "360x240"]
    with (
        Image.open(render("a.png", *options)) as still,
        Image.open(render("a.gif", *options)) as gif,
    ):
        gif.seek(gif.n_frames - 1)
        wanted, shown = (
            {colour for _, colour in sorted(image.convert("RGB").getcolors(360 * 240))[-3:]}
            for image in (still, gif)
        )
    assert shown == wanted


def test_a_name_that_is_too_long_is_refused(refusal, tmp_path):
    assert "Cannot write" in refusal("render", "and", "-o", tmp_path / f"{'a' * 300}.csv")
