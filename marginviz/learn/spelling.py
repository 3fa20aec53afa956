"""Names as users type them: in American spelling, or mistyped."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

_ISE = re.compile("(regulari|penali)[sz]")


def british(name: str) -> str:
    return _ISE.sub(r"\1s", name)


def american(name: str) -> str:
    return _ISE.sub(r"\1z", name)


def suggestion(typed: object, known: Iterable[str]) -> str:
    """A space and a question that offers the nearest name, or nothing if none is near."""
    by_key = {_key(name): name for name in known}
    nearest = get_close_matches(_key(str(typed)), by_key, n=1)
    return f" Did you mean “{by_key[nearest[0]]}”?" if nearest else ""


def _key(name: str) -> str:
    """Without the dashes, which would make all flags look alike."""
    return british(re.sub("[-_ ]", "", name.casefold()))
