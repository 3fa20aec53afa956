import argparse
import importlib
from pathlib import Path

import pytest

from marginviz.cli import lessons as command
from marginviz.io.scene_file import scene_from_bytes, scene_to_bytes
from marginviz.learn.errors import InputError
from marginviz.lessons.library import built_in, find_lesson
from tests.lessons.learner import TESTED

NAMES = [
    *("perceptron", "zero-one", "surrogates", "gradient-descent", "regularisation", "l1-l2"),
    *("prediction-units", "hard-margin", "slack", "hinge", "bias", "cross-validation", "sentiment"),
    *("kernels", "three-classes", "many-features", "rare-class", "dual", "hulls", "lift"),
]


def test_the_lessons_come_in_teaching_order():
    assert [lesson.name for lesson in built_in()] == NAMES


def test_every_step_has_a_test_of_its_claims():
    modules = "losses", "margins", "kernels", "whole_tables", "decisions", "the_dual", "hulls"
    for module in (*modules, "the_lift"):
        importlib.import_module(f"tests.lessons.test_lessons_on_{module}")
    steps = {(each.name, k + 1) for each in built_in() for k in range(len(each.steps))}
    assert steps == TESTED


@pytest.mark.parametrize("name", NAMES)
def test_every_step_fits_its_strip(name):
    for step in find_lesson(name).steps:
        assert len(step.title) <= 40
        assert 0 < len(step.text) <= 330
        assert 0 < len(step.prompt) <= 160
        assert 0 < len(step.answer) <= 260


@pytest.mark.parametrize("name", NAMES)
def test_every_scene_can_be_saved(name):
    for step in find_lesson(name).steps:
        saved = scene_to_bytes(step.scene())
        assert scene_to_bytes(scene_from_bytes(saved)) == saved


def test_each_showing_of_a_step_is_new_data_that_its_pins_share():
    step = find_lesson("hard-margin").steps[1]
    first, second = step.scene(), step.scene()
    assert not first.source.continues(second.source)
    assert first.pins[0].source is first.source


def test_a_lesson_is_found_by_name_number_or_path():
    assert find_lesson(" Slack") is find_lesson("9") is built_in()[8]
    path = Path(__file__).parents[1] / "compatibility/8e263d2/saved/version-1.toml"
    assert find_lesson(path).name == find_lesson(str(path)).name == "version-1"


@pytest.mark.parametrize("name", ["slak", "99", ""])
def test_an_unknown_name_lists_the_lessons(name):
    with pytest.raises(InputError, match=r"no lesson.*perceptron, zero-one"):
        find_lesson(name)


def test_the_command_prints_a_line_for_each_with_its_name_first(capsys):
    parser = argparse.ArgumentParser()
    command.add_arguments(parser)
    command.run(parser.parse_args([]))
    lines = capsys.readouterr().out.splitlines()
    assert [line.split(maxsplit=1) for line in lines] == [[e.name, e.title] for e in built_in()]
