"""The top of a script: what it does, its data, and the problem's settings."""

import numpy as np

from marginviz.io.script.formulas import strength_name
from marginviz.io.script.source import Method, bracketed, literal, vector
from marginviz.learn.cancel import checkpoint
from marginviz.learn.prose import counted
from marginviz.learn.result import Result
from marginviz.learn.scaling import SCALERS, constant_features
from marginviz.learn.training_setup import TrainingSetup
from marginviz.scene.source import Source

#: Python needs about a kilobyte a number to compile a list, so more points than this go in as text.
MOST_LITERAL_POINTS = 10_000

_SCALING_FORMULAS = {
    "standard": "X.mean(axis=0), X.std(axis=0)",
    "range": "(X.min(axis=0) + X.max(axis=0)) / 2, np.ptp(X, axis=0) / 2",
}


def heading(result: Result, method: Method) -> list[str]:
    model, problem = result.model, result.problem
    terms = ["hard margin" if model.hard else f"{model.loss} loss"]
    if problem.is_regularised:
        terms += [f"{problem.regulariser.title} regulariser", f"{model.bias} bias"]
    terms += [f"{model.kernel} kernel"] * (not model.is_linear)
    lines = [f'"""A linear classifier from marginviz: {", ".join(terms)}.', ""]
    if result.steps is not None:
        lines.append(f"{model.solver_type.title}, after {counted(result.steps, 'step')}.")
    lines += [f"To run it: pip install numpy {method.package}".rstrip(), '"""', ""]
    return [*lines, "import numpy as np", *method.imports]


def data(source: Source, setup: TrainingSetup) -> list[str]:
    negative, positive = source.class_names
    lines = [
        f"axes = {source.feature_names!r}",
        f"classes = {{-1: {negative!r}, 1: {positive!r}}}",
        "# Each point's two coordinates, and its class.",
    ]
    table = np.column_stack([setup.dataset.X, setup.problem.y])
    if len(table) <= MOST_LITERAL_POINTS:
        points = (f"({x1!r}, {x2!r}, {y:.0f})" for x1, x2, y in table.tolist())
        lines += bracketed("points = np.array([", points, "])")
    else:
        lines.append('points = np.loadtxt("""')
        for batch in np.array_split(table, len(table) // MOST_LITERAL_POINTS):
            checkpoint()
            lines += [f"{x1!r} {x2!r} {y:.0f}" for x1, x2, y in batch.tolist()]
        lines.append('""".splitlines())')
    return [*lines, "X, y = points[:, :2], points[:, 2]"]


def settings(result: Result) -> list[str]:
    """Lines that set the features Z, and C or lam."""
    setup, model = result.setup, result.model
    strength = [] if model.hard else [f"{strength_name(setup)} = {literal(model.strength)}"]
    if model.scale == "none":
        return ["Z = X  # The features are not scaled.", *strength]
    lines = [f"# Feature scaling. {SCALERS[model.scale].title}."]
    X = setup.dataset.X
    # A constant column has no spread to divide by, and a descent can magnify the last digit.
    if result.steps is None and not constant_features(X.min(axis=0), X.max(axis=0)).any():
        lines.append(f"shift, unit = {_SCALING_FORMULAS[model.scale]}")
    else:
        scaling = setup.scaling
        lines += [f"shift = {vector(scaling.shift)}", f"unit = {vector(scaling.unit)}"]
    return [*lines, "Z = (X - shift) / unit", *strength]
