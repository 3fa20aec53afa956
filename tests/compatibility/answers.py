"""Putting a question to marginviz through its public interface alone, and reading the answer.

An answer is plain JSON data. It holds no message, because wording is free to change.
"""

import csv
import inspect
import io
import json
import re
import shlex
import shutil
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
from PIL import Image

import marginviz
from marginviz.cli import main

HERE = Path(__file__).parent

#: No three points are in line, so that rounding has no ties to break.
X = np.array(
    [
        [0.31, 1.92],
        [1.17, 3.05],
        [-0.84, 0.66],
        [1.58, 1.21],
        [0.07, -0.43],
        [3.26, 0.38],
        [2.71, 2.47],
        [4.13, 1.74],
        [2.39, -1.12],
    ]
)
#: What a call may name. A line separates the labels `apart`, and none separates `mixed`.
NAMES = {
    "X": X,
    "X3": np.column_stack([X, [0.9, -1.3, 0.2, 2.4, -0.7, 1.1, -2.2, 0.5, 1.6]]),
    "apart": np.array([-1, -1, -1, -1, -1, 1, 1, 1, 1]),
    "mixed": np.array([-1, 1, -1, -1, -1, 1, -1, 1, 1]),
    "inf": np.inf,
    "nan": np.nan,
    "np": np,
    "pd": pd,
}


def copy_inputs(release, folder):
    """The files that commands name: the tables, and what the release saved."""
    for source in (HERE / "tables", HERE / release / "saved"):
        shutil.copytree(source, folder, dirs_exist_ok=True)


def answer_signature(name):
    parameters = inspect.signature(getattr(marginviz, name)).parameters.values()
    named = [p for p in parameters if p.kind is not p.VAR_KEYWORD]
    return {
        "positions": {p.name: k for k, p in enumerate(named) if p.kind is p.POSITIONAL_OR_KEYWORD},
        "required": [p.name for p in named if p.default is p.empty],
        "defaults": {p.name: p.default for p in named if p.default is not p.empty},
    }


def answer_call(expression):
    try:
        value = eval(expression, {**NAMES, "fit": marginviz.fit, "show": marginviz.show})
    except ValueError:
        return {"raises": "ValueError"}
    if not isinstance(value, marginviz.Fit):
        return {"kind": value.dtype.kind, "value": value.tolist()}
    return {
        "status": value.status,
        "w": value.w.tolist(),
        "b": value.b,
        "objective": value.objective,
        "margin": value.margin,
        "support": value.support.tolist(),
        "alpha": value.alpha.tolist(),
        "slack": value.slack.tolist(),
        "explained": bool(value.message.strip()),
    }


def answer_command(line):
    """Run it in the current folder."""
    arguments = shlex.split(line)
    with redirect_stdout(io.StringIO()) as output, redirect_stderr(io.StringIO()) as errors:
        try:
            code = main(arguments)
        except SystemExit as stop:
            code = stop.code
    printed = output.getvalue()
    if code:
        return {"exit": code, "explained": bool(errors.getvalue().strip())}
    if "--json" in arguments:
        report = json.loads(printed)
        if "message" in report:
            report["message"] = bool(report["message"].strip())
        return {"exit": 0, "json": report}
    if "--help" in arguments:
        return {"exit": 0, "flags": dict.fromkeys(re.findall(r"--[\w-]+", printed), True)}
    if arguments == ["lessons"]:
        return {"exit": 0, "names": dict.fromkeys(re.findall(r"^\S+", printed, re.M), True)}
    if arguments[0] == "render":
        path = Path(arguments[-1])
        return {"exit": 0, "file": READERS[path.suffix.lower()](path)}
    return {"exit": 0, "printed": bool(printed.strip())}


def read_points(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        columns = zip(*csv.reader(file), strict=True)
        return {name: [number_or_word(cell) for cell in cells] for name, *cells in columns}


def number_or_word(cell):
    try:
        return float(cell)
    except ValueError:
        return cell


def read_scene(path):
    """Without the table, which the CSV covers, and the pins' labels, which are wording."""
    scene = json.loads(path.read_bytes())
    del scene["table"], scene["version"]
    for pin in scene.get("pins", ()):
        del pin["label"]
    return scene


def read_image(path):
    with Image.open(path) as image:
        frames = getattr(image, "n_frames", 1)
        return {"format": image.format, "size": list(image.size), "moves": frames > 1}


def read_script(path):
    return {"compiles": bool(compile(path.read_bytes(), path.name, "exec").co_names)}


READERS = {
    ".csv": read_points,
    ".marginviz": read_scene,
    ".png": read_image,
    ".gif": read_image,
    ".svg": lambda path: {"root": ElementTree.parse(path).getroot().tag},
    ".pdf": lambda path: {"begins": path.read_bytes()[:5].decode()},
    ".py": read_script,
}
