"""How well the model does: the report's opening, and its tables of errors."""

from typing import NamedTuple

import numpy as np

from marginviz.explain.changes import summarise_changes
from marginviz.io.report.findings import Findings, FoldResults
from marginviz.io.report.markup import Html, joined, note, paragraph, section, table, tag
from marginviz.learn.arrays import Indices
from marginviz.learn.metrics import Confusion
from marginviz.learn.prose import counted, isolated, quoted
from marginviz.learn.solvers.solution import Status
from marginviz.scene.fit_state import FitState


class Trial(NamedTuple):
    """The model on one set of rows. `doubt` is how far its error can be trusted."""

    name: str
    confusion: Indices
    doubt: str = ""

    @property
    def size(self) -> int:
        return int(self.confusion.sum())

    @property
    def errors(self) -> int:
        return self.size - int(self.confusion.trace())

    @property
    def error(self) -> str:
        return _share(self.errors / self.size)


_TRAINING, _FOLDS, _TEST = "Training", "Cross-validated", "Test"


def trials(state: FitState, findings: Findings) -> list[Trial]:
    """The fairest comes first."""
    assert state.training
    found = [Trial(_TRAINING, state.training.confusion)]
    if isinstance(folds := findings.folds, FoldResults):
        doubt = f"± {_share(folds.standard_error)} (standard error)"
        # Those folds judge the optimum, and not the line on show.
        place = 1 if state.fit and state.fit.optimum else 0
        found.insert(place, Trial(_FOLDS, folds.confusion, doubt))
    if state.test and len(state.test.m):
        doubt = state.scene.source.test_rows_note or _interval(state.test.errors, len(state.test.m))
        found.insert(0, Trial(_TEST, state.test.confusion, doubt))
    return found


def opening(state: FitState, found: list[Trial]) -> Html:
    """The verdict beside the best that can be done without a model, and the errors as tiles."""
    dataset, best, noun = state.scene.training, found[0], row_noun(state)
    rows = {
        _TEST: f"{counted(best.size, noun)} held out from its training",
        _FOLDS: f"{counted(best.size, noun)} in cross-validation",
        _TRAINING: f"its {counted(best.size, f'training {noun}')}",
    }[best.name]
    commonest = int(np.argmax(dataset.class_sizes))
    guessed = int(best.confusion[commonest].sum()) / best.size
    right = tag("b", f"{_share(1 - best.errors / best.size)} right")
    guess = f"Always answering {quoted(dataset.class_names[commonest])} gets {_share(guessed)}."
    tiles = (
        tag(
            "div",
            tag("b", trial.error),
            tag("span", f"{trial.name.lower()} error: {trial.errors:,} of {trial.size:,}"),
            tag("span", trial.doubt, kind="note"),
        )
        for trial in found
    )
    verdict = tag("p", "The model gets ", right, f" on {rows}. {guess}", kind="verdict")
    return joined([verdict, tag("div", *tiles, kind="tiles")])


def cautions(state: FitState, found: list[Trial]) -> Html:
    """What a reader must know before trusting the figures."""
    scene, fit, said = state.scene, state.fit, []
    if not scene.is_text and len(scene.table_source.changes):
        said.append(f"The data was edited: {summarise_changes(scene.table_source)}")
    if fit and (fit.status is not Status.OPTIMAL or not fit.has_line):
        said.append(state.message)
    if fit and found[0].name == _TRAINING:
        said.append("No rows were held out, so these errors may flatter the model.")
    if count := scene.source.skipped_count:
        said.append(f"{counted(count, row_noun(state))} could not be used: see “The data”.")
    return tag("ul", *(tag("li", each) for each in said), kind="cautions")


def results_section(state: FitState, findings: Findings, found: list[Trial]) -> Html:
    names, noun = [*map(isolated, state.scene.source.class_names)], row_noun(state)
    edited = state.scene.source.test_rows_note
    rows = [
        [
            trial.name + f" ({edited})" * bool(edited and trial.name == _TEST),
            *(f"{count:,}" for count in (trial.size, trial.errors)),
            trial.error,
            _share(Confusion(trial.confusion.astype(float)).balanced_accuracy),
        ]
        for trial in found
    ]
    headings = ["", f"{noun.capitalize()}s", "Wrong", "Error", "Balanced accuracy"]
    return section(
        "Results",
        table(headings, rows),
        note(
            f"Each {noun} counts once. Balanced accuracy is the mean share of each class that is",
            "found.",
            _about_folds(state, findings),
        ),
        paragraph(findings.choice),
        _confusion_table(found[0], names),
        note(
            "Recall is the share of a class that is found, and precision the share of such",
            "predictions that are right.",
        ),
    )


def row_noun(state: FitState) -> str:
    return "text" if state.scene.is_text else "row"


def _about_folds(state: FitState, findings: Findings) -> str:
    if isinstance(findings.folds, str):
        return findings.folds
    of_optimum = " It judges the optimum of these settings, and not the line on show."
    return (
        f"Cross-validation cuts the training {row_noun(state)}s into "
        f"{len(findings.folds.error_rates)} folds, and judges each by a fit to the others. "
        "If the settings were chosen by it, it flatters them a little."
    ) + of_optimum * bool(state.fit and state.fit.optimum)


def _confusion_table(trial: Trial, names: list[str]) -> Html:
    rates = Confusion(trial.confusion.astype(float))
    rows = [
        [
            name,
            *(tag("b", f"{n:,}") if j == k else f"{n:,}" for j, n in enumerate(trial.confusion[k])),
            _share(rates.recall[k]),
            _share(rates.precision[k]),
        ]
        for k, name in enumerate(names)
    ]
    headings = ["True class", *(f"Called {name}" for name in names), "Recall", "Precision"]
    kind = "wide" * (len(names) > 5)
    return table(headings, rows, f"{trial.name} predictions, by class", kind=kind)


def _interval(errors: int, count: int) -> str:
    from scipy.stats import binomtest  # The import would slow every launch.

    low, high = binomtest(errors, count).proportion_ci(method="wilson")
    return f"95% interval: {_share(low)} to {_share(high)}"


def _share(value: float) -> str:
    """Only none and all are written as 0.0% and 100.0%."""
    if np.isnan(value):
        return "–"
    return "<0.1%" if 1e-12 < value < 5e-4 else ">99.9%" if 0.9995 < value < 1 else f"{value:.1%}"
