"""A fit's picture, and the window, in a real IPython kernel."""

import base64
import io
import os
import sys
from pathlib import Path

import numpy as np
import pytest
from jupyter_client.manager import start_new_kernel
from PIL import Image
from scipy import sparse

import marginviz
from marginviz.gui import launch
from marginviz.gui.app import other_process
from marginviz.scene.fitter import FitRequest, Fitter
from tests.oracles import clouds

X, Y = clouds(0, 12, 3)


@pytest.fixture
def run(tmp_path):
    """Runs a cell in a kernel without a display, and gives its result or its error."""
    unwanted = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in unwanted}
    environment |= dict.fromkeys(("XDG_DATA_HOME", "IPYTHONDIR"), str(tmp_path))
    manager, client = start_new_kernel(env=environment, cwd=Path(__file__).parents[2])

    def run(cell):
        outputs = {}
        client.execute_interactive(
            cell, output_hook=lambda message: outputs.update(message["content"]), timeout=120
        )
        return outputs.get("evalue") or outputs.get("data")

    yield run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere there is always a display.")
def test_a_kernel_shows_pictures_and_windows_and_stays_free(run):
    shown = run("import marginviz, os, sys; data = [0, 1], [0, 1]; marginviz.fit(*data, C=100)")
    assert shown["text/plain"] == "Fit(w=[2], b=-1, optimal)"
    with Image.open(io.BytesIO(base64.b64decode(shown["image/png"]))) as picture:
        left, right = (picture.getpixel((across, 100)) for across in (150, 650))
    assert (left[2] > left[0], right[0] > right[2]) == (True, True)  # Blue, and then orange.
    assert "There is no display" in run("marginviz.show(*data)")
    assert run("os.environ['QT_QPA_PLATFORM'] = 'offscreen'; marginviz.show(*data)") is None
    assert run("'PySide6' in sys.modules") == {"text/plain": "False"}
    # The loop ends within the cell: on a busy machine ipykernel 7 loses the next cell to it, even
    # with no window and nothing else imported.
    assert run("%gui qt\nmarginviz.show(*data); marginviz.show(*data)\n%gui") is None
    assert run("'marginviz.gui.app.window' in sys.modules") == {"text/plain": "False"}


@pytest.mark.parametrize(
    ("points", "labels"),
    [(np.eye(2, 1001), [0, 1]), (sparse.eye_array(2, 10**5), [0, 1]), (range(13), range(13))],
)
def test_more_than_the_window_takes_has_no_picture(points, labels):
    assert marginviz.fit(points, labels, "squared")._repr_png_() is None


def test_a_failure_to_draw_is_a_warning_with_its_cause(monkeypatch):
    monkeypatch.setattr(launch, "notebook_picture", lambda *_: other_process.ask(int, "many"))
    with pytest.warns(RuntimeWarning, match="(?s)cannot be drawn.*invalid literal"):
        assert marginviz.fit(X, Y)._repr_png_() is None


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_the_window_is_given_the_same_weighted_problem(form, monkeypatch):
    scenes = []
    monkeypatch.setattr(launch, "open_window", lambda scene: scenes.append(scene))
    options = {"class_weight": {1: 3}, "sample_weight": np.arange(12) % 3}
    marginviz.show(form(X), Y, "logistic", "l1", 2, **options)
    source, result = scenes[0].source, Fitter().state(FitRequest(scenes[0])).result
    assert source.table.columns[source.columns.weight].values.tolist() == [0, 1, 2] * 4
    np.testing.assert_allclose(result.w, marginviz.fit(X, Y, "logistic", "l1", 2, **options).w)
