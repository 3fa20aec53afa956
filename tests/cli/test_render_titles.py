from xml.etree import ElementTree

import pytest

from marginviz.io.export_options import PLANE

pytestmark = pytest.mark.usefixtures("qapp")


@pytest.mark.parametrize("view", [PLANE, "loss", "points", "compare", "decisions"])
def test_a_picture_has_its_title_and_names_its_model(command, tmp_path, view):
    title, path = "Sepals <b>&</b> petals", tmp_path / "a.svg"
    command("render", "iris", "--lambda", "4", "--view", view, "--title", title, "-o", path)
    texts = [each.text for each in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")]
    assert title in texts
    # Qt begins a new element where the script changes.
    assert "Hinge loss, λ = 4 (C = 0.25) · Iris, by species" in "".join(texts)
    assert ("species:" in texts) == (view in (PLANE, "loss"))


def test_only_a_picture_takes_a_title(command, tmp_path):
    code, _, errors = command("render", "iris", "--title", "Mine", "-o", tmp_path / "a.csv")
    assert code
    assert "--title applies only to pictures" in errors
