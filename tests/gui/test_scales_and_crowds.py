"""Columns in different units, and hundreds of support vectors in one place."""

import numpy as np
import pytest

from marginviz.data.builtin import DATA_SETS
from marginviz.explain.status import fit_state_of
from marginviz.gui.launch import render_picture
from marginviz.gui.plots.plot_area import PlotArea
from marginviz.gui.plots.plot_area import fitted_view as view_of
from marginviz.gui.plots.scatter import Scatter
from marginviz.io.export_options import PLANE, Size
from marginviz.learn.model_spec import ModelSpec
from marginviz.scene import edits
from marginviz.scene.projection import ColumnProjection
from tests.gui.user import built_in, framed, like, scene_of
from tests.scenes import scene_of_arrays

COLUMNS = ColumnProjection(("", ""))


def fitted_view(scene, stretched=None):
    return view_of(scene, COLUMNS, stretched)


def passengers():
    """Ages up to 80, and fares up to 512 with a long tail. The classes overlap."""
    rng = np.random.default_rng(0)
    age, fare = rng.normal(30, 13, 891).clip(0, 80), rng.lognormal(2.8, 0.9, 891).clip(0, 512)
    age[:2], fare[:2] = (0, 80), (0, 512)
    y = np.where(np.log1p(fare) + rng.logistic(size=891) > 3.3, 1.0, -1.0)
    return scene_of_arrays(np.column_stack([age, fare]), y, ("no", "yes"), [], ModelSpec())


def has_equal_scales(user):
    across, up = user.plane.area.per_pixel
    return across == pytest.approx(-up)


def notes(user):
    user.screenshot()
    return "; ".join(user.plane.notes)


def test_each_axis_fits_its_column_until_the_switch_says_otherwise(open_window):
    user = open_window(passengers())
    area, switch = user.plane.area, user.plane.equal_scales
    assert (area.left, area.right) == pytest.approx((-8, 88))
    assert "right angles are not drawn as right angles" in notes(user)
    assert not switch.isChecked()
    user.press(switch)
    user.keys("0")
    assert has_equal_scales(user)
    assert "right angles" not in notes(user)
    assert user.undo_steps == []
    user.press(switch)
    assert user.plane.area == area


def test_a_scene_keeps_equal_scales_and_still_offers_the_switch(open_window):
    first = open_window(passengers())
    first.press(first.plane.equal_scales)
    assert not first.scene.display.view.stretched
    second = open_window(first.scene)
    assert has_equal_scales(second)
    assert second.plane.equal_scales.isVisible()
    assert second.plane.equal_scales.isChecked()


def test_the_switch_comes_and_goes_with_the_data(user):
    iris, document = user.scene, user.workspace.document
    assert not user.plane.equal_scales.isVisible()
    for scene, offered in ((passengers(), True), (iris, False)):
        document.edit(edits.with_source(user.scene, scene.source), "open")
        user.settle()
        assert user.plane.equal_scales.isVisible() == offered
        assert has_equal_scales(user) != offered


def test_built_in_and_clicked_points_keep_equal_scales():
    planar = [name for name in DATA_SETS if built_in(name).is_planar]
    assert [name for name in planar if fitted_view(built_in(name)).stretched] == ["badly-scaled"]
    row = np.column_stack([np.linspace(0, 6, 30), np.resize([0.0, 1.0], 30)])
    assert not fitted_view(edits.add_points(built_in("empty"), row, 1)).stretched
    assert fitted_view(scene_of(row[::2], row[1::2])).stretched


@pytest.mark.parametrize("stretched", [True, False])
def test_a_picture_says_when_angles_are_untrue_and_then_calls_no_arrow_w(qapp, stretched):
    scene = edits.with_display(passengers(), view=fitted_view(passengers(), stretched))
    svg = render_picture(fit_state_of(scene), PLANE, Size(720, 480), ".svg").decode()
    assert ("right angles" in svg) == stretched
    assert (">w<" in svg) != stretched


def test_crowding_counts_the_neighbours_in_view():
    pixels = np.array([(50, 50)] * 3 + [(53, 47), (90, 10), (0, 0), (-1, 0), (np.nan, 0)], float)
    assert PlotArea(100, 80, 0, 1, 0, 1).crowding(pixels, 9).tolist() == [4] * 4 + [1] * 4


def test_hundreds_of_support_vectors_leave_the_classes_visible(open_window):
    user = open_window(passengers())
    assert user.fit.support.sum() > 400
    theme, crowd = user.workspace.theme, user.patch((30, 14), 12)
    assert like(crowd, theme.ink, 70).mean() < 0.1
    assert all(like(crowd, colour, 60).mean() > 0.05 for colour in theme.classes[:2])


def test_markers_grow_again_on_zooming_in():
    scene = passengers()
    sizes = [
        Scatter.of(scene.dataset, COLUMNS, PlotArea.showing(view, 700, 500)).size
        for view in (fitted_view(scene), framed(scene, 15).display.view)
    ]
    assert sizes == [5, 8]
