"""argparse, with mistakes reported as any other, and the nearest name suggested."""

import argparse
import re
from collections.abc import Sequence
from typing import Any, NoReturn

from marginviz.learn.errors import InputError
from marginviz.learn.spelling import british, suggestion


class Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(
            formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False, **settings
        )
        # As from Python 3.14: -1e-3 and -1=2 are values, and not flags.
        self._negative_number_matcher = re.compile(r"-\.?\d")

    def parse(self, words: Sequence[str]) -> argparse.Namespace:
        arguments, unknown = self.parse_known_args(words)
        if unknown:
            flags = (word.partition("=")[0] for word in unknown if word.startswith("-"))
            known = [flag for flag in self._option_string_actions if flag == british(flag)]
            hint = next(filter(None, (suggestion(flag, known) for flag in flags)), "")
            self.error(f"unrecognised arguments: {' '.join(unknown)}", hint)
        return arguments

    def error(self, message: str, hint: str = "") -> NoReturn:
        raise InputError(f"{message}.{hint} See “{self.prog} --help”.")

    def _check_value(self, action: argparse.Action, value: Any) -> None:
        if action.choices is not None and value not in action.choices:
            name, choices = next(iter(action.option_strings), action.dest), list(action.choices)
            raise InputError(
                f"There is no {name} “{value}”.{suggestion(value, choices)} "
                f"Choose from {', '.join(choices)}."
            )
