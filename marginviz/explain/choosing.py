"""What cross-validation chose, and how far that choice can be trusted."""

import numpy as np

from marginviz.learn.arrays import Floats
from marginviz.learn.cross_validation import CRITERIA, CrossValidation
from marginviz.learn.dataset import Dataset
from marginviz.learn.model_spec import OPTIONS, ModelSpec
from marginviz.learn.prose import number, points_that
from marginviz.learn.search import Cell, Search

TIE_RULE = "The fewest mistakes over all folds win. A tie goes to the stronger regulariser."
#: One feature's standard deviation can be this many times another's, and the two still be alike.
_UNLIKE = 10


def estimate(validation: CrossValidation, place: int) -> str:
    """The mean and its standard error at one strength, such as "14.2% error (se 1.3%)"."""
    mean = f"{validation.mean[place]:.1%} {CRITERIA[validation.criterion]}"
    error = validation.standard_error[place]
    return mean if np.isnan(error) else f"{mean} (se {error:.1%})"


def describe_choice(validation: CrossValidation) -> str:
    """The best strength, and any reason to doubt it. It is "" until every fit is in."""
    if (best := validation.best) is None:
        return ""
    choice = _setting(validation.model.at_strength(validation.strengths[best]))
    return (
        f"{len(validation.sizes)}-fold cross-validation favours {choice}, with "
        f"{estimate(validation, best)}. {doubts(validation)}"
    ).strip()


def doubts(validation: CrossValidation) -> str:
    """Whether the best strength is at an edge of the grid, or no better than its neighbours."""
    strengths, places = np.unique(validation.strengths, return_index=True)
    if validation.choice is None or len(strengths) == 1:
        return ""
    symbol, shortfall = validation.model.symbol, validation.shortfall[places]
    best = int(np.searchsorted(strengths, validation.choice))
    apart = np.flatnonzero(~validation.within_noise_of(validation)[places])
    first = apart[apart < best].max(initial=-1) + 1
    last = apart[apart > best].min(initial=len(strengths)) - 1
    sentences = [_edge(symbol, best, shortfall)]
    if not len(apart):
        sentences.append(
            f"Every {symbol} tried is within one standard error, so it hardly matters."
        )
    elif first < last:
        sentences.append(
            f"It is no better than its neighbours: {number(strengths[first])} to "
            f"{number(strengths[last])} are within one standard error."
        )
    return _joined(*sentences)


def short_name(model: ModelSpec) -> str:
    """The loss and the kernel, such as "hinge, RBF" or "logistic, degree 2"."""
    return f"{model.loss}, {_kernel_name(model)}"


def describe_model(search: Search, cell: Cell) -> str:
    """With the scheme, if that has had to give way to the loss."""
    model = search.model(cell)
    differs = model.multiclass != search.rows[0].model.multiclass
    return model.description + f", {model.multiclass}" * differs


def describe_cell(search: Search, cell: Cell, option: str) -> str:
    """Such as "C = 1, γ = 0.32: 9.6% error (se 2.3%)"."""
    model, row = search.model(cell), search.rows[cell.row]
    value = f"{OPTIONS[option].title.lower()} = {number(getattr(model, option))}"
    return (
        f"{_setting(model)}, {value}: {estimate(row, cell.column)}{' so far' * (row.best is None)}"
    )


def describe_ranking(search: Search, current: int | None = None) -> str:
    """Which model wins, and which the folds cannot tell from it. `current` is the row in use."""
    if (best := search.best) is None:
        return _left_out(search)
    tied = [cell.row for cell in search.ranking if cell in search.within_noise]
    if len(tied) == len(search.rows):
        noise = "All the others are within noise of it."
    else:
        noise = (
            f"{points_that(len(tied) - 1, 'is', 'are', 'other').capitalize()} within noise of it"
        )
        is_other = current not in (None, best.row) and len(tied) > 1
        noise += f", {'including' if current in tied else 'but not'} yours." if is_other else "."
    winner = search.rows[best.row]
    name = f"{short_name(winner.model)}, {_setting(search.model(best))}"
    return _joined(f"Best: {name}, with {estimate(winner, best.column)}.", noise, _left_out(search))


def describe_grid(search: Search, option: str) -> str:
    """The best pair of a strength and this option, by which the rows rise, and any doubts."""
    if (best := search.best) is None:
        return _left_out(search)
    model, row = search.model(best), search.rows[best.row]
    order = np.argsort(row.strengths)
    edges = [_edge(model.symbol, int(np.argsort(order)[best.column]), row.shortfall[order])]
    if len(search.rows) > 1 and getattr(model, option) != OPTIONS[option].low:
        column = np.array([each.shortfall.min() for each in search.rows])
        edges.append(_edge(OPTIONS[option].title.lower(), best.row, column))
    others = len(search.within_noise) - 1
    return _joined(
        f"The best is {describe_cell(search, best, option)}.",
        *edges,
        f"{points_that(others, 'is', 'are', 'other cell').capitalize()} within one standard error.",
        _left_out(search),
    )


def scaling_advice(model: ModelSpec, training: Dataset) -> str:
    """If unscaled features are so unlike that a kernel would see only the widest."""
    if model.scale != "none" or not has_unlike_spreads(training):
        return ""
    return "The features' spreads are unlike, which hampers kernels: try feature scaling."


def has_unlike_spreads(training: Dataset) -> bool:
    if training.is_sparse or not len(training):
        return False
    spreads = training.deviations[training.deviations > 0]
    return bool(len(spreads) and spreads.max() > _UNLIKE * spreads.min())


def _edge(name: str, best: int, shortfall: Floats) -> str:
    """`shortfall` is at each of two or more rising values."""
    if 0 < best < len(shortfall) - 1:
        return ""
    beyond = "larger" if best else "smaller"
    if shortfall[best - 1 if best else 1] == shortfall[best]:
        return f"That {name} is at the edge of the grid, and wins only a tie."
    return f"That {name} is at the edge of the grid: a {beyond} one may do better."


def _left_out(search: Search) -> str:
    """One reason is given for each kernel, as its others would say much the same."""
    if not search.refused:
        return ""
    reasons = {model.kernel: reason for model, reason in reversed(search.refused)}
    count = f"{points_that(len(search.refused), 'is', 'are', 'model')} left out."
    return _joined(count * bool(search.rows), *dict.fromkeys(reversed(reasons.values())))


def _kernel_name(model: ModelSpec) -> str:
    kernel = model.kernel_type
    return kernel.describe(**model.options_of(kernel)).partition(",")[0] or model.kernel


def _setting(model: ModelSpec) -> str:
    return f"{model.symbol} = {number(model.strength)}"


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
