"""What one cell says: a number, a word, or that there is no value.

Numbers are read as people write them: 1,234.5 and 1.234,5, −2 and (2), $19 and 5.1 cm.
"""

import math
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

_SPREADSHEET_ERRORS = (
    "#n/a #div/0! #value! #ref! #name? #num! #null! #spill! #calc! #field! #blocked! #connect! "
    "#busy! #unknown! #python! #getting_data #error! #nv #wert! #bezug! #zahl! #valeur! #¡valor!"
)
NEVER_A_CLASS = {"", "?", "nan", "<na>", "\\n", *_SPREADSHEET_ERRORS.split()}
PERHAPS_A_CLASS = {"na", "n/a", "n.a", "null", "-", "--", "–", "—", "~"}
_NOT_A_NUMBER = {"none", "missing", "inf", "+inf", "-inf", "infinity", "-infinity", "∞", "-∞"}
NO_VALUE = NEVER_A_CLASS | PERHAPS_A_CLASS | _NOT_A_NUMBER

_DASHES_AND_APOSTROPHES = str.maketrans("−–‐’", "---'")
_NUMERAL = re.compile(
    r"""
    (?P<sign>[-+]?) \ ? (?P<currency>(?:R|US)?[$€£¥₹]|) \ ? (?P<inner_sign>-?)
    (?P<digits>[.,]?\d(?:[\d.,'\ ]*[\d.,])?) (?P<exponent>[eE][-+]?\d+|) (?P<last_sign>-?)
    \ ? (?P<unit>[%‰$€£¥₹]|°[CF]?|[^\W\d_]{1,6}(?:/[^\W\d_]{1,3})?[23]?|)
    """,
    re.VERBOSE,
)
_LONGEST = 400


def _digits_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    # Groups of two before the last are how India writes lakhs and crores.
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands} ']\d{{3}})+|[1-9]\d?(?:[{thousands}]\d\d)+"
    return re.compile(rf"(?:\d*|{grouped}[{thousands}]\d{{3}})(?:[{decimal}]\d*)?")


_DIGITS = {".": _digits_pattern(".", ","), ",": _digits_pattern(",", ".")}
_PLAIN = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}


class ParsedNumber(NamedTuple):
    """A written number, and the decimal marks under which its digits make sense."""

    sign: str
    digits: str
    exponent: str
    unit: str
    marks: str

    @property
    def is_doubtful(self) -> bool:
        """Whether it is like 1,234 or 1.234, whose value depends on the decimal mark."""
        return len(self.marks) == 2 and ("." in self.digits or "," in self.digits)

    def value(self, mark: str) -> float:
        """Its value. The decimal mark is used only where the digits leave a choice."""
        digits = self.digits.translate(_PLAIN[mark if mark in self.marks else self.marks])
        return float(self.sign + digits + self.exponent)


def parse_numeral(cell: str) -> ParsedNumber | None:
    if len(cell) > _LONGEST:
        return None
    text = cell.strip()
    if not text.isascii():
        # NFKC would turn 10² into 102.
        if any(power in text for power in "¹²³⁴⁵⁶⁷⁸⁹⁰") and not any(map(str.isalpha, text)):
            return None
        text = unicodedata.normalize("NFKC", text).translate(_DASHES_AND_APOSTROPHES)
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1]  # An accountant's negative.
    match = _NUMERAL.fullmatch(text)
    if match is None:
        return None
    sign, currency, inner_sign, digits, exponent, last_sign, unit = match.groups()
    sign += inner_sign + last_sign
    marks = "".join([mark for mark, pattern in _DIGITS.items() if pattern.fullmatch(digits)])
    if not marks or len(sign) > 1:
        return None
    if exponent and len(marks) == 2:
        marks = "," if "," in digits else "." if "." in digits else marks
    return ParsedNumber(sign, digits, exponent, currency + unit, marks)


@lru_cache(4096)
def unit_of(cell: str) -> str | None:
    """A number's unit, which is empty for a bare number. None if the cell is not a number."""
    numeral = parse_numeral(cell)
    return None if numeral is None else numeral.unit


def bare_value(cell: str) -> float:
    """The value of a number without a unit, and NaN for anything else."""
    numeral = parse_numeral(cell)
    return math.nan if numeral is None or numeral.unit else numeral.value(".")


def word_key(cell: str) -> str:
    """What is left of a cell without its case, padding, final full stop or numeric format."""
    key = " ".join(unicodedata.normalize("NFKC", cell).replace("−", "-").split()).casefold()
    key = key.removesuffix(".")
    # Past fifteen digits, different codes could round to one number.
    if key[-1:].isdigit() and not key[0].isalpha() and len(key) <= 15:
        value = bare_value(key)
        return repr(value + 0.0) if math.isfinite(value) else key
    return key


@lru_cache(4096)
def lacks_value(cell: str) -> bool:
    """Whether this, among numbers, is a usual way to say that one is missing or not finite."""
    return cell.strip().casefold().removesuffix(".").replace("−", "-") in NO_VALUE
