"""What cross-validation chose, and how far that choice can be trusted."""

import numpy as np

from marginviz.learn.cross_validation import CRITERIA, CrossValidation
from marginviz.learn.prose import number

TIE_RULE = "The fewest mistakes over all folds win. A tie goes to the stronger regulariser."


def estimate(validation: CrossValidation, place: int) -> str:
    """The mean and its standard error at one strength, such as "14.2% ± 1.3%"."""
    mean, error = validation.mean[place], validation.standard_error[place]
    return f"{mean:.1%}" if np.isnan(error) else f"{mean:.1%} ± {error:.1%}"


def describe_choice(validation: CrossValidation) -> str:
    """The best strength, and any reason to doubt it. It is "" until every fit is in."""
    if (best := validation.best) is None:
        return ""
    choice = f"{validation.model.symbol} = {number(validation.strengths[best])}"
    return (
        f"{len(validation.sizes)}-fold cross-validation favours {choice}, with "
        f"{validation.mean[best]:.1%} {CRITERIA[validation.criterion]} "
        f"(se {validation.standard_error[best]:.1%}). {doubts(validation)}"
    ).strip()


def doubts(validation: CrossValidation) -> str:
    """Whether the best strength is at an edge of the grid, or no better than its neighbours."""
    strengths, places = np.unique(validation.strengths, return_index=True)
    if validation.choice is None or len(strengths) == 1:
        return ""
    symbol, shortfall = validation.model.symbol, validation.shortfall[places]
    best = int(np.searchsorted(strengths, validation.choice))
    apart = np.flatnonzero(shortfall > validation.noise_limit)
    first = apart[apart < best].max(initial=-1) + 1
    last = apart[apart > best].min(initial=len(strengths)) - 1
    sentences = []
    if best in (0, len(strengths) - 1):
        if shortfall[best - 1 if best else 1] == shortfall[best]:
            sentences.append("That is the edge of the grid, and wins only a tie.")
        else:
            beyond = "larger" if best else "smaller"
            sentences.append(f"That is the edge of the grid: a {beyond} {symbol} may do better.")
    if not len(apart):
        sentences.append(
            f"Every {symbol} tried is within one standard error, so it hardly matters."
        )
    elif first < last:
        sentences.append(
            f"It is no better than its neighbours: {number(strengths[first])} to "
            f"{number(strengths[last])} are within one standard error."
        )
    return " ".join(sentences)
