import pytest

from marginviz.lessons.library import SUFFIX, load_lesson
from tests.lessons.learner import start


@pytest.fixture
def learner(request):
    """Any task must be unmet when the test begins, and met when it ends."""
    learner = start(*request.param)
    assert learner.step.task is None or not learner.done, "The task is met before it is tried."
    yield learner
    assert learner.step.task is None or learner.done, "The prompt's edits do not meet the task."


@pytest.fixture
def written(tmp_path):
    """Open a lesson whose first step has these further lines."""

    def load(lines):
        path = tmp_path / f"mine{SUFFIX}"
        head = 'format = "marginviz-lesson"\nversion = 1\ntitle = "Mine"\n'
        path.write_text(f'{head}[[step]]\ntitle = "One"\ntext = "Look."\n{lines}', encoding="utf-8")
        return load_lesson(path)

    return load
