"""The convention that the user chose last, which new scenes take. Saved ones keep their own."""

from marginviz.gui.widgets.preferences import preferences
from marginviz.learn.objective.conventions import CONVENTIONS
from marginviz.scene import edits
from marginviz.scene.scene import Scene

_KEY = "model/convention"


def remember_convention(name: str) -> None:
    preferences().setValue(_KEY, name)


def in_remembered_convention(scene: Scene) -> Scene:
    """With the same line."""
    name = str(preferences().value(_KEY))
    return edits.with_option(scene, "convention", name) if name in CONVENTIONS else scene
