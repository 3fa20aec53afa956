"""Saying where in a lesson file a fault lies."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from marginviz.io.unpacking import Damage
from marginviz.learn.errors import InputError


@contextmanager
def at(key: str) -> Iterator[None]:
    """Blame this key for any input that is refused within."""
    try:
        yield
    except InputError as error:
        raise Damage(f"At {key}: {error}") from error


def check_names(key: str, names: Collection[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise Damage(f"At {key}: There is no {name!r}. Choose from {', '.join(known)}.")
