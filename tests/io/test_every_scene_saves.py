"""Whatever the window can show can be saved, and opens as it was."""

import itertools
import random
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from marginviz.data.builtin import DATA_SETS, Recipe
from marginviz.data.column_lookup import ALL, ColumnNames, rename_choice
from marginviz.data.readers import limits
from marginviz.explain.status import fit_state_of
from marginviz.io.scene_file import scene_from_bytes, scene_to_bytes
from marginviz.learn.errors import InputError
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.schemes import SCHEMES
from marginviz.learn.solvers.registry import SOLVERS
from marginviz.scene import edits
from marginviz.scene.comparisons import back_to, pin_obstacle, with_pin
from marginviz.scene.display import Slice, ViewRange
from marginviz.scene.scene import Line, Scene, opening_scene
from marginviz.scene.source import built_in_source
from tests.io.as_json import decode_scene, encode_scene
from tests.scenes import scene_of_arrays

NAMES = ["", "x", "caf\udce9", "a\0\n", "😀"]
SIZES = [0, 1e-140, 1e-20, 1, 1, 1e20, 1e100]
OPTIONS = {
    "loss": ["hinge", "logistic", "squared"],
    "strength": [0, 1e-30, 1e30, np.int8(3)],
    "scale": ["none", "standard", "range"],
    "solver": list(SOLVERS),
    "learning_rate": [None, 1e-300, 1e150],
    "seed": [0, 2**70, np.uint8(1)],
    "kernel": ["linear", "poly", "rbf"],
    "gamma": [1e-30, 1, 1e30],
    "multiclass": list(SCHEMES),
}


def weights_of_classes(scene):
    """By their place, since a name that is not UTF-8 changes."""
    given = scene.model.class_weight
    if not isinstance(given, tuple):
        return given
    return len(given), [dict(given).get(name) for name in scene.source.class_names]


def assert_saves(scene):
    data = scene_to_bytes(scene)
    opened = scene_from_bytes(data)
    assert scene_to_bytes(opened) == data
    assert (opened.hand, opened.start, opened.split) == (scene.hand, scene.start, scene.split)
    assert opened.threshold == scene.threshold
    assert opened.display == replace(scene.display, split=opened.display.split)
    for ours, theirs in zip([scene, *scene.pins], [opened, *opened.pins], strict=True):
        assert ours.source.columns == theirs.source.columns
        assert ours.model == replace(theirs.model, class_weight=ours.model.class_weight)
        assert weights_of_classes(ours) == weights_of_classes(theirs)
        assert theirs.source.continues(opened.source)
        before, after = ours.source.dataset.training, theirs.source.dataset.training
        assert np.array_equal(before.X, after.X)
        assert np.array_equal(before.labels, after.labels)
        assert np.array_equal(before.weights, after.weights)
    for ours, theirs in zip(scene.pins, opened.pins, strict=True):
        assert np.array_equal(ours.classifier.theta, theirs.classifier.theta)
        assert ours.classifier.equation == theirs.classifier.equation


class Walk:
    """Random edits of every kind, with the most extreme values that the window can give them."""

    def __init__(self, seed):
        self.dice = random.Random(seed)
        self.scene = self.earlier = Scene(self.source(), ModelSpec(steps=3))

    def step(self):
        edit = self.dice.choice([name for name in vars(Walk) if name.startswith("edit_")])
        before = self.scene
        with suppress(InputError):
            self.scene = getattr(self, edit)(before)
        self.earlier = before

    def numbers(self, *shape, beyond=()):
        rng = np.random.default_rng(self.dice.getrandbits(32))
        return rng.uniform(-1, 1, shape) * self.dice.choice([*SIZES, *beyond])

    def rows(self):
        rows = self.scene.dataset.rows.tolist()
        return np.array(self.dice.sample(rows, min(len(rows), 2)), dtype=np.intp)

    @property
    def width(self):
        return len(self.scene.source.feature_names)

    def label(self):
        """It may be that of a new class."""
        return self.dice.randint(0, len(self.scene.source.class_names))

    def source(self):
        if self.dice.random() < 0.3:
            return built_in_source(Recipe(self.dice.choice(list(DATA_SETS)), size=8))
        X, y = self.numbers(6, self.dice.choice([1, 2, 3])), np.array([-1.0, 1.0] * 3)
        classes, axes = (self.dice.sample(NAMES, 2) for _ in range(2))
        return scene_of_arrays(X, y, tuple(classes), axes, ModelSpec()).source

    def edit_data(self, scene):
        return edits.with_source(scene, self.source())

    def edit_choice(self, scene):
        names = ColumnNames(*(self.dice.choice([None, "1", "2", "3"]) for _ in range(2)))
        if self.dice.random() < 0.5:
            names = ColumnNames(features=self.dice.choice([ALL, ("1",), ("6", "1")]), classes=ALL)
        return edits.with_choice(
            scene, rename_choice(scene.source.table, scene.source.columns, names)
        )

    def edit_adding(self, scene):
        return edits.add_points(scene, self.numbers(2, self.width, beyond=[1e110]), self.label())

    def edit_moving(self, scene):
        rows = self.rows()
        return edits.move_points(scene, rows, self.numbers(len(rows), self.width, beyond=[1e110]))

    def edit_labels(self, scene):
        return self.dice.choice([edits.flip_points, edits.delete_points])(scene, self.rows())

    def edit_relabelling(self, scene):
        return edits.relabel_points(scene, self.rows(), self.label())

    def edit_split(self, scene):
        splits = scene.model.scheme_type(len(scene.source.class_names)).splits
        return edits.with_display(scene, split=self.dice.choice([None, *splits]))

    def edit_slice(self, scene):
        if self.width < 3:
            return scene
        held = self.dice.choice([None, tuple(self.numbers(self.width))])
        cut = Slice(tuple(self.dice.sample(range(self.width), 2)), held)
        return edits.with_display(scene, slice=cut)

    def edit_test_set(self, scene):
        return edits.with_holdout(scene, self.dice.choice([0, 0.05, 0.8]), self.dice.randrange(9))

    def edit_model(self, scene):
        keys = self.dice.sample(list(OPTIONS), 3)
        return edits.with_model(scene, **{key: self.dice.choice(OPTIONS[key]) for key in keys})

    def edit_weights(self, scene):
        if self.dice.random() < 0.3:
            return edits.with_weight_column(scene, self.dice.choice([None, 0, 2]))
        return edits.weigh_points(scene, self.rows(), self.dice.choice([0, 1e-15, 2.5, 1e15]))

    def edit_class_weights(self, scene):
        by_hand = {self.dice.choice(scene.source.class_names): self.dice.choice([1e-15, 3, 1e15])}
        return edits.with_model(scene, class_weight=self.dice.choice([None, "balanced", by_hand]))

    def edit_threshold(self, scene):
        return replace(scene, threshold=self.numbers(1, beyond=[1e300])[0])

    def edit_case(self, scene):
        case = self.dice.choice([None, tuple(self.numbers(self.width, beyond=[1e111]))])
        return edits.with_display(scene, case=case, logistic_margins=self.dice.random() < 0.5)

    def edit_line(self, scene):
        if not (scene.is_planar and scene.is_binary):
            return scene
        line = Line.of(self.numbers(3, beyond=[1e130]))
        return replace(scene, **{self.dice.choice(["hand", "start"]): line})

    def edit_view(self, scene):
        (left, bottom), (right, top) = np.sort(self.numbers(2, 2, beyond=[1e111]), axis=0).tolist()
        return edits.with_display(scene, view=ViewRange(left, right, bottom, top))

    def edit_pinning(self, scene):
        """The picture on show may be an edit behind."""
        state = fit_state_of(self.dice.choice([scene, scene, self.earlier]))
        return scene if pin_obstacle(state) else with_pin(scene, state)

    def edit_returning(self, scene):
        return back_to(scene, self.dice.choice(scene.pins)) if scene.pins else scene


@pytest.mark.parametrize("seed", range(4))
def test_every_scene_that_edits_can_reach(seed):
    walk = Walk(seed)
    for _ in range(300):
        walk.step()
        assert_saves(walk.scene)


def test_every_naming_of_columns_is_refused_or_saves():
    scene, refused = opening_scene(), set()
    for names in itertools.product([None, "1", "2", "5"], repeat=3):
        try:
            choice = rename_choice(scene.source.table, scene.source.columns, ColumnNames(*names))
        except InputError:
            refused.add(names)
        else:
            assert_saves(edits.with_choice(scene, choice))
    assert ("1", "1", None) in refused
    assert ("1", "2", None) not in refused


def test_numbers_of_any_type_that_a_caller_gives():
    assert_saves(edits.with_model(opening_scene(), strength=Fraction(1, 3), gamma=np.longdouble(2)))


def test_a_line_whose_scores_would_overflow_is_kept_and_explained():
    scene = replace(opening_scene(), hand=Line(1e308, -1e308, 0))
    assert_saves(scene)
    for each in scene, edits.descend_from(scene, scene.hand):
        assert "too large for these points" in fit_state_of(each).message


def test_pinning_faster_than_the_picture_follows():
    scene = opening_scene()
    state = fit_state_of(scene)
    for _ in range(10):
        scene = with_pin(scene, state)
    assert_saves(scene)


def test_a_point_of_the_rest_where_the_labels_have_one_word():
    stored = encode_scene(Scene(built_in_source(Recipe("and"))))
    stored["table"]["columns"][2] |= {"levels": ["yes"], "values": [0] * 4}
    stored["choice"] |= {"positive": 0, "negative": None}
    scene = decode_scene(stored)
    for edited in edits.add_points(scene, np.ones((1, 2)), 0), edits.flip_points(scene, [3]):
        assert_saves(edited)
        assert edited.source.class_name(-1) == "not yes"


def test_points_added_to_a_table_of_the_largest_size(monkeypatch):
    scene = opening_scene()
    monkeypatch.setattr(limits, "MOST_ROWS", len(scene.source.table))
    assert_saves(edits.add_points(scene, np.ones((10, 2)), 1))
