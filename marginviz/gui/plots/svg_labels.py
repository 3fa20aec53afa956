"""Keeping a label that mixes directions in one SVG element, for the viewer to lay out.

Qt writes each run as an element without its direction, which turns brackets round. So such a label
is painted in hexadecimal, which is one run, and spelt out in the finished file.
"""

import html
import re
import secrets

_MARK = secrets.token_hex(16)


def in_one_run(text: str) -> str:
    return _MARK + text.encode().hex() if "\N{FIRST STRONG ISOLATE}" in text else text


def spelt_out(svg: str) -> str:
    return re.sub(f"{_MARK}(\\w+)", lambda run: html.escape(bytes.fromhex(run[1]).decode()), svg)
