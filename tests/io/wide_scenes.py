"""Scenes with more than two features, or more than two classes."""

import numpy as np

from marginviz.data.column_selection import ColumnSelection
from marginviz.data.table import Column, Table
from marginviz.learn.model_spec import ModelSpec
from marginviz.scene import edits
from marginviz.scene.scene import Scene, opening_scene
from marginviz.scene.source import TableSource


def all_of_iris(columns=(0, 1, 2, 3), classes=(0.0, 1.0, 2.0), **options):
    scene = edits.with_choice(opening_scene(), ColumnSelection(columns, 4, classes))
    return edits.with_model(scene, **options)


def blobs(classes, scheme, features=3, gap=1.0, name="a", **options):
    """Gaussian clouds of unequal sizes, on a circle. `name` is the first feature's and class's."""
    labels = np.repeat(np.arange(classes), 20 + 3 * np.arange(classes))
    X = np.random.default_rng(0).normal(1, size=(len(labels), features))
    angles = 2 * np.pi * labels / classes
    X[:, :2] += gap * np.column_stack([np.cos(angles), np.sin(angles)])[:, :features]
    columns = [Column(f"x{k}" if k else name, X[:, k].copy()) for k in range(features)]
    label = Column("kind", 1.0 * labels, (name, *(f"class {k}" for k in range(1, classes))))
    choice = ColumnSelection((*range(features),), features, (*label.classes.tolist(),))
    source = TableSource(Table("Blobs", (*columns, label)), choice)
    return Scene(source, ModelSpec(multiclass=scheme, **options))
