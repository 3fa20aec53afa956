"""Saying which part of a file cannot be used."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

import msgspec

from marginviz.learn.errors import InputError


class DamagedSceneError(Exception):
    """A part of a scene file that cannot be used. The text is a sentence that says which."""

    @classmethod
    def of(cls, error: msgspec.ValidationError, within: str = "") -> "DamagedSceneError":
        fault, _, place = str(error).replace("`", "").partition(" - at $")
        return cls(f"At {(within + place).lstrip('.') or 'the top level'}: {fault}.")


@contextmanager
def at(key: str) -> Iterator[None]:
    """Blame this key for any input that is refused within."""
    try:
        yield
    except InputError as error:
        raise DamagedSceneError(f"At {key}: {error}") from error


def check_names(key: str, names: Collection[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise DamagedSceneError(
                f"At {key}: There is no {name!r}. Choose from {', '.join(known)}."
            )
