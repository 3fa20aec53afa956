import itertools
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainterPath, QTransform
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from marginviz.explain.status import fit_state_of
from marginviz.gui.export import formats
from marginviz.gui.export.figure import ExportSubject, Figure
from marginviz.gui.export.heading import model_line
from marginviz.gui.plane import line_labels
from marginviz.gui.plane.layers import level_sets
from marginviz.gui.plots.drawing import evenly
from marginviz.gui.widgets.theme import DARK, LIGHT
from marginviz.io.animation import descent_frames
from marginviz.io.export_options import Size
from marginviz.io.scene_file import scene_from_bytes, scene_to_bytes
from marginviz.scene import comparisons, edits
from marginviz.scene.display import ViewRange
from marginviz.scene.scene import MOST_PINS
from tests.gui.dialogs import answering, pressing
from tests.gui.user import LEFT, built_in, framed, like, scene_of

SIZE = Size(720, 480)


def three_points():
    """The boundary is x₁ = 0. Without the point at 1 it would be x₁ = 0.75."""
    return framed(scene_of([(-1, 0)], [(1, 0), (2.5, 0)], strength=10.0))


def pinned(scene):
    return comparisons.with_pin(scene, fit_state_of(scene))


def legend(chart):
    return [entry.text for entry in chart.legend_entries if not entry.is_blank]


def changes(user, view):
    user.wait_until(lambda: user.workspace.settled and view.settled)
    table = view.changes
    rows = [[table.cell(r, k).text() for k in range(4)] for r in range(table.rowCount())]
    return {heading: cells for heading, *cells in rows}


def test_a_pin_can_be_renamed_and_given_its_margins_which_is_undone_and_saved(open_window):
    user = open_window(edits.delete_points(pinned(three_points()), np.array([1])))
    view, colour = user.open_view("Compare"), LIGHT.pins[0]
    assert legend(user.plane)[-1] == "A: before removing row 2"
    assert changes(user, view)["margin"] == ["1.00", "1.75", "+0.750"]
    assert not like(user.patch((1, 2), 4), colour, 90).any()
    user.type(view.name, "<b>mine</b>")
    user.press(view.margins)
    assert like(user.patch((1, 2), 4), colour, 90).any()
    assert legend(user.plane)[-2:] == ["A: <b>mine</b>", "A’s margins"]
    (saved,) = scene_from_bytes(scene_to_bytes(user.scene)).pins
    assert (saved.label, saved.shows_margins) == ("A: <b>mine</b>", True)
    assert user.undo_steps == ["rename the pin", "show the pin’s margins"]
    for _ in range(2):
        user.keys("Ctrl+Z")
    changes(user, view)
    assert (view.name.text(), view.margins.isChecked()) == ("", False)
    assert legend(user.plane)[-1] == "A: before removing row 2"


def test_previews_have_their_changes_too(open_window):
    user = open_window(three_points())
    user.keys("W")
    view = user.open_view("Compare")
    user.hover((1, 0))
    assert changes(user, view)["n"] == ["3", "2", "−1"]
    user.hover((0, 2))
    user.keys("L")
    changes(user, view)
    line = [fit.name for fit in view.comparison.fits].index("logistic")
    spot = view.table.visualItemRect(view.table.cell(line, 0)).center()
    QTest.mouseClick(view.table.viewport(), LEFT, pos=spot)
    assert changes(user, view)["support vectors"] == ["2", "–", ""]
    assert user.undo_steps == []
    QTest.mouseDClick(view.table.viewport(), LEFT, pos=spot)
    assert user.scene.model.loss == "logistic"


def test_edited_test_rows_are_owned_up_to(open_window):
    scene = edits.with_holdout(built_in("iris"), 0.3, 0)
    user = open_window(edits.delete_points(scene, scene.dataset.test.rows[:2]))
    assert "2 test rows were edited" in user.open_view("Compare").test_note.text()
    assert "2 test rows were edited" in model_line(user.workspace.state)


def test_the_legend_waits_for_the_end_of_a_drag(open_window):
    user = open_window(pinned(three_points()))
    user.drag((1, 0), (2, 0), release=False)
    user.settle()
    assert legend(user.plane)[-1] == "A: hinge, C = 10"
    user.release((2, 0))
    assert legend(user.plane)[-1] == "A: with row 2 at (1, 0)"


def test_a_cross_shows_through_the_halo_of_the_selection(open_window):
    user = open_window(framed(scene_of([(-1, 0), (-2, 1), (2, 0)], [(1, 0), (1, 1), (3, 0)])))
    inked = like(user.patch((2, 0), 2), LIGHT.ink, 70).sum()
    user.workspace.selection.select(np.array([2]))
    assert like(user.patch((2, 0), 9), LIGHT.highlight, 70).any()
    assert like(user.patch((2, 0), 2), LIGHT.ink, 70).sum() == inked > 0


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_each_pin_has_a_colour_of_its_own(theme):
    assert len(theme.pins) == MOST_PINS
    for pin, other in itertools.product(theme.pins, (*theme.pins, *theme.classes)):
        gap = np.subtract(QColor(pin).getRgb(), QColor(other).getRgb())
        assert pin == other or np.linalg.norm(gap) > 35
    assert not set(theme.pins) & set(theme.classes)


@pytest.mark.parametrize(("name", "kernel"), [("outlier", "linear"), ("moons", "rbf")])
def test_names_cover_no_point_no_boundary_and_no_other_name(qapp, monkeypatch, name, kernel):
    scene = built_in(name, 40, kernel=kernel, loss="logistic", strength=0.3)
    scene = edits.with_model(pinned(scene), strength=3.0)
    scene = edits.with_display(replace(scene, threshold=1.5), comparisons=frozenset({"losses"}))
    boxes = {}

    def note(painter, text, place, way, ink, backing):
        metrics, outline = painter.fontMetrics(), QPainterPath()
        width, height = metrics.horizontalAdvance(text) + 6, metrics.height()
        outline.addRect(QRectF(-width / 2, -height / 2 if backing else -height - 3, width, height))
        boxes[text] = QTransform(*way, -way[1], way[0], *place).map(outline)

    monkeypatch.setattr(line_labels, "draw_along", note)
    with Figure(ExportSubject(state := fit_state_of(scene)), SIZE) as figure:
        boxes.clear()  # Those from before the legend was finished.
        formats.to_image(figure)
        area, named = figure._widget.area, legend(figure._widget)
    assert {"threshold", "A: C = 0.3", "hinge", "squared"} <= set(named)
    assert boxes
    boundary = [evenly(path, 1) for path in level_sets(state.fit.classifier, area).paths(1.5)]
    for box in boxes.values():
        assert area.rect.contains(box.boundingRect())
        assert not any(box.contains(QPointF(*pixel)) for pixel in np.vstack(boundary))
        markers = (QRectF(*pixel - 5, 10, 10) for pixel in area.pixels(scene.dataset.X))
        assert not any(map(box.intersects, markers))
    assert not any(a.intersects(b) for a, b in itertools.combinations(boxes.values(), 2))


def test_an_exported_legend_lists_just_what_is_in_view(qapp):
    def listed(scene):
        with Figure(ExportSubject(fit_state_of(scene)), SIZE) as figure:
            formats.to_image(figure)
            return legend(figure._widget)

    scene = pinned(three_points())
    heading, negative, positive, *marks = listed(scene)
    assert (heading, marks) == (f"{scene.source.label_name}:", ["on margin", "A: hinge, C = 10"])
    assert listed(edits.with_display(scene, view=ViewRange(2, 3, -0.3, 0.3))) == [heading, positive]
    wrong = edits.add_points(scene, np.array([[2.8, 0.0]]), 0)
    assert {negative, "mistake", "slack", "violates it"} <= set(listed(wrong))


def test_the_legend_of_an_animation_follows_its_frames_and_shifts_nothing(qapp, monkeypatch):
    seen, paint = [], formats.to_image

    def note(figure):
        paint(figure)
        seen.append((figure._widget.area, "previous" in legend(figure._widget)))

    monkeypatch.setattr(formats, "to_image", note)
    formats.render_frames(descent_frames(built_in("iris", steps=3)), SIZE, heading="Down")
    areas, has_previous = zip(*seen, strict=True)
    assert (len(set(areas)), has_previous[0], has_previous[-1]) == (1, False, True)


def test_the_dialog_copies_a_picture_with_its_title(user):
    def copied(title):
        def reply(dialog):
            QTest.keyClicks(dialog.heading, title)
            pressing("Copy")(dialog)

        with answering(user, reply):
            user.keys("Ctrl+E")
        return QApplication.clipboard().image()

    assert copied("Two irises") != copied("")
