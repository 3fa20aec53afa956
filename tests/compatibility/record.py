"""Record what a release answers, in a folder here that is named for it.

From the root of the checkout, with the release unpacked in FOLDER:

    PYTHONPATH=FOLDER python tests/compatibility/record.py NAME

Lessons and further scenes to keep go in NAME/saved beforehand.
"""

import json
import os
import re
import shutil
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from answers import HERE, answer_call, answer_command, answer_signature, copy_inputs
from questions import SCENES, calls, commands

import marginviz

#: Keys that are no promise, in the answers to questions that match a pattern.
LEFT_OUT = {
    # 8e263d2 measures the perceptron by the hinge loss, which is wrong.
    r"solver[= ]'?perceptron": {
        "objective",
        "margin",
        "support",
        "alpha",
        "slack",
        "loss",
        "support_vector",
    },
    # Any rotation of the RBF's features serves as well. The slack and the margin hold the fit.
    r"rbf|version-1-kernels": {"w"},
}


def tidied(value, left_out):
    """With nine digits, and 0 for what is only rounding."""
    if isinstance(value, dict):
        return {key: tidied(item, left_out) for key, item in value.items() if key not in left_out}
    if isinstance(value, list):
        return [tidied(item, left_out) for item in value]
    if isinstance(value, float):
        return float(f"{round(value, 12):.9g}") + 0.0
    return value


def write(path, questions, ask):
    """One JSON object, with a question and its answer on each line."""
    lines = []
    for question in dict.fromkeys(questions):
        found = (keys for at, keys in LEFT_OUT.items() if re.search(at, question))
        answer = tidied(ask(question), set().union(*found))
        text = json.dumps(answer, ensure_ascii=False, separators=(",", ":"))
        lines.append(f"{json.dumps(question)}: {text}")
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
    print(f"{path.name}: {len(lines)} answers")


def record(release):
    folder = HERE / release
    (folder / "saved").mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch, chdir(scratch):
        copy_inputs(release, scratch)
        for name, arguments in SCENES.items():
            assert answer_command(f"render {arguments} -o {name}.marginviz")["exit"] == 0
            shutil.copy(f"{name}.marginviz", folder / "saved")
        scenes = sorted(path.name for path in Path().glob("*.marginviz"))
        write(folder / "signatures.json", ("fit", "show"), answer_signature)
        write(folder / "calls.json", calls(), answer_call)
        write(folder / "commands.json", commands(scenes), answer_command)


if __name__ == "__main__":
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    print(f"Asking {Path(marginviz.__file__).parent}")
    record(sys.argv[1])
