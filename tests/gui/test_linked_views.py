import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from marginviz.scene.display import FIRST_VIEWS
from marginviz.scene.fit_state import NoFitReason
from tests.gui.user import LEFT, built_in, framed, like, pixels_of, scene_of, two_points

X1, CLASS, M = 1, 3, 4


@pytest.fixture
def user(open_window):
    """w = (1, 0) and b = 0, so m is 1, 2.5, 1 and 2."""
    return open_window(framed(scene_of([(-1, 0), (-2.5, 1)], [(1, 0), (2, -1)], strength=10.0)))


def has_halo(user, place, chart=None):
    red, green, blue = user.patch(place, 9, chart).T
    return np.count_nonzero((red > 220) & (green > 180) & (blue < 140)) > 30


def cell(view, line, column):
    return view.table.visualRect(view.model.index(line, column)).center()


def double_click(view, line, column):
    QTest.mouseClick(view.table.viewport(), LEFT, pos=cell(view, line, column))
    QTest.mouseDClick(view.table.viewport(), LEFT, pos=cell(view, line, column))


def shown(view, column):
    return [view.model.index(line, column).data() for line in range(view.model.rowCount())]


def test_the_loss_view_puts_every_point_on_the_chosen_curve(user):
    view, theme = user.open_view("Loss"), user.workspace.theme
    assert user.colour_at((2.5, 0), view.chart) == theme.negative
    assert user.colour_at((2, 0), view.chart) == theme.positive
    assert user.sees(theme.ink, (-1.5, 2.5), chart=view.chart)
    user.choose(user.window.sidebar.model.choices["loss"].editor, "Exponential")
    user.wait_for_view(view)
    assert not user.sees(theme.ink, (-1.5, 2.5), chart=view.chart)
    m = user.fit.m[1]
    assert user.sees(theme.negative, (m, np.exp(-m)), chart=view.chart)


def test_the_axes_of_the_loss_view_keep_still_during_a_slow_fit(open_window):
    user = open_window(scene_of([(-1, 0)], [(1, 0), (9, 0)], strength=10.0))
    view = user.open_view("Loss")
    area = view.chart.area
    assert area.right > 9
    with user.slow_solver():
        user.type(user.window.sidebar.model.strength.field, "20")
        user.wait_until(
            lambda: user.workspace.state.obstacle is NoFitReason.PENDING and view.settled
        )
        assert view.chart.area == area


def test_a_point_hovered_or_selected_in_one_view_is_marked_in_all(user):
    chart = user.open_view("Loss").chart
    assert not has_halo(user, (2, 0), chart)
    user.hover((2, -1))
    assert has_halo(user, (2, 0), chart)
    user.click((2.5, 0), chart=chart)
    assert has_halo(user, (-2.5, 1))
    assert not has_halo(user, (2, -1))
    view = user.open_view("Points")
    assert [index.row() for index in view.table.selectionModel().selectedRows()] == [1]
    QTest.mouseClick(view.table.viewport(), LEFT, pos=cell(view, 2, M))
    assert has_halo(user, (1, 0))
    user.hover_over(view.table.viewport(), cell(view, 3, M))
    assert has_halo(user, (2, -1))


def test_the_table_shows_that_alpha_builds_w(user):
    view = user.open_view("Points")
    assert shown(view, 7) == ["0.5", "0", "0.5", "0"]
    assert view.sum.text() == "Σαyx = (1, 0)\nw = (1, 0), and Σαy = 0"


def test_the_table_shows_each_class_by_its_marker(user):
    view, theme = user.open_view("Points"), user.workspace.theme
    pixels = pixels_of(view.table.viewport())
    for line, colour in ((0, theme.negative), (2, theme.positive)):
        left, top, right, bottom = view.table.visualRect(view.model.index(line, CLASS)).getCoords()
        assert like(pixels[top:bottom, left:right], colour).any()


def test_a_sorted_table_edits_the_point_that_it_shows(user):
    view = user.open_view("Points")
    header = view.table.horizontalHeader()
    for _ in range(2):
        QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionPosition(M) + 15, 8))
    assert shown(view, M) == ["2.5", "2", "1", "1"]
    double_click(view, 0, X1)
    user.type(view.table.findChild(QLineEdit), "-3/2")
    user.wait_until(lambda: user.scene.training.X[1, 0] == -1.5)
    user.wait_for_view(view)
    assert shown(view, M) == ["2", "1.5", "1", "1"]
    double_click(view, 0, CLASS)
    assert user.scene.training.y.tolist() == [-1, -1, 1, -1]


def test_the_descent_view_plots_the_run_and_a_click_goes_to_a_step(open_window):
    user = open_window(two_points(solver="gd", strength=1.0, learning_rate=0.01))
    user.step(8)
    view = user.open_view("Descent")
    w = 1 - 0.98 ** np.arange(9)
    plotted = {each.name: each.values for each in view.objective.series + view.weights.series}
    assert plotted["w₁"] == pytest.approx(w)
    assert plotted["penalty"] == pytest.approx(w**2)
    assert plotted["loss"] == pytest.approx(2 * (1 - w))
    assert plotted["optimum"] == pytest.approx(np.ones(9))
    assert user.sees(user.workspace.theme.negative, (np.log10(5), w[5]), chart=view.weights)
    user.press(view.log_distance)
    user.wait_for_view(view)
    assert view.objective.series[0].values == pytest.approx(np.log10((1 - w) ** 2))
    user.click((np.log10(3), 0.05), chart=view.weights)
    assert user.fit.steps == 3


def test_the_descent_view_offers_a_run_only_when_there_can_be_one(user):
    view = user.open_view("Descent")
    user.press(view.watch)
    user.wait_until(view.objective.isVisible)
    user.keys("Ctrl+L")
    user.wait_for_view(view)
    assert not view.objective.isVisible()
    assert not view.watch.isVisible()


def test_a_click_on_the_landscape_starts_a_descent_there(user):
    view = user.open_view("Landscape")
    assert "b is the best for each w" in view.note.text()
    assert user.colour_at((1, 0), view.chart) == user.workspace.theme.target
    assert (
        user.colour_at((1.1, 0.2), view.chart).red() < user.colour_at((-0.3, 0.5), view.chart).red()
    )
    user.click((0.2, 0.8), chart=view.chart)
    assert user.scene.start[:2] == pytest.approx((0.2, 0.8), abs=0.02)
    user.settle()
    user.step(0)
    user.wait_for_view(view)
    assert user.sees(user.workspace.theme.alert, user.scene.start[:2], 45, view.chart)
    user.step(2)
    user.choose(view.bias, "Current b")
    user.wait_for_view(view)
    assert user.sees(user.workspace.theme.ink, user.scene.start[:2], chart=view.chart)
    assert "b is held at" in view.note.text()


@pytest.mark.parametrize(("regulariser", "corner"), [("l1", 0.5), ("l2", 0.5**0.5)])
def test_the_loss_alone_touches_a_diamond_or_a_circle(open_window, regulariser, corner):
    user = open_window(built_in("iris", regulariser=regulariser, strength=0.05))
    view = user.open_view("Landscape")
    user.choose(view.surface, "Loss alone")
    user.wait_for_view(view)
    w = user.fit.w
    radius = np.linalg.norm(w, int(regulariser[1]))
    assert user.sees(user.workspace.theme.positive, (corner * radius,) * 2, chart=view.chart)
    assert np.hypot(*(np.vstack(view.chart.contour_map.touching) - w).T).min() < 0.05 * radius


def test_zero_one_loss_is_a_landscape_of_plateaus(open_window):
    view = open_window(built_in("and", loss="zero-one")).open_view("Landscape")
    assert np.unique(view.chart.contour_map.depth).tolist() == [0, 1]
    assert "Bluest: 0, palest: 1" in view.note.text()


def test_the_landscape_is_not_surveyed_until_a_drag_ends(user, monkeypatch):
    view, orders = user.open_view("Landscape"), []
    start = view.job.start
    monkeypatch.setattr(
        view.job, "start", lambda *order, **how: (orders.append(order), start(*order, **how))
    )
    user.drag((1, 0), (0.5, 1), release=False)
    user.wait_until(lambda: user.workspace.live.settled and not user.active_timers)
    assert orders == []
    assert view.chart.outdated
    user.release((0.5, 1))
    user.wait_for_view(view)
    assert view.chart.contour_map.request.problem is user.fit.problem
    assert not view.chart.outdated


def test_hidden_views_do_no_work_and_catch_up_when_shown(user, monkeypatch):
    views = {title: user.open_view(title) for title in ("Landscape", "Points", "Descent", "Loss")}
    refreshed = set()
    with monkeypatch.context() as spying:
        for title, view in views.items():
            spying.setattr(view, "refresh", lambda title=title: refreshed.add(title))
        user.click((2, 2))
        user.wait_until(lambda: user.workspace.live.settled and not user.active_timers)
    assert refreshed == {"Loss"}
    assert user.open_view("Points").model.rowCount() == 5
    assert len(user.open_view("Landscape").chart.contour_map.request.problem.y) == 5


@pytest.mark.parametrize("move", ["Below", "Beside", "Into its own"])
def test_a_view_can_leave_the_tabs_stay_live_and_come_back(user, move):
    def go(title):
        user.pick(dock.moves, next(a for a in dock.moves.actions() if a.text().startswith(title)))

    points, docks = user.open_view("Points"), user.window.docks.by_title
    dock = docks["Points"]
    go(move)
    loss = user.open_view("Loss")
    user.click((2, 2))
    user.wait_for_view(points)
    assert (loss.active, points.model.rowCount()) == (True, 5)
    assert dock.isFloating() == (move == "Into its own")
    go("Into the tabs")
    user.wait_until(lambda: points.active and not loss.active)
    assert len(user.window.tabifiedDockWidgets(dock)) == len(FIRST_VIEWS) - 1
