"""The columns of a pandas, polars or Arrow frame, none of which is imported."""

from collections import Counter
from collections.abc import Hashable
from typing import Any, TypeAlias

from marginviz.learn.errors import InputError

#: Empty for what is not a frame.
Columns: TypeAlias = tuple[Hashable, ...]
_MOST_NAMED = 8


def columns_of(X: Any) -> Columns:
    # The type is asked, because pandas offers its own columns and rows as attributes.
    kinds = (kind for kind in ("column_names", "columns") if hasattr(type(X), kind))
    return next((tuple(getattr(X, kind)) for kind in kinds), ())


def matched(X: Any, wanted: Columns) -> Any:
    """The frame's columns of these names, in this order. Without names to go by, X as it is."""
    given = columns_of(X)
    if not (given and wanted) or given == wanted:
        return X
    counts, wanted_counts = Counter(given), Counter(wanted)
    if missing := [name for name in wanted if name not in counts]:
        if _are_default(given) or _are_default(wanted):
            return X
        raise InputError(
            f"X lacks columns that the fit was made with: {_listed(missing)}. "
            f"It has {_listed(list(given))}."
        )
    if twins := [name for name in wanted_counts if counts[name] > 1 or wanted_counts[name] > 1]:
        raise InputError(
            f"Columns cannot be matched by name where several share one: {_listed(twins)}. "
            "Rename them, or give the fit's own columns in its order."
        )
    place_of = {name: k for k, name in enumerate(given)}
    places = [place_of[name] for name in wanted]
    return (
        X.select(places) if hasattr(type(X), "column_names") else getattr(X, "iloc", X)[:, places]
    )


def _are_default(columns: Columns) -> bool:
    """As pandas and polars name those of an array."""
    return all(name in (k, f"column_{k}") for k, name in enumerate(columns))


def _listed(names: list[Hashable]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(map(repr, names[:_MOST_NAMED])) + f" and {more:,} more" * (more > 0)
