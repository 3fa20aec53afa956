import numpy as np

from marginviz.gui.plots.scatter import Scatter
from tests.gui.user import scene_of


def with_point_at(distance):
    return scene_of([[0, 0], [0, 1]], [[2, 0], [2, 1], [distance, 0.5]])


def edge_marker(user):
    scatter = Scatter.being_edited(user.workspace, user.plane.area)
    return scatter.places(scatter.at_edge)[0]


def test_the_first_view_shows_the_bulk_and_a_marker_at_the_edge(open_window):
    user = open_window(with_point_at(9999999999))
    area = user.plane.area
    assert area.right - area.left < 20
    assert "1 far point drawn at the edge" in user.plane.notes
    assert "Row 5 lies far from the rest" in user.status
    assert area.pixels(edge_marker(user))[0] > area.width - 40
    assert user.sees(user.plane.theme.positive, edge_marker(user))


def test_the_marker_can_be_selected_and_dragged_back_in(open_window):
    user = open_window(with_point_at(9999999999))
    user.click(edge_marker(user))
    user.keys("Delete")
    assert len(user.scene.training) == 4
    user.keys("Ctrl+Z")
    user.drag(edge_marker(user), (2.5, 0.5))
    np.testing.assert_allclose(user.scene.training.X[4], (2.5, 0.5), atol=0.05)
    assert "far" not in user.status


def test_a_point_out_of_reach_is_offered_for_deletion(open_window):
    user = open_window(with_point_at(1e30))
    assert "not certified" in user.status
    user.press(user.plane.banner.button)
    assert (len(user.scene.training), user.fit.status) == (4, "optimal")
