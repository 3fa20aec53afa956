"""Standard output and error that stay readable in any code page."""

import codecs
import io
import os
import re
import sys
import unicodedata

_HANDLER = "marginviz-plain"
_PLAIN = {
    **dict.fromkeys("−–—‐", "-"),
    **dict.fromkeys("“”", '"'),
    **dict.fromkeys("‘’′", "'"),
    **dict.fromkeys("\N{FIRST STRONG ISOLATE}\N{POP DIRECTIONAL ISOLATE}", ""),
    **{"‖": "||", "·": "*", "×": "x", "±": "+/-", "½": "1/2", "²": "^2", "√": "sqrt"},
    **{"≤": "<=", "≥": ">=", "≠": "!=", "≈": "~", "→": "->", "←": "<-", "∞": "inf"},
    **{"λ": "lambda", "Σ": "sum", "∇": "grad "},
}


def prepare_streams() -> None:
    """A program that Windows starts without a console has none."""
    codecs.register_error(_HANDLER, _spell_out)
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=_HANDLER)


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return _plain(error.object[error.start]), error.start + 1


def _plain(character: str) -> str:
    """In ASCII. What has no likeness there is escaped, so that two names never become one."""
    if character in _PLAIN:
        return _PLAIN[character]
    if greek := re.fullmatch(r"GREEK SMALL LETTER (\w+)", unicodedata.name(character, "")):
        return greek[1].lower()
    simpler = unicodedata.normalize("NFKC", character).replace("−", "-")
    return simpler.encode("ascii", "backslashreplace").decode()
