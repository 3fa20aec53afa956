"""The fit at one strength: its words, its scores and its mistakes."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from marginviz.learn.arrays import Floats, Indices, Mask, frozen
from marginviz.learn.result import Result
from marginviz.learn.strength_path import FitSummary
from marginviz.learn.training import train
from marginviz.scene.text.bags import Bags, bags_of
from marginviz.scene.text.experiment import Experiment
from marginviz.scene.text.narration import describe

_MOST_WORDS = 50
#: The solver's last digits must not decide the order of words with one weight.
_DIGITS = 6


class Word(NamedTuple):
    """A term, its weight, and how often the negative and the positive training texts use it."""

    term: str
    weight: float
    in_negative: int
    in_positive: int

    @property
    def occurrences(self) -> int:
        return self.in_negative + self.in_positive


@dataclass(frozen=True, eq=False)
class TextFit:
    """Nothing here is left to compute. Arrays have an entry per text of the corpus.

    `scores` holds f, with the margin lines at ±1. `mistakes` lists the texts with y·f ≤ 0, the
    worst first. The words come strongest first, and never have a weight of zero.
    """

    experiment: Experiment
    bags: Bags
    summary: FitSummary
    message: str
    scores: Floats
    support: Mask
    wrong: Mask
    mistakes: Indices
    positive_words: tuple[Word, ...]
    negative_words: tuple[Word, ...]

    @property
    def w(self) -> Floats:
        return self.summary.classifier.theta[:-1]

    @property
    def b(self) -> float:
        return float(self.summary.classifier.theta[-1])

    @property
    def held_out(self) -> Mask:
        return self.bags.test


def fit_text(experiment: Experiment) -> TextFit:
    bags, y = bags_of(experiment), experiment.corpus.y
    training, test = bags.dataset.training, bags.dataset.test
    result = train(experiment.trained_model, training)
    scores, support = np.empty(len(y)), np.zeros(len(y), dtype=bool)
    scores[bags.training], support[bags.training] = training.y * result.m, result.support
    scores[bags.test] = result.classifier.scores(test.X)
    wrong = y * scores <= 0
    wrong[bags.training] = result.evaluation.wrong
    mistakes = np.flatnonzero(wrong)
    return TextFit(
        experiment,
        bags,
        FitSummary.of(result, test),
        describe(result),
        frozen(scores),
        frozen(support),
        frozen(wrong),
        frozen(mistakes[np.argsort((y * scores)[mistakes], kind="stable")]),
        _strongest(bags, result, 1.0),
        _strongest(bags, result, -1.0),
    )


def _strongest(bags: Bags, result: Result, sign: float) -> tuple[Word, ...]:
    size = np.round(sign * result.w / (np.abs(result.w).max() or 1.0), _DIGITS)
    least = np.sort(size)[-_MOST_WORDS:][0]
    features = np.flatnonzero((size >= least) & (size > 0)).tolist()
    features.sort(key=lambda k: (-size[k], bags.dictionary.term(k)))
    return tuple(
        Word(bags.dictionary.term(k), float(result.w[k]), *map(int, bags.occurrences[:, k]))
        for k in features[:_MOST_WORDS]
    )
