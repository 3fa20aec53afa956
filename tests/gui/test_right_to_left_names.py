"""A name that runs right to left leaves the text round it in order."""

import pytest
from PySide6.QtGui import QTextLayout

from marginviz.data.column_lookup import listing
from marginviz.explain.points import describe_point
from marginviz.explain.status import fit_state_of
from marginviz.gui.plots.scatter import class_entries
from marginviz.gui.widgets.theme import LIGHT
from marginviz.learn.model_spec import ModelSpec
from tests.oracles import clouds
from tests.scenes import scene_of_arrays

pytestmark = pytest.mark.usefixtures("qapp")


def named(name):
    return scene_of_arrays(*clouds(0), (name, name + name), ["u", "v"], ModelSpec())


def as_seen(text):
    """Our own characters, from left to right as Qt lays them out."""
    layout = QTextLayout(text)
    layout.beginLayout()
    line = layout.createLine()
    layout.endLayout()
    ours = [k for k, letter in enumerate(text) if letter.isascii() or letter in "−“”"]
    ours.sort(key=lambda k: line.cursorToX(k, line.Edge.Trailing)[0] + line.cursorToX(k)[0])
    return "".join(text[k] for k in ours)


@pytest.mark.parametrize("name", ["חתול", "قطة", "\u202eé", "\u2069חתול"])
def test_the_legend_the_card_and_a_list_keep_their_order(name):
    scene = named(name)
    legend = [as_seen(entry.text) for entry in class_entries(scene.dataset, LIGHT)]
    assert legend == [" (−1)", " (+1)"]
    assert as_seen(describe_point(fit_state_of(scene), 0)[0]) == "Point 1: "
    assert as_seen(listing([name, "1", name, "2"])) == "“”, “1”, “”, “2”"
