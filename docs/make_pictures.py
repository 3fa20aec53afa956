"""Make the pictures of the README and the tutorial, from the real window."""

import os
import re
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtCore import QEventLoop, QTimer

from marginviz.cli import main
from marginviz.data.builtin import Recipe
from marginviz.gui.app.application import application
from marginviz.gui.app.window import MainWindow
from marginviz.io.scene_file import scene_from_bytes
from marginviz.learn.model_spec import ModelSpec
from marginviz.scene import edits
from marginviz.scene.scene import Scene, opening_scene
from marginviz.scene.source import built_in_source

DOCS = Path(__file__).resolve().parent
PICTURES = DOCS / "pictures"


def photograph(scene: Scene, name: str, size: tuple[int, int] = (1180, 680)) -> None:
    window = MainWindow(scene)
    window.resize(*size)
    window.show()
    window.docks.arrange()
    loop = QEventLoop()
    while True:
        QTimer.singleShot(400, loop.quit)
        loop.exec()
        if window.workspace.settled and window.plane_panel.formula.is_typeset:
            break
    window.grab().save(str(PICTURES / name))
    window.hide()
    window.stop(discard=True)


def clicked() -> Scene:
    scene = Scene(built_in_source(Recipe("empty")))
    scene = edits.add_points(scene, np.array([[1, 1.2], [2.6, 0.6], [1.8, 2.6], [3.2, 2]]), 1)
    return edits.add_points(scene, np.array([[-1, -0.6], [-2.6, 0], [-0.6, -2.4], [-2.4, -2]]), 0)


def marks() -> Scene:
    table = re.findall(r"```csv\n(.*?)```", (DOCS / "tutorial.md").read_text("utf-8"), re.DOTALL)[0]
    Path("marks.csv").write_text(table)
    main(["render", "marks.csv", "--loss", "logistic", "-o", "fit.marginviz"])
    scene = scene_from_bytes(Path("fit.marginviz").read_bytes())
    return edits.with_display(scene, case=(6.5, 6.0))


def strengths() -> None:
    pair = Image.new("RGB", (1200, 460))
    for place, C in enumerate(("0.02", "100")):
        main(["render", "overlapping", "--C", C, "--size", "600x460", "-o", "half.png"])
        with Image.open("half.png") as half:
            pair.paste(half, (600 * place, 0))
    pair.save(PICTURES / "strength.png")


def make_all() -> None:
    application(needs_display=False)
    photograph(opening_scene(), "window.png", (1366, 768))
    photograph(clicked(), "points.png")
    outlier = Scene(built_in_source(Recipe("outlier")), ModelSpec())
    losses = replace(outlier.display, comparisons=frozenset({"losses"}))
    photograph(replace(outlier, display=losses), "losses.png")
    photograph(marks(), "table.png")
    strengths()
    main(["render", "iris", "--size", "720x400", "-o", str(PICTURES / "sweep.gif")])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(XDG_CONFIG_HOME=folder, XDG_DATA_HOME=folder)
        os.chdir(folder)
        make_all()
        os.chdir(DOCS)
