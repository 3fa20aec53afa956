"""What other systems send to the window, and the keys that they keep for themselves."""

import re

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QFileOpenEvent, QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtWidgets import QApplication

from marginviz.cli import gui_main
from marginviz.gui.widgets.menu import all_actions
from marginviz.io.scene_file import scene_to_bytes
from tests.gui.dialogs import answering, reading
from tests.gui.user import built_in, framed, two_points

#: As Qt names them: there, Ctrl is ⌘.
KEPT_BY_MACOS = {"Ctrl+H", "Ctrl+M", "Ctrl+Space", "Ctrl+Tab", "Ctrl+`", "Ctrl+,", "F11", "F12"}


def shortcuts(user):
    menus = (action.menu() for action in user.window.menus.actions())
    found = {each: each.shortcuts() for menu in menus for each in all_actions(menu)}
    return {action: [key.toString() for key in keys] for action, keys in found.items() if keys}


def test_no_shortcut_is_one_that_macos_or_altgr_takes(user):
    keys = {key for keys in shortcuts(user).values() for key in keys}
    assert len(keys) > 40
    assert not keys & KEPT_BY_MACOS
    assert not [key for key in keys if "Ctrl+Alt" in key]


def test_no_command_can_be_typed_only_with_altgr(user):
    needing_altgr = set("[]{}\\|@~#")
    assert not [keys for keys in shortcuts(user).values() if set(keys) <= needing_altgr]


def test_macos_would_move_only_about_and_quit_to_the_application_menu(user):
    """Qt goes by how an entry's text begins."""
    entries = [each for title in user.window.menus.actions() for each in title.menu().actions()]
    moved = re.compile("about|config|preference|options|setting|setup|quit|exit", re.IGNORECASE)
    names = [entry.iconText() for entry in entries]
    assert [name for name in names if moved.match(name)] == ["Quit", "About marginviz"]


def test_the_delete_key_of_a_mac_deletes_a_point(open_window):
    user = open_window(framed(two_points()))
    user.click((1, 0))
    user.keys("Backspace")
    assert len(user.scene.training) == 1


def scroll_with_fingers(user, place, pixels, modifier=Qt.NoModifier):
    viewport, spot = user.plane.viewport(), user.spot(place)
    where = QPointF(spot), QPointF(viewport.mapToGlobal(spot))
    scroll = QWheelEvent(*where, pixels, pixels * 2, Qt.NoButton, modifier, Qt.ScrollUpdate, False)
    QApplication.sendEvent(viewport, scroll)
    user.settle()


def test_two_fingers_pan_the_plane(open_window):
    user = open_window(framed(two_points()))
    before = [user.spot(place) for place in ((0, 0), (1, 1))]
    scroll_with_fingers(user, (0, 0), QPoint(30, -20))
    for place, was in zip(((0, 0), (1, 1)), before, strict=True):
        assert (user.spot(place) - was - QPoint(30, -20)).manhattanLength() <= 1


def test_two_fingers_with_control_zoom(open_window):
    user = open_window(framed(two_points()))
    unit = (user.spot((1, 0)) - user.spot((0, 0))).x()
    scroll_with_fingers(user, (0, 0), QPoint(0, 60), Qt.ControlModifier)
    assert (user.spot((1, 0)) - user.spot((0, 0))).x() == pytest.approx(1.2 * unit, abs=2)


def test_a_pinch_zooms_about_the_fingers(open_window):
    user = open_window(framed(two_points()))
    viewport, spot = user.plane.viewport(), user.spot((1, 1))
    unit = (user.spot((2, 1)) - spot).x()
    where = [QPointF(viewport.mapTo(user.window, spot))] * 2 + [QPointF(viewport.mapToGlobal(spot))]
    device = QPointingDevice.primaryPointingDevice()
    pinch = QNativeGestureEvent(Qt.ZoomNativeGesture, device, 2, *where, 0.5, QPointF())
    QApplication.sendEvent(viewport, pinch)
    user.settle()
    assert (user.spot((1, 1)) - spot).manhattanLength() <= 1
    assert (user.spot((2, 1)) - spot).x() == pytest.approx(1.5 * unit, abs=2)


def test_a_scene_that_the_finder_sends_is_opened(user, qapp, tmp_path):
    scene = built_in("xor")
    (path := tmp_path / "sent.marginviz").write_bytes(scene_to_bytes(scene))
    qapp.file_opened.connect(user.window.menus.file.open_when_free)
    QApplication.sendEvent(qapp, QFileOpenEvent(str(path)))
    qapp.file_opened.disconnect(user.window.menus.file.open_when_free)
    user.wait_until(lambda: np.array_equal(user.scene.dataset.X, scene.dataset.X))
    assert "sent" in user.window.windowTitle()


def test_without_a_console_a_failure_is_shown_in_a_box(user, monkeypatch):
    monkeypatch.setattr("sys.argv", ["marginviz-gui", "gone.marginviz"])
    monkeypatch.setattr("marginviz.cli._begin_program", lambda: None)
    monkeypatch.setattr("marginviz.cli.dispatch.end_on_interrupt", lambda: None)
    with answering(user, reading("gone.marginviz")):
        assert gui_main() == 2
