from dataclasses import replace

import numpy as np

from marginviz.data.column_selection import ColumnSelection
from marginviz.learn.dataset import Dataset
from marginviz.learn.inputs import as_dataset
from marginviz.learn.model_spec import ModelSpec
from marginviz.scene import edits
from marginviz.scene.scene import opening_scene, scene_of_dataset


def scene_of_arrays(X, y, classes, axes, model):
    return scene_of_dataset(Dataset.of_signs(X, y, class_names=classes), axes, model)


def iris(features=(0, 1, 2, 3), classes=(0, 1, 2), **model):
    choice = ColumnSelection(features, 4, tuple(map(float, classes)))
    return replace(edits.with_choice(opening_scene(), choice), model=ModelSpec(**model))


def blobs(seed, classes=4, features=2, each=12, spread=1.0):
    """Gaussian clouds off the origin, in units that differ, with the classes shuffled."""
    rng = np.random.default_rng(seed)
    labels = rng.permutation(np.repeat(np.arange(classes), each))
    centres = 2 * rng.normal(size=(classes, features))
    X = centres[labels] + spread * rng.normal(size=(len(labels), features))
    return X * rng.uniform(0.5, 2, features) + rng.normal(size=features), labels


def scene_of_labels(X, labels, **model):
    return scene_of_dataset(as_dataset(X, labels)[0], [], ModelSpec(**model))


def without_rbf_features(monkeypatch):
    """From now on a few points are fitted as thousands would be: on the kernel's own matrix."""
    monkeypatch.setattr("marginviz.learn.prepared_problem.MOST_BUMPS", 0)
    monkeypatch.setattr("marginviz.learn.kernel_matrix._SHORT_FACTOR", 0)
