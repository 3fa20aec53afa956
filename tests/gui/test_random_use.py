"""Any exception or Qt warning fails these. tests/benchmarks/endurance.py goes on for longer."""

from functools import partial

import pytest

from marginviz.data.column_selection import ColumnSelection
from marginviz.lessons import library
from marginviz.scene import edits
from tests.gui.random_use import checks
from tests.gui.random_use.commands import all_actions, name_of
from tests.gui.random_use.random_user import RandomUser
from tests.scenes import blobs, scene_of_labels

ACTIONS = 160
ALL_OF_IRIS = ColumnSelection((0, 1, 2, 3), 4, (0.0, 1.0, 2.0))


@pytest.fixture
def someone(user, tmp_path):
    yield RandomUser(user, 0, tmp_path / "files", patience=0.05)
    # The type size and the colours are the whole application's, and would reach later tests.
    user.window.appearance.set_presenting(False)
    user.window.menus.schemes["system"].trigger()


def test_random_use_ends_on_true_pictures_and_undoes_to_the_start(user, someone, caplog):
    first = user.scene
    for count in range(1, ACTIONS + 1):
        someone.act()
        if count % 20 == 0:
            checks.come_to_rest(user)
            checks.check_pictures(user)
    assert checks.undo_everything(user) > 0
    checks.come_to_rest(user)
    checks.check_pictures(user)
    checks.check_back_at(user, first)
    assert not caplog.records


def preparations(user):
    """Between them, these enable every action. A new one that needs more adds a step here."""
    window = user.window

    def on_the_plane(*keys):
        window.appearance.set_presenting(False)
        window.lesson_controller.leave()
        user.keys("Ctrl+Shift+P")
        user.workspace.document.edit(first, "begin again")
        user.plane.setFocus()
        for key in keys:
            checks.come_to_rest(user)
            user.keys(key)

    def among_many_classes():
        on_the_plane()
        user.workspace.document.edit(scene_of_labels(*blobs(0, classes=11, each=2)), "load")
        checks.come_to_rest(user)
        user.keys("N")

    def in_a_lesson():
        on_the_plane()
        window.lesson_controller.begin(library.built_in()[0])

    def building_a_lesson():
        on_the_plane()
        window.lesson_controller.draft.add_step()

    def showing(title):
        on_the_plane()
        if title not in first.views:
            user.workspace.document.edit(edits.with_choice(first, ALL_OF_IRIS), "tick")
        window.docks.arrange()
        window.docks.show(title)

    def with_too_many_tabs():
        showing("Weights")
        for title in ("Loss", "Descent", "Landscape", "Path", "Points", "Compare", "Changes"):
            window.docks.show(title)

    def presenting(prepare):
        prepare()
        window.appearance.set_presenting(True)
        user.qtbot.wait(1)

    def with_texts():
        on_the_plane()
        window.pages.turn_to(True)

    first = user.scene
    return [
        partial(on_the_plane, "Escape", "N", "Left"),
        partial(on_the_plane, "P", ".", "."),
        partial(on_the_plane, "K", "Ctrl+Z"),
        among_many_classes,
        in_a_lesson,
        building_a_lesson,
        *(partial(showing, title) for title in window.docks.by_title),
        with_too_many_tabs,
        *(partial(presenting, each) for each in (in_a_lesson, with_texts)),
        partial(presenting, partial(showing, "Weights")),
    ]


def test_the_random_user_can_reach_every_action(user, someone, caplog):
    window, used = user.window, set()
    window.menus.lessons.aboutToShow.emit()
    actions = all_actions(window)
    for action in actions:
        action.triggered.connect(partial(lambda action, *_: used.add(action), action))

    def unused():
        checks.come_to_rest(user)
        ways = someone.commands.within_reach()
        return next(((a, ways[a]) for a in actions if a in ways and a not in used), None)

    def prepared_and_unused(prepare):
        with someone.seeing_it_through():
            prepare()
        return unused()

    for prepare in preparations(user):
        while found := unused() or prepared_and_unused(prepare):
            action, ways = found
            with someone.seeing_it_through():
                someone.give(action, someone.dice.pick(ways))
            assert action in used, name_of(action)
    assert [name_of(action) for action in actions if action not in used] == []
    assert not caplog.records
