"""The plane knows the data only through its projection."""

import numpy as np
import pytest

from marginviz.learn.classifier import LinearClassifier
from marginviz.scene.fit_state import FitState
from marginviz.scene.projection import Projection
from tests.gui.user import framed, two_points


class SwappedAxes(Projection):
    def project(self, X):
        return X[:, ::-1]

    def unproject(self, places, X=None):
        return places[:, ::-1]

    def restrict(self, classifier):
        return LinearClassifier(classifier.theta[[1, 0, 2]])


def test_drawing_and_editing_follow_another_projection(open_window, monkeypatch):
    monkeypatch.setattr(FitState, "projection", SwappedAxes(("second", "first")))
    user = open_window(framed(two_points()))
    theme = user.workspace.theme
    assert user.plane.across.title == "second"
    assert user.colour_at((0, 1)) == theme.classes[1]
    assert user.sees(theme.ink, (1.5, 0))
    user.drag((0, 1), (0.5, 2))
    user.click((-2, 1))
    np.testing.assert_allclose(user.scene.dataset.X, [(-1, 0), (2, 0.5), (1, -2)], atol=0.05)


def test_any_classifier_gives_its_scores_on_a_grid():
    grid = LinearClassifier(np.array([1.0, 10, 100])).grid(np.arange(3.0), np.arange(2.0))
    assert grid == pytest.approx(np.array([[100, 101, 102], [110, 111, 112]]))
