"""One point in figures: its features, what each adds to its score, and how the fit treats it."""

import math

import numpy as np

from marginviz.explain.units import in_data_units, is_scaled, scaled
from marginviz.learn.arrays import Floats
from marginviz.learn.classifier import Classifier, MulticlassClassifier
from marginviz.learn.dataset import Dataset
from marginviz.learn.probabilities import probabilities, probability_obstacle
from marginviz.learn.prose import counted, isolated, number, percent, signed
from marginviz.learn.schemes import ClassSplit
from marginviz.scene.fit_state import FitState
from marginviz.scene.row_influence import RowInfluence

AS_WEIGHTED = "as if the classes were as common as their weights make them"
_MOST_LISTED = 7
Figures = list[tuple[str, str]]


def describe_point(
    state: FitState, index: int, influence: RowInfluence | None = None
) -> tuple[str, Figures]:
    """A heading, and rows of a name and a value. A row without a value heads those below it."""
    scene, dataset, shown = state.scene, state.scene.dataset, state.shown
    row = dataset.rows[index]
    heading = f"Point {dataset.numbers[index]:,}: {isolated(scene.table_source.class_name(row))}"
    heading += ", held out" if dataset.held_out[index] else ""
    title, score = _deciding_score(state, index)
    if score is None or score.line is None or (scene.is_planar and scene.is_binary):
        rows = [("in the data’s units", "")] * is_scaled(scene.model)
        rows += describe_features(dataset, dataset.X[index])
    else:
        columns = f"{in_data_units('value', scene.model)} → what it adds to {title}"
        rows = [(columns, ""), *_contributions(state, index, score)]
    if dataset.weights is not None:
        rows.append(("weight", number(dataset.weights[index], 4)))
    if state.fit and not probability_obstacle(scene.model):
        own = probabilities(state.fit.classifier, dataset.X[[index]])[0, dataset.labels[index]]
        rows.append(("probability of its class", percent(own, 3)))
    if state.fit and not scene.is_binary:
        predicted = state.fit.classifier.predict(dataset.X[[index]])[0]
        rows.append(("predicted", isolated(dataset.class_names[predicted])))
    if shown and scene.split and not math.isnan(state.figures["m"][index]):
        names = (
            "m = y·f(x)",
            "loss",
            "slack ξ",
            scaled("α", scene.model) if shown.alpha_builds_w else "pull α",
        )
        figures = zip(names, state.figures.values(), strict=True)
        rows += [(name, number(values[index], 4)) for name, values in figures]
    if influence and not math.isnan(influence.values[index]):
        rows.append(("influence", number(influence.values[index], 4)))
        rows.append(("predictions that would flip", number(influence.flips[index])))
    return heading, rows


def describe_probabilities(state: FitState, x: Floats) -> str:
    """Those of one row, the largest first. It is empty where the loss gives none."""
    if state.fit is None or probability_obstacle(state.scene.model):
        return ""
    shares, names = probabilities(state.fit.classifier, x[None])[0], state.scene.source.class_names
    listed = [1] if state.scene.is_binary else np.argsort(-shares, kind="stable")[:3].tolist()
    values = ", ".join(f"p({isolated(names[k])}) = {shares[k]:.3f}" for k in listed)
    return f"here {values}" + f", {AS_WEIGHTED}" * bool(state.scene.model.class_weight)


def _deciding_score(state: FitState, index: int) -> tuple[str, Classifier | None]:
    """That of the problem on show. Of the whole, the winner's, or the winning pair's."""
    shown, dataset = state.shown, state.scene.dataset
    if not (shown and isinstance(whole := shown.classifier, MulticlassClassifier)):
        return "f(x)", shown.classifier if shown else None
    standings = whole.scheme.standings(whole.scores(dataset.X[[index]]))[0]
    first, second = np.argsort(-standings, kind="stable")[:2].tolist()
    if whole.scheme.largest_wins:
        return f"f of {isolated(dataset.class_names[first])}", whole.rows[first]
    split = ClassSplit(*sorted((first, second)))
    return split.title(dataset.class_names), whole.part(split)


def describe_features(dataset: Dataset, x: Floats, digits: int = 12) -> Figures:
    values = zip(dataset.feature_names[:_MOST_LISTED], x, strict=False)
    rows = [(isolated(name), number(value, digits)) for name, value in values]
    more = len(dataset.feature_names) - len(rows)
    return rows + [(counted(more, "more feature"), "…")] * bool(more)


def _contributions(state: FitState, index: int, score: Classifier) -> Figures:
    """Each is wⱼ·xⱼ, so that with b they add up to the score. The largest come first."""
    dataset = state.scene.dataset
    x, terms = dataset.X[index], dataset.X[index] * score.theta[:-1]
    order = np.argsort(-np.abs(terms), kind="stable")
    listed, others = order[:_MOST_LISTED], order[_MOST_LISTED:]
    rows = [
        (isolated(dataset.feature_names[k]), f"{number(x[k], 6)} → {signed(terms[k])}")
        for k in listed
    ]
    if len(others):
        rows.append((counted(len(others), "other feature"), signed(terms[others].sum())))
    return [*rows, ("b", signed(score.b)), ("score", number(terms.sum() + score.b, 4))]
