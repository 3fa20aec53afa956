"""Pieces of a script's text."""

import textwrap
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from marginviz.learn.arrays import Floats

WIDTH = 88
_INDENT = "    "


class Method(NamedTuple):
    """Lines that set w and b for the features Z and labels y, and the imports that they need."""

    lines: list[str]
    package: str = ""
    imports: Sequence[str] = ()


def version_check(package: str, module: str, oldest: tuple[int, int]) -> list[str]:
    """Lines that stop the script where an old version would fail, or fit another model."""
    return [
        "",
        f'if tuple(map(int, {module}.__version__.split(".")[:2])) < {oldest}:',
        "    raise SystemExit(",
        f'        "This script needs {package} {oldest[0]}.{oldest[1]} or later, but this is "',
        f'        f"{{{module}.__version__}}. Run: pip install --upgrade {package}"',
        "    )",
    ]


def comment(*sentences: str) -> list[str]:
    """Never for users' text, which enters a script only through `repr`."""
    text = " ".join(filter(None, sentences))
    return textwrap.wrap(text, WIDTH, initial_indent="# ", subsequent_indent="# ")


def literal(value: float) -> str:
    """The shortest text that gives this float back."""
    return repr(float(value) + 0.0)


def vector(values: Floats) -> str:
    return f"np.array([{', '.join(map(literal, values))}])"


def bracketed(opening: str, items: Iterable[str], closing: str) -> list[str]:
    """A list or dictionary with as many items to a line as fit."""
    lines: list[str] = []
    for item in items:
        if lines and len(lines[-1]) + len(item) + 2 <= WIDTH:
            lines[-1] += f" {item},"
        else:
            lines.append(f"{_INDENT}{item},")
    return [opening, *lines, closing]
