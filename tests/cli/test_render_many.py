"""Pictures and animations of several classes and many features."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest

from marginviz.explain.status import fit_state_of
from marginviz.gui.export import formats
from marginviz.gui.plane.regions import Regions
from marginviz.gui.plots.plot_area import PlotArea
from marginviz.gui.widgets.theme import LIGHT
from marginviz.io import animation
from marginviz.io.animation import descent_frames, sweep_frames
from marginviz.io.export_options import ANIMATION_SIZE
from marginviz.io.scene_file import save_scene
from marginviz.learn.schemes import ClassSplit
from marginviz.scene.display import Slice, ViewRange
from marginviz.scene.edits import with_display
from tests.cli.test_render_command import SVG, points_in, svg_texts
from tests.io.wide_scenes import all_of_iris, blobs

pytestmark = pytest.mark.usefixtures("qapp")
EVERYTHING = ["iris", "--features", "all", "--classes", "all"]


@pytest.fixture
def render_scene(command, tmp_path):
    def run(name, scene):
        save_scene(scene, tmp_path / "a.marginviz")
        code, _, errors = command("render", tmp_path / "a.marginviz", "-o", tmp_path / name)
        assert code == 0, errors
        return tmp_path / name

    return run


@pytest.fixture
def few_frames(monkeypatch):
    monkeypatch.setattr(animation, "_SWEEP_FRAMES", 4)


@pytest.mark.parametrize(
    ("display", "words"),
    [
        ({}, "Class view of 4 features"),
        ({"split": ClassSplit(None, 2)}, "Margin view of 4 features"),
        ({"slice": Slice((2, 3)), "ambiguities": True}, "Slice: the other features"),
    ],
)
def test_a_picture_says_which_view_it_is_and_gives_no_hints(render_scene, display, words):
    texts = " ".join(svg_texts(render_scene("a.svg", with_display(all_of_iris(), **display))))
    assert words in texts
    assert "click" not in texts


@pytest.mark.parametrize("view", ["path", "landscape", "weights"])
def test_a_picture_of_a_view_gives_no_hints(command, tmp_path, view):
    arguments = *EVERYTHING, "--loss", "squared", "--view", view, "-o", tmp_path / "a.svg"
    assert command("render", *arguments)[0] == 0
    assert not re.search("(?i)click|point at|choose", " ".join(svg_texts(tmp_path / "a.svg")))


def test_the_hatching_of_an_svg_clips_nothing_else(render_scene):
    scene = with_display(all_of_iris((0, 1)), ambiguities=True)
    drawing = ElementTree.parse(render_scene("a.svg", scene))
    corners = {
        f"url(#{clip.get('id')})": len(points_in(clip[0].get("d")))
        for clip in drawing.iter(f"{SVG}clipPath")
    }
    around_markers, around_any = set(), set()
    for clipped in drawing.iterfind(f".//{SVG}g[@clip-path]"):
        around_any.add(corners[clipped.get("clip-path")])
        if any(group.get("fill") == LIGHT.classes[0].lower() for group in clipped):
            around_markers.add(corners[clipped.get("clip-path")])
    assert max(around_any) > 50
    assert max(around_markers) <= 5


def test_the_borders_of_one_vs_one_lie_where_the_prediction_changes():
    classifier = fit_state_of(blobs(5, "one-vs-one", 2, gap=2)).fit.classifier
    area = PlotArea(400, 300, -6, 7, -4, 6)
    corners = np.vstack(Regions(classifier, area).paths())
    nudges = 0.05 * np.array([(1, 0), (-1, 0), (0, 1), (0, -1)])
    around = np.array([classifier.predict(area.data(corners + nudge)) for nudge in nudges])
    assert np.ptp(around, axis=0).all()


@pytest.mark.usefixtures("few_frames")
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize(
    ("split", "frames"), [(None, descent_frames), (ClassSplit(None, 2), sweep_frames)]
)
def test_the_axes_of_an_animation_stand_still(split, frames, kernel, monkeypatch):
    scene = all_of_iris(kernel=kernel, loss="logistic", steps=3)
    scene = with_display(scene, split=split, view=ViewRange(100, 101, 100, 101))
    seen = []

    def note(figure):
        plane, state = figure._widget, figure._workspace.state
        places, fit = state.projection.places(scene.dataset), state.shown.classifier
        drawn = state.projection.restrict_fit(fit).predict(places)
        seen.append((plane.area, plane.caption, places, drawn == fit.predict(scene.dataset.X)))

    monkeypatch.setattr(formats, "to_image", note)
    formats.render_frames(frames(scene), ANIMATION_SIZE)
    areas, captions, places, truthful = zip(*seen, strict=True)
    assert (len(seen), len(set(areas)), len(set(captions))) == (4, 1, 1)
    assert all(areas[0].rect.contains(*pixel) for pixel in areas[0].pixels(places[-1]))
    if kernel == "linear":
        assert np.ptp(places, axis=0).max() == 0
        assert "only the crosses show what is wrong" in captions[0]
    else:
        assert np.all(truthful)


@pytest.mark.usefixtures("few_frames")
def test_a_sweep_counts_errors_where_there_is_no_one_margin():
    scene = all_of_iris()
    assert [*sweep_frames(scene)][-1].caption.endswith("errors")
    assert "margin" in next(sweep_frames(with_display(scene, split=ClassSplit(None, 0)))).caption


def test_results_of_all_of_iris_give_the_same_fit(command, fit_json, tmp_path):
    assert command("render", *EVERYTHING, "-o", tmp_path / "a.csv")[0] == 0
    assert fit_json(tmp_path / "a.csv") == fit_json(*EVERYTHING) | {"label": "class"}
