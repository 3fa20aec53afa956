"""Numbers, counts and users' names as they are written in sentences and readouts."""

import math
import re
import unicodedata

#: No font draws these, and XML forbids most of them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
#: These open or close a run in one direction, which could reach past the end of a name.
_DIRECTION_CONTROLS = re.compile("[\u202a-\u202e\u2066-\u2069]")
_RIGHT_TO_LEFT = ("R", "AL", "AN")


def number(value: float, digits: int = 3) -> str:
    """To this many significant digits, with a real minus sign, and never `nan` or `inf`."""
    if math.isnan(value):
        return "–"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if 10**digits <= abs(value) < 1e7:
        text = f"{value:,.0f}"
    else:
        mantissa, _, exponent = f"{value + 0.0:.{digits}g}".partition("e")
        text = f"{mantissa}e{int(exponent)}" if exponent else mantissa
    return text.replace("-", "−")


def steady(value: float, digits: int = 3) -> str:
    """With its trailing zeros, so that a live readout keeps its width."""
    if 1e-4 <= abs(value) < 10 ** (digits - 1):
        return f"{value:#.{digits}g}".replace("-", "−").rstrip(".")
    return number(value, digits)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def points_that(count: int, singular: str, plural: str, noun: str = "point") -> str:
    """Such as "1 point lies" or "2 points lie"."""
    if not count:
        return f"no {noun} {singular}"
    return f"{counted(count, noun)} {singular if count == 1 else plural}"


def subscript(count: int) -> str:
    return str(count).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def percent(share: float, digits: int = 2) -> str:
    return f"{number(100 * share, digits)}%"


def signed(value: float) -> str:
    return "+" * bool(value > 0) + number(value, 4)


def printable(text: str) -> str:
    """On one line, with a visible mark for each control character."""
    return _UNPRINTABLE.sub(lambda found: " " if found[0] in "\t\n\r" else "\ufffd", text)


def isolated(name: str) -> str:
    """A user's name for use within our text, which it must not reorder if it runs right to left."""
    name = printable(_DIRECTION_CONTROLS.sub("", name))
    if any(unicodedata.bidirectional(letter) in _RIGHT_TO_LEFT for letter in name):
        return f"\N{FIRST STRONG ISOLATE}{name}\N{POP DIRECTIONAL ISOLATE}"
    return name


def quoted(name: str) -> str:
    return f"“{isolated(name)}”"
