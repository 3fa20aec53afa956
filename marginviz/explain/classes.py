"""What to say of a fit to several classes, beyond what its binary problems say of themselves."""

from itertools import combinations

import numpy as np

from marginviz.learn.multiclass_result import SeparateResult
from marginviz.learn.prose import counted, quoted


def masked_class(result: SeparateResult) -> str:
    """Where one class's line against the rest fails far worse than the whole, a sentence on it."""
    dataset, scheme = result.dataset, result.scheme
    if not (scheme.largest_wins and result.model.is_linear):
        return ""
    shares = [part.errors / n for part, n in zip(result.parts, dataset.class_sizes, strict=True)]
    k = int(np.argmax(shares))
    errors = result.parts[k].errors
    if shares[k] < 0.4 or not (neighbours := _neighbours(result, k)):
        return _without_lines(result)
    name, first, second = (quoted(dataset.class_names[each]) for each in (k, *neighbours))
    return (
        f"{name} lies between {first} and {second}, so one line cannot cut it off from the rest: "
        f"its own gets {counted(errors, 'point')} wrong. One against one needs no such line."
    )


def _without_lines(result: SeparateResult) -> str:
    each = zip(result.dataset.class_names, result.parts, strict=True)
    names = [quoted(name) for name, part in each if not part.has_line]
    if not names:
        return ""
    who = names[0] + f" and {counted(len(names) - 1, 'other')}" * (len(names) > 1)
    return f"No line helps {who} against the rest, so there w = 0. Try one against one."


def _neighbours(result: SeparateResult, k: int) -> tuple[int, int] | None:
    """Two classes whose centres lie on opposite sides of this one's."""
    labels, X = result.dataset.labels, result.setup.features.values
    centres = np.array([X[labels == each].mean(axis=0) for each in range(len(result.parts))])
    ways = centres - centres[k]
    ways /= np.maximum(np.linalg.norm(ways, axis=1, keepdims=True), 1e-300)
    cosines = ways @ ways.T
    pair = min(combinations(range(len(ways)), 2), key=cosines.__getitem__)
    return pair if cosines[pair] < -0.5 else None
