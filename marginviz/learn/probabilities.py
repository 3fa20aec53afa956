"""The probabilities that scores stand for under the logistic loss. No other loss gives any."""

import numpy as np

from marginviz.learn.arrays import Floats
from marginviz.learn.classifier import Classifier, MulticlassClassifier
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.objective.losses import LOGISTIC


def probability_obstacle(model: ModelSpec) -> str | None:
    if model.loss_function is LOGISTIC:
        return None
    return f"The {model.loss} loss gives scores, not probabilities. The logistic loss gives those."


def probabilities(classifier: Classifier, X: Floats) -> Floats:
    """A column for each class, in order.

    One-vs-rest shares out the classes' own probabilities. One-vs-one gives class k the share
    1 / (1 + Σ e^−m), over its margins m in its pairs, which is the softmax if the pairs agree.
    """
    scores = classifier.scores(X)
    if not isinstance(classifier, MulticlassClassifier):
        return _softmax(np.column_stack([np.zeros(len(scores)), scores]))
    scheme = classifier.scheme
    if scheme.is_joint:
        return _softmax(scores)
    if scheme.largest_wins:
        return _softmax(-np.logaddexp(0, -scores))
    logarithms = np.zeros((scheme.class_count, len(scores)))
    for (negative, positive), f in zip(scheme.splits, scores.T, strict=True):
        logarithms[negative] = np.logaddexp(logarithms[negative], f)
        logarithms[positive] = np.logaddexp(logarithms[positive], -f)
    return _softmax(-logarithms.T)


def _softmax(scores: Floats) -> Floats:
    shares = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(shares / shares.sum(axis=1, keepdims=True))
