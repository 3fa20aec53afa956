"""The linked views of several classes and many features."""

from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from marginviz.data.column_selection import ColumnSelection
from marginviz.data.table import Column, Table
from marginviz.gui.export.figure import ExportSubject, Figure
from marginviz.gui.export.formats import PICTURE_FORMATS
from marginviz.io.export_options import Size
from marginviz.learn.dataset import Dataset
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.splits import stratified_folds
from marginviz.scene import edits
from marginviz.scene.display import Slice
from marginviz.scene.scene import Scene, scene_of_dataset
from marginviz.scene.source import TableSource
from tests.gui.user import LEFT, framed, scene_of, two_points
from tests.scenes import blobs, scene_of_labels

IRIS = load_iris()
X, LABELS = IRIS.data, IRIS.target


def scene_from(data, rows=slice(None), **model):
    names, labels = tuple(map(str, data.target_names)), data.target[rows].astype(np.uint8)
    features = [*map(str, data.feature_names)]
    dataset = Dataset(data.data[rows], labels, names)
    return scene_of_dataset(dataset, features, ModelSpec(**{"strength": 2.0, **model}))


def iris(**model):
    return scene_from(IRIS, **model)


def svm(rows, y, C=1.0):
    """Its C is half of ours."""
    return SVC(kernel="linear", C=C, tol=1e-9).fit(rows, y)


def column(view, title):
    place = [each.title for each in view.model.columns].index(title)
    return [view.model.index(line, place).data() for line in range(view.model.rowCount())]


def numbers(texts):
    return [np.nan if text == "–" else float(text.replace("−", "-")) for text in texts]


def vectors(arithmetic):
    return [
        numbers([text for text in part.split(")")[0].split(", ") if text != "…"])
        for part in arithmetic.split("(")[1:]
    ]


def tabs(user):
    bar = user.tab_bar
    assert bar.tabRect(bar.count() - 1).right() <= bar.width()
    return [bar.tabText(k) for k in range(bar.count())]


def svg_of(user, title):
    with Figure(ExportSubject(user.workspace.state, title), Size(720, 480)) as figure:
        return PICTURE_FORMATS[".svg"](figure).decode()


def test_the_weights_tab_comes_and_goes_with_the_third_feature(user):
    user.open_view("Points")
    assert "Weights" not in tabs(user)
    user.keys("Ctrl+7")
    assert "Weights" not in tabs(user)
    user.workspace.document.edit(iris(), "open")
    user.wait_until(lambda: "Weights" in tabs(user))
    assert user.window.docks.by_title["Points"].view.active
    user.keys("Ctrl+T")
    user.keys("Ctrl+Shift+P")
    user.open_view("Weights")
    user.keys("Ctrl+Z")
    user.wait_until(lambda: "Weights" not in tabs(user))
    assert sum(dock.view.active for dock in user.window.docks.by_title.values()) == 1


def test_the_bars_are_scikit_learns_weights_times_the_standard_deviations(open_window):
    user = open_window(iris())
    view, colours = user.open_view("Weights"), user.workspace.theme.classes
    w = np.array([svm(X, k == LABELS).coef_[0] for k in range(3)])
    lengths = w * X.std(axis=0)
    for line, feature in enumerate(np.argsort(-np.abs(lengths).max(axis=0))[:2]):
        for k in range(3):
            place = np.array([lengths[k, feature], -line - 0.5 - 0.3 * (k - 1)])
            user.hover((0, 1), view.chart)  # The last bar's card would cover this one.
            assert user.sees(colours[k], place * (0.6, 1), 4, view.chart)
            user.hover(place, view.chart)
            heading, weight, _ = view.chart.card.split("\n")
            assert heading == f"{IRIS.feature_names[feature]}, for {IRIS.target_names[k]}"
            assert numbers([weight[4:].removesuffix(", in the data’s units")]) == pytest.approx(
                [w[k, feature]], abs=1e-4
            )


def test_true_zeros_are_counted_and_come_last(open_window):
    data = load_breast_cancer()
    user = open_window(
        scene_from(data, loss="logistic", regulariser="l1", scale="standard", strength=0.05)
    )
    view, scaled = user.open_view("Weights"), (data.data - data.data.mean(0)) / data.data.std(0)
    peer = LogisticRegression(
        l1_ratio=1, C=0.05 / np.log(2), solver="liblinear", intercept_scaling=1e3, tol=1e-8
    )
    zeros = np.count_nonzero(peer.fit(scaled, data.target).coef_ == 0)
    assert view.note.text().startswith(f"{zeros} of the 30 weights are exactly 0.")
    user.wheel((0, -1), -9, view.chart)
    user.hover((0, -29.5), view.chart)
    assert view.chart.card.endswith("w is exactly 0")
    picture = svg_of(user, "weights")
    assert "worst radius" in picture
    assert "exactly 0" in picture


def test_two_clicked_bars_become_the_slice_and_the_landscapes_axes(open_window):
    user = open_window(iris())
    view = user.open_view("Weights")
    user.click((0, -3.5), chart=view.chart)
    user.wait_for_view(view)
    assert "slice on it and “sepal length (cm)”" in view.note.text()
    user.click((0, -0.5), chart=view.chart)
    assert user.scene.display.slice.axes == (0, 2)
    chart = user.open_view("Landscape").chart
    assert (chart.across.title, chart.up.title) == (
        "w of sepal length (cm)",
        "w of petal length (cm)",
    )


def test_a_kernel_has_no_bars_and_a_joint_fit_no_landscape(open_window):
    user = open_window(scene_from(IRIS, slice(None, None, 5), kernel="rbf", multiclass="joint"))
    for title, reason in (
        ("Weights", "Use the linear kernel"),
        ("Landscape", "objective of its own"),
    ):
        view = user.open_view(title)
        assert reason in view.note.text()
        assert not view.chart.isVisible()


def test_the_landscape_of_a_class_is_lowest_at_its_optimum(open_window):
    user = open_window(iris())
    user.keys("[")
    view, peer = user.open_view("Landscape"), svm(X, LABELS == 2)
    assert view.chart.caption == "virginica against the rest"
    assert "The other weights are held" in view.note.text()
    w, y = peer.coef_[0], np.where(LABELS == 2, 1, -1)
    least = w @ w + 2 * np.maximum(0, 1 - y * peer.decision_function(X)).sum()
    assert view.chart.contour_map.lowest == pytest.approx(least, rel=2e-3)
    assert user.colour_at(w[2:], view.chart) == user.workspace.theme.target
    scene = user.scene
    user.click((1, 1), chart=view.chart)
    assert user.scene is scene


def test_loss_and_points_show_the_whole_and_then_the_chosen_pair(open_window):
    user = open_window(iris(multiclass="one-vs-one"))
    m = np.full((3, len(X)), np.nan)
    for row, pair in zip(m, combinations(range(3), 2), strict=True):
        rows = np.isin(LABELS, pair)
        y = np.where(LABELS[rows] == pair[1], 1, -1)
        row[rows] = y * svm(X[rows], y).decision_function(X[rows])
    points = user.open_view("Points")
    assert column(points, "predicted") == [*IRIS.target_names[svm(X, LABELS).predict(X)]]
    assert numbers(column(points, "m")) == pytest.approx(np.nanmin(m, axis=0), abs=0.006)
    losses = np.nansum(np.maximum(0, 1 - m), axis=0)
    assert numbers(column(points, "loss")) == pytest.approx(losses, abs=0.006)
    assert numbers(column(points, "sepal width (cm)")) == X[:, 1].tolist()
    user.keys("[")
    user.wait_for_view(points)
    assert points.sum.text().startswith("virginica against versicolor: Σαyx = ")
    assert numbers(column(points, "m")) == pytest.approx(m[2], abs=0.006, nan_ok=True)
    chart, worst = user.open_view("Loss").chart, np.nanargmin(m[2])
    assert chart.caption == "virginica against versicolor"
    user.click((m[2, worst], 1 - m[2, worst]), chart=chart)
    assert user.workspace.selection.selected.tolist() == [worst]


def test_an_indicator_takes_a_1_and_refuses_anything_else(open_window):
    size, label = Column("size", np.arange(4.0)), Column("label", np.array([0.0, 0, 1, 1]))
    colour = Column("colour", np.array([0.0, 1, 2, 0]), ("red", "green", "blue"))
    choice = ColumnSelection((0, 1), 2, (0.0, 1.0))
    user = open_window(Scene(TableSource(Table("t", (size, colour, label)), choice)))
    view = user.open_view("Points")

    def type_in_last_column(text):
        index = view.model.index(0, view.model.columnCount() - 1)
        view.table.scrollTo(index)
        for click in (QTest.mouseClick, QTest.mouseDClick):
            click(view.table.viewport(), LEFT, pos=view.table.visualRect(index).center())
        user.wait_for_view(view)
        user.type(view.table.viewport().focusWidget() or view.table.findChild(QLineEdit), text)

    type_in_last_column("0.5")
    user.wait_until(lambda: "“colour” holds words" in view.sum.text())
    type_in_last_column("1")
    user.wait_until(lambda: user.scene.dataset.X[0].tolist() == [0, 0, 0, 1])


def test_a_thousand_columns_can_be_scrolled_sorted_and_exported(open_window):
    wide = np.random.default_rng(0).normal(size=(12, 1000))
    dataset = Dataset(wide, np.arange(12, dtype=np.uint8) % 2)
    user = open_window(scene_of_dataset(dataset, [], ModelSpec()))
    view = user.open_view("Points")
    header, last = view.table.horizontalHeader(), view.model.columnCount() - 1
    view.table.scrollTo(view.model.index(0, last))
    spot = QPoint(header.sectionViewportPosition(last) + 15, 8)
    QTest.mouseClick(header.viewport(), LEFT, pos=spot)
    assert numbers(column(view, "#")) == (np.argsort(wide[:, -1]) + 1).tolist()
    assert "more columns" in svg_of(user, "points")


def test_the_path_has_every_weight_and_validates_the_whole_classifier(open_window):
    rows = slice(None, None, 3)
    user = open_window(scene_from(IRIS, rows))
    view, some, labels = user.open_view("Path"), X[rows], LABELS[rows]
    path, mistakes = view.job.latest, 0
    for fold in stratified_folds(user.scene.dataset, 5, 0):
        each = [svm(some[~fold], labels[~fold] == k, 5.0) for k in range(3)]
        scores = [peer.decision_function(some[fold]) for peer in each]
        mistakes += np.count_nonzero(np.argmax(scores, axis=0) != labels[fold])
    assert path.validation.mean[path.strengths.index(10)] == pytest.approx(mistakes / 50)
    assert view.weights.caption == "All classes. 8 more in grey: point at one"
    user.keys("]")
    user.wait_for_view(view)
    assert view.job.latest is path
    peer, at = svm(some, labels == 0, 0.5), path.strengths.index(1)
    lengths = peer.coef_[0] * some.std(axis=0)
    assert [each.values[at] for each in view.weights.series] == pytest.approx(lengths, abs=1e-4)
    assert view.support.series[0].values[at] == len(peer.support_)
    user.hover((0, lengths[2]), view.weights)
    assert view.weights.card == "petal length (cm)"


def test_a_step_of_the_chosen_problem_is_written_out(open_window):
    user = open_window(iris(solver="gd", learning_rate=0.001))
    user.keys("[")
    user.step(1)
    bar, y = user.window.plane_panel.timeline, np.where(LABELS == 2, 1, -1)
    gradient = -2 * np.append(y @ X, y.sum())
    assert bar.heading.text().startswith("virginica against the rest: update 1.")
    _, written, after = vectors(bar.arithmetic.text())
    assert written == pytest.approx(gradient[[0, 1, -1]])
    assert after == pytest.approx(-0.001 * gradient[[0, 1, -1]])
    series = user.open_view("Descent").weights.series
    assert [each.name for each in series] == IRIS.feature_names
    assert [each.values[1] for each in series] == pytest.approx(-0.001 * gradient[:4] * X.std(0))


def test_the_joint_perceptron_names_the_rows_that_gain_and_lose(open_window):
    user = open_window(iris(solver="perceptron", loss="perceptron", multiclass="joint"))
    user.step(2)
    bar = user.window.plane_panel.timeline
    assert bar.heading.text().startswith("versicolor: update 2, on point 51,")
    assert bar.heading.text().endswith("+ (x, 1), which setosa loses")
    assert bar.arithmetic.text() == "(−5.1, −3.5, …, −1) + (7, 3.2, …, 1) = (1.9, −0.3, …, 0)"


def test_a_pin_from_before_a_new_class_gets_all_of_that_class_wrong(open_window):
    user = open_window(scene_of([(-2, 0), (-3, 1)], [(2, 0), (3, 1)], strength=10.0))
    user.keys("K")
    scene = edits.add_points(user.scene, np.array([[0.0, 6], [1, 7], [-1, 7]]), 2)
    user.workspace.document.edit(scene, "add")
    table = user.open_view("Compare").table
    assert [table.cell(line, 2).text() for line in range(2)] == ["0", "3"]
    dataset = user.scene.dataset
    lengths = [np.linalg.norm(svm(dataset.X, dataset.labels == k, 5.0).coef_) for k in range(3)]
    assert float(table.cell(0, 1).text()) == pytest.approx(1 / max(lengths), abs=0.006)


@pytest.mark.parametrize("scheme", ["one-vs-rest", "one-vs-one", "joint"])
def test_every_view_names_the_problem_during_a_descent_with_a_test_set(open_window, scheme):
    scene = scene_from(IRIS, slice(None, None, 5), multiclass=scheme, solver="sgd", steps=3)
    user = open_window(edits.with_holdout(scene, 0.2, 0))
    user.run_to_end()
    user.keys("]")
    name = "setosa against the rest" if scheme == "one-vs-rest" else "versicolor against setosa"
    assert user.open_view("Loss").chart.caption.startswith(name)
    assert user.open_view("Descent").weights.caption == name
    assert user.open_view("Weights").chart.caption == name
    assert user.open_view("Points").sum.text().startswith(name)
    assert name in user.open_view("Compare").note.text()


def test_the_landscape_passes_over_a_slice_of_features_that_are_not_there(open_window):
    user = open_window(scene_of_labels(*blobs(0, 2, 3)))
    user.workspace.document.set_display(slice=Slice((1, 3)))
    user.wait_for_view(view := user.open_view("Landscape"))
    assert max(view.chart.axes) < 3
    assert view.chart.contour_map


def test_the_path_can_come_to_the_front_in_the_middle_of_a_change_of_data(open_window):
    user = open_window(scene_of_labels(*blobs(0, 2, 2)))
    user.wait_for_view(view := user.open_view("Path"))
    user.open_view("Loss")
    view.invalidate()
    user.workspace.document.changed.disconnect()  # Nothing else has heard of the edit yet.
    user.workspace.document.edit(scene_of_labels(*blobs(0, 2, 5)), "open")
    view.set_active(True)
    assert not view.weights.series


def test_no_row_is_left_out_of_a_fit_whose_rows_are_numbered_otherwise(open_window):
    scene = edits.with_display(two_points(), comparisons=frozenset({"without"}))
    user = open_window(framed(scene))
    with user.slow_solver():
        user.workspace.live._overdue.setInterval(60_000)  # The old fit stays on show.
        user.workspace.document.edit(edits.delete_points(user.scene, np.array([0])), "delete")
        user.workspace.selection.hover(0)
        user.wait_until(lambda: user.workspace.comparison_fits.settled)
        assert user.workspace.comparison_fits.without is None
