"""Themes, presenting, small screens, the keyboard alone, and help."""

import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QFontMetrics, QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QMenu,
    QScrollBar,
    QStyle,
    QTabBar,
    QWidget,
)

from marginviz.gui.widgets.labels import label
from marginviz.gui.widgets.theme import DARK, LIGHT
from marginviz.scene import edits
from tests.gui.dialogs import answering, pressing
from tests.gui.user import built_in, like, pixels_of, two_points

CONTROLS = (QAbstractButton, QAbstractSlider, QComboBox, QLineEdit, QAbstractItemView)


def controls(window):
    """Those that marginviz makes, and not the parts of Qt's own widgets."""
    return [
        widget
        for widget in window.findChildren(QWidget)
        if isinstance(widget, CONTROLS)
        and not isinstance(widget, QScrollBar | QHeaderView)
        and not isinstance(widget.parent(), QTabBar | QAbstractItemView)
        and not widget.objectName().startswith("qt_")
        and widget.window() is window
    ]


def test_the_theme_follows_the_system_until_one_is_chosen(open_window, monkeypatch):
    user, hints = open_window(two_points()), QGuiApplication.styleHints()
    monkeypatch.setattr(type(hints), "colorScheme", lambda _: Qt.ColorScheme.Dark)
    hints.colorSchemeChanged.emit(Qt.ColorScheme.Dark)
    assert user.colour_at((1, 0)) == DARK.positive
    assert like(user.screenshot()[:3, :3], DARK.paper, 0).all()
    user.window.menus.schemes["light"].trigger()
    assert user.colour_at((1, 0)) == LIGHT.positive
    assert open_window().workspace.theme == LIGHT


def test_presenting_enlarges_type_and_lines_and_stays_live(open_window):
    user = open_window(two_points())

    def boldness():
        return QApplication.font().pointSizeF(), user.plane.transform().m11()

    before, size = boldness(), user.window.size()
    user.keys("F5")
    user.refocus()
    assert user.window.isFullScreen()
    assert all(now >= 1.1 * then for now, then in zip(boldness(), before, strict=True))
    assert not user.window.sidebar.data.details.isVisible()
    user.click((0.5, 0.5))
    assert user.scene.training.X[-1] == pytest.approx((0.5, 0.5), abs=0.03)
    user.keys("Ctrl+Z")
    assert len(user.scene.training) == 2
    user.keys("Escape")
    assert (boldness(), user.window.size()) == (before, size)


def test_every_control_has_its_own_type_size_again_after_presenting(user):
    def sizes():
        return {
            (type(each).__name__, each.font().pointSizeF())
            for each in user.window.findChildren(QWidget)
            if each.isVisible() and isinstance(each, QAbstractButton | QComboBox | QLineEdit)
        }

    before = sizes()
    user.keys("F5")
    user.refocus()
    assert sizes() != before
    user.keys("F5")
    user.wait_until(lambda: sizes() == before)


def test_a_view_shrinks_again_after_presenting(user):
    view = user.open_view("Path")
    height = view.height()
    for keys in ("F5", "Ctrl+1", "F5", "Ctrl+4"):
        user.keys(keys)
        user.settle()
    user.wait_until(lambda: view.height() == height)


def test_a_tick_box_grows_with_the_type(user):
    box = user.plane.equal_scales

    def side():
        return box.style().pixelMetric(QStyle.PM_IndicatorWidth, None, box)

    box.show()
    before = side()
    user.keys("F5")
    assert before < side() == QFontMetrics(QApplication.font()).height() + 2
    user.keys("F5")
    assert side() == before


def test_what_is_hidden_during_a_change_of_theme_has_it_when_shown(user):
    window = user.window
    loss, menu = user.open_view("Loss"), window.docks.by_title["Loss"].moves
    window.pages.turn_to(True)
    window.menus.schemes["dark"].trigger()
    menu.popup(QPoint(100, 100))
    assert like(pixels_of(menu), DARK.paper, 0).mean() > 0.5
    menu.close()
    window.pages.turn_to(False)
    user.wait_for_view(loss)
    for widget in (window.sidebar, window.docks.by_title["Loss"]):
        assert like(pixels_of(widget), LIGHT.paper, 0).mean() < 0.001
        assert like(pixels_of(widget), DARK.paper, 0).mean() > 0.1


@pytest.mark.parametrize("size", [(1024, 768), (1366, 768), (1920, 1080), (960, 540)])
@pytest.mark.parametrize("text", [False, True])
def test_no_control_is_cut_off_or_overlaps(open_window, size, text):
    user = open_window(edits.with_holdout(built_in("iris", solver="sgd", steps=3), 0.2, 0))
    window = user.window
    window.pages.turn_to(text)
    QApplication.processEvents()
    window.resize(*size)
    QApplication.processEvents()
    window.docks.fit_width()
    user.wait_until(
        lambda: window.pages.text.workspace.settled if text else window.workspace.state.run.at_end
    )
    QApplication.processEvents()
    assert window.size().toTuple() == size
    seen = []
    for widget in controls(window):
        region = widget.visibleRegion().boundingRect()
        if region.isEmpty():
            continue
        name = widget.accessibleName() or widget.text()
        assert region.width() == widget.width(), name
        if isinstance(widget, QAbstractButton) and widget.icon().isNull():
            assert widget.width() >= widget.fontMetrics().horizontalAdvance(
                widget.text().replace("&", "")
            ), name
        place = QRect(widget.mapTo(window, QPoint()) + region.topLeft(), region.size())
        assert not any(place.intersects(other) for other in seen), name
        seen.append(place)
    assert len(seen) > 15


def test_points_are_placed_moved_flipped_and_deleted_by_keys_alone(open_window):
    user = open_window(built_in("empty"))
    user.keys("G")
    step = user.plane.area.grid[0]
    for key in ("Right", "Right", "Return", "Shift+Left", "Shift+Left", "Shift+Return"):
        user.keys(key)
    assert user.scene.training.X.tolist() == [[2 * step, 0], [-2 * step, 0]]
    assert user.fit.w[0] > 0
    for key in ("Space", "Up", "Up", "Escape", "N", "Down", "F"):
        user.keys(key)
    assert user.scene.training.X.tolist() == [[2 * step, -step], [-2 * step, 2 * step]]
    assert user.scene.training.y.tolist() == [-1, -1]
    user.keys("Del")
    left = user.plane.area.left
    user.keys("Ctrl+Right")
    assert len(user.scene.training) == 1
    assert user.plane.area.left > left


def test_tab_leads_from_the_plane_through_the_controls_and_back(user):
    visited = set()
    for _ in range(80):
        QTest.keyClick(QApplication.focusWidget(), Qt.Key_Tab)
        visited.add(QApplication.focusWidget())
    model = user.window.sidebar.model
    assert {
        user.plane,
        model.choices["loss"].editor,
        model.strength.slider,
        model.strength.hard,
    } <= visited


def test_every_control_has_a_name_and_every_setting_a_tooltip(user):
    user.keys("Ctrl+T")
    for widget in controls(user.window):
        assert widget.accessibleName() or getattr(widget, "text", str)(), widget
    for sidebar in (user.window.sidebar, user.window.pages.text.sidebar):
        for widget in set(controls(user.window)) & set(sidebar.findChildren(QWidget)):
            assert widget.toolTip() or widget.property("role") == "fold", widget.accessibleName()


def test_help_lists_every_shortcut_and_none_is_taken_twice(user):
    actions = {
        a for menu in user.window.findChildren(QMenu) for a in menu.actions() if a.shortcuts()
    }
    keys = [key.toString() for action in actions for key in action.shortcuts()]
    assert len(keys) == len(set(keys))
    listed = {key for section in user.window.menus.help.sections().values() for key in section}
    assert {action.shortcut().toString() for action in actions} <= listed
    with answering(user, pressing("Close")):
        user.keys("F1")
    with answering(user, pressing("OK")):
        user.window.menus.help.about.trigger()


def test_the_layout_is_remembered(open_window, qtbot):
    first = open_window()
    first.window.docks.below(first.window.docks.by_title["Points"])
    first.open_view("Descent")
    first.window.close()
    second = type(first.window)(two_points())
    qtbot.addWidget(second)
    second.show()
    docks = second.docks.by_title
    qtbot.waitUntil(
        lambda: {t for t, dock in docks.items() if dock.view.active} == {"Descent", "Points"}
    )
    second.close()


@pytest.mark.parametrize(
    ("role", "colour"), [("note", "muted"), ("problem", "alert"), ("done", "third")]
)
def test_a_labels_role_has_its_colour_in_each_theme(user, role, colour):
    words = label("█████", role)
    user.window.statusBar().addWidget(words)
    user.wait_until(words.isVisible)
    for name, theme in (("dark", DARK), ("light", LIGHT)):
        user.window.menus.schemes[name].trigger()
        assert like(pixels_of(words), getattr(theme, colour), 0).any()
