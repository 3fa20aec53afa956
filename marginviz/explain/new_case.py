"""What a fit says of an unlabelled point, and the least that would make it say otherwise."""

from typing import NamedTuple

import numpy as np

from marginviz.explain.points import AS_WEIGHTED, Figures, describe_features
from marginviz.learn.arrays import Floats
from marginviz.learn.classifier import Classifier, MulticlassClassifier
from marginviz.learn.probabilities import probabilities, probability_obstacle
from marginviz.learn.prose import counted, isolated, number, percent, signed
from marginviz.learn.result import Result
from marginviz.scene.fit_state import FitState

_MOST_LISTED = 4


class Answer(NamedTuple):
    """`flipped` is the nearest point of the boundary, where one can be given."""

    heading: str
    rows: Figures
    flipped: Floats | None = None


def answer(state: FitState, x: Floats) -> Answer:
    fit, dataset, threshold = state.fit, state.scene.dataset, state.scene.threshold
    if fit is None:
        return Answer("New case", [("There is no fit to ask.", "")])
    classifier, names = fit.classifier, [isolated(name) for name in dataset.class_names]
    scores = np.atleast_1d(classifier.scores(x[None])[0])
    label = int(scores[0] > threshold) if dataset.is_binary else int(classifier.predict(x[None])[0])
    rows = describe_features(dataset, x, 6)
    if dataset.is_binary:
        rows += [("score f(x)", number(scores[0], 4))]
        rows += [("threshold", number(threshold, 4))] * bool(threshold)
    elif isinstance(classifier, MulticlassClassifier) and classifier.scheme.largest_wins:
        leaders = np.argsort(-scores, kind="stable")[:_MOST_LISTED]
        rows += [(f"score of {names[k]}", number(scores[k], 4)) for k in leaders]
    if probability_obstacle(fit.model):
        rows.append(("This loss gives scores, not probabilities.", ""))
    else:
        share = probabilities(classifier, x[None])[0, label]
        rows.append((f"probability of {names[label]}", percent(share, 3)))
        rows += [(AS_WEIGHTED, "")] * bool(fit.model.class_weight)
    heading, found = f"New case: {names[label]}", _smallest_change(state, fit, x, label)
    if found is None:
        return Answer(heading, rows)
    rival, change = found
    rows.append((f"smallest change to {names[rival]}:", ""))
    return Answer(heading, rows + _changes(state, change, fit.setup.scaling.unit), x + change)


def _smallest_change(
    state: FitState, fit: Result, x: Floats, label: int
) -> tuple[int, Floats] | None:
    """Measured in the units that the solver saw. Words stay as they are."""
    unit = fit.setup.scaling.unit.copy()
    unit[list(state.scene.dataset.indicators)] = 0.0
    nearest = []
    for rival, lead in _leads(fit.classifier, label, state.scene.threshold).items():
        if length := float(np.linalg.norm(w := lead[:-1] * unit)):
            distance = float(lead[:-1] @ x + lead[-1]) / length
            nearest.append((distance, rival, -distance * unit * w / length))
    return min(nearest, key=lambda each: each[0])[1:] if nearest else None


def _leads(classifier: Classifier, label: int, threshold: float) -> dict[int, Floats]:
    """For each rival, the (w, b) of this class's lead over it, if its region is a polyhedron."""
    if (line := classifier.line) is not None:
        return {1 - label: (2 * label - 1) * np.append(line[:-1], line[-1] - threshold)}
    if not (isinstance(classifier, MulticlassClassifier) and classifier.scheme.largest_wins):
        return {}
    lines = [row.line for row in classifier.rows if row.line is not None]
    return {k: lines[label] - line for k, line in enumerate(lines) if k != label}


def _changes(state: FitState, change: Floats, unit: Floats) -> Figures:
    order = np.argsort(-np.abs(change / unit), kind="stable")[: np.count_nonzero(change)]
    names = state.scene.dataset.feature_names
    rows = [(f"  {isolated(names[k])}", signed(change[k])) for k in order[:_MOST_LISTED]]
    more = len(order) - len(rows)
    return rows + [(f"  and less in {counted(more, 'other feature')}", "")] * bool(more)
