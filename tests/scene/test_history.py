from dataclasses import replace

from marginviz.data.builtin import Recipe
from marginviz.scene import edits
from marginviz.scene.display import Display, ViewRange
from marginviz.scene.history import History
from marginviz.scene.scene import opening_scene
from marginviz.scene.source import built_in_source


def set_c(history, C, gesture=None):
    history.record(edits.with_model(history.scene, strength=float(C)), "change C", gesture)


def test_undo_and_redo_have_no_limit_and_stop_at_the_ends():
    history = History(opening_scene())
    for C in range(3, 2003):
        set_c(history, C)
    for travel, end in ((history.undo, 2), (history.redo, 2002)):
        for _ in range(2005):
            travel()
        assert end == history.scene.model.C


def test_a_gesture_is_one_step_and_two_gestures_are_two():
    history, first, second = History(opening_scene()), object(), object()
    for C, gesture in [(3, first), (4, first), (5, second), (6, second)]:
        set_c(history, C, gesture)
    assert [step.scene.model.C for step in history.past] == [2, 4]


def test_a_new_edit_forgets_what_was_undone():
    history = History(opening_scene())
    set_c(history, 3)
    history.undo()
    set_c(history, 4)
    history.redo()
    assert history.scene.model.C == 4


def test_only_the_gesture_under_way_can_be_abandoned():
    history, drag = History(opening_scene()), object()
    set_c(history, 3, drag)
    history.abandon(object())
    assert history.scene.model.C == 3
    history.abandon(drag)
    assert (history.scene.model.C, history.past, history.future) == (2, [], [])


def test_undo_keeps_the_view_unless_it_brings_back_other_data():
    history, looking = History(opening_scene()), Display(snap=True, view=ViewRange(0, 1, 0, 1))
    history.record(edits.with_source(history.scene, built_in_source(Recipe("xor"))), "load")
    set_c(history, 3)
    history.scene = replace(history.scene, display=looking)
    history.undo()
    assert history.scene.display == looking
    history.undo()
    assert history.scene.display == Display(snap=True)
