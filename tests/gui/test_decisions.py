"""The Decisions view: its table, its curves and the threshold."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from sklearn import metrics

from marginviz.gui.export.figure import ExportSubject, Figure
from marginviz.gui.export.formats import PICTURE_FORMATS
from marginviz.gui.views import decisions_view
from marginviz.io.export_options import PICTURE_SIZE
from marginviz.scene import edits
from tests.gui.user import LEFT, built_in, scene_of
from tests.scenes import blobs, scene_of_labels


@pytest.fixture
def user(open_window):
    return open_window(edits.with_holdout(built_in("imbalanced", 200, loss="logistic"), 0.3, 0))


def scores_of(user, rows):
    return user.fit.classifier.scores(rows.X)


def click_cell(view, *cell):
    spot = view.table.box(*cell).center() + view.table.canvas.pos()
    QTest.mouseClick(view.table.viewport(), LEFT, pos=spot.toPoint())


def test_the_tab_comes_when_it_is_asked_or_called_for_and_goes_with_the_data(open_window):
    user = open_window()
    dock, menus = user.window.docks.by_title["Decisions"], user.window.menus
    assert dock.isHidden()
    user.pick(menus.view, menus.view.views["Decisions"])
    user.wait_for_view(dock.view)
    user.open_view("Loss")
    for title, offered in (("Overlapping", False), ("Imbalanced", True)):
        user.choose(user.window.sidebar.data.data_set, title)
        assert dock.isHidden() != offered
        assert not dock.view.active


def test_the_table_and_areas_are_scikit_learns_for_both_sets_by_row_weight(user):
    scene = edits.weigh_points(user.scene, user.scene.dataset.rows[::3], 2.5)
    user.workspace.document.edit(edits.with_model(scene, class_weight="balanced"), "weigh")
    view = user.open_view("Decisions")
    for title, rows in (("Test", user.scene.dataset.test), ("Training", user.scene.training)):
        user.choose(view.part, title)
        user.wait_for_view(view)
        f, given = scores_of(user, rows), {"y_true": rows.labels, "sample_weight": rows.weights}
        assert view.table.confusion.table == pytest.approx(
            metrics.confusion_matrix(**given, y_pred=f > 0)
        )
        assert f"{metrics.balanced_accuracy_score(**given, y_pred=f > 0):.1%}" in view.table.caption
        assert f"{metrics.roc_auc_score(**given, y_score=f):.3f}" in view.roc.caption
        average = metrics.average_precision_score(**given, y_score=f)
        assert f"{average:.3f}" in view.precision_recall.caption


@pytest.mark.parametrize(("name", "end"), [("roc", (1, 1)), ("precision_recall", (1, 0))])
def test_a_drag_along_a_curve_is_one_undo_step_and_ranks_nothing_again(user, name, end):
    view = user.open_view("Decisions")
    chart, ranked = getattr(view, name), view.job.latest
    QTest.mousePress(chart.viewport(), LEFT, pos=user.spot((0.5, 0.8), chart))
    QTest.mouseMove(chart.viewport(), user.spot(end, chart))
    QTest.mouseRelease(chart.viewport(), LEFT, pos=user.spot(end, chart))
    user.wait_for_view(view)
    assert user.undo_steps == ["move the threshold"]
    assert user.scene.threshold < 0
    assert view.table.confusion.recall[1] == 1
    assert user.sees(user.workspace.theme.highlight, chart.place_of(user.scene.threshold), 1, chart)
    assert view.job.latest is ranked


def test_the_threshold_is_typed_stepped_and_put_back(user):
    view = user.open_view("Decisions")
    user.type(view.controls.field, "inf")
    assert "finite" in view.controls.field.error
    user.type(view.controls.field, "-1.5")
    user.wait_for_view(view)
    f = scores_of(user, user.scene.dataset.test)
    for _ in range(2):
        QTest.keyClick(view.roc, Qt.Key_Right)
    assert np.sum(f > user.scene.threshold) == np.sum(f > -1.5) + 2
    user.wait_for_view(view)
    user.press(view.controls.reset)
    assert user.scene.threshold == 0


def test_a_cell_selects_its_points_and_a_second_click_lets_them_go(user):
    view, test = user.open_view("Decisions"), user.scene.dataset.test
    missed = test.rows[(test.labels == 1) & (scores_of(user, test) < 0)]
    click_cell(view, 1, 0)
    assert user.workspace.selection.selected.tolist() == missed.tolist() != []
    click_cell(view, 1, 0)
    assert not len(user.workspace.selection.selected)
    QTest.keyClick(view.table, Qt.Key_Down)
    assert len(user.workspace.selection.selected) == view.table.confusion.table[0, 0]


def test_the_cheapest_threshold_is_the_training_points_and_is_exported(user):
    view, training = user.open_view("Decisions"), user.scene.training
    assert not view.controls.take.isEnabled()
    user.type(miss := view.controls.cost_fields[1], "-9")
    assert "not −9" in miss.error
    user.type(miss, "9")
    user.wait_for_view(view)
    assert "never the test points" in view.note.text()
    user.press(view.controls.take)
    f, y = scores_of(user, training), training.labels == 1
    totals = [np.where(y, 9, 1)[(f > each) != y].sum() for each in (user.scene.threshold, *f)]
    assert totals[0] == min(totals)
    with Figure(ExportSubject(user.workspace.state, "decisions", view), PICTURE_SIZE) as figure:
        svg = PICTURE_FORMATS[".svg"](figure).decode()
    for text in (view.table.caption, view.roc.caption, f"at a cost of {totals[0]}"):
        assert text in svg


def test_a_fit_that_says_one_class_has_dashes_and_advice(open_window):
    user = open_window(scene_of([(-1, 0), (1, 0)] * 15, [(0, 0)] * 3))
    view = user.open_view("Decisions")
    assert np.isnan(view.table.confusion.precision[1])
    assert "balanced class weights" in view.note.text()
    with Figure(ExportSubject(user.workspace.state, "decisions"), PICTURE_SIZE) as figure:
        svg = PICTURE_FORMATS[".svg"](figure).decode()
    assert ">–<" in svg
    assert "nan" not in svg


def test_each_of_several_classes_has_its_curves_against_the_rest(open_window):
    user = open_window(scene_of_labels(*blobs(0, classes=4, each=15)))
    view, rows = user.window.docks.show("Decisions"), user.scene.training
    user.wait_for_view(view)
    user.choose(view.positive, rows.class_names[2])
    user.wait_for_view(view)
    area = metrics.roc_auc_score(rows.labels == 2, scores_of(user, rows)[:, 2])
    assert view.roc.curves[0].ranking.roc_area == pytest.approx(area)
    assert view.table.confusion.table.shape == (4, 4)
    user.click((0.5, 0.5), chart=view.roc)
    assert not view.controls.isVisible()
    assert not user.undo_steps


def test_the_curves_of_many_points_wait_for_the_end_of_a_drag(user, monkeypatch):
    monkeypatch.setattr(decisions_view, "_MOST_LIVE", 10)
    view = user.open_view("Decisions")
    user.drag(user.scene.training.X[0], (0, 0), release=False)
    user.wait_until(lambda: "Updating" in view.note.text())
    assert view.job.arguments is None
    user.release((0, 0))
    user.wait_for_view(view)
    assert view.job.latest.dataset is user.scene.dataset


def test_cross_validation_chooses_by_the_criterion_on_show(user):
    view = user.open_view("Path")
    user.choose(view.criterion, "balanced accuracy")
    user.press(view.progress.start)
    user.wait_for_view(view)
    shown = view.errors.series[0].values
    assert shown[view.job.latest.strengths.index(user.scene.model.C)] == pytest.approx(shown.max())
    assert f"{shown.max():.1f}% balanced accuracy" in view.note.text()
