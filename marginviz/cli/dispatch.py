"""Choosing the command, running it, and reporting a failure in one line."""

import argparse
import io
import os
import re
import sys
from importlib import import_module
from importlib.metadata import version
from types import ModuleType
from typing import Any, NoReturn

from marginviz.cli.interrupt import end_on_interrupt
from marginviz.gui.app.preflight import CannotStart
from marginviz.learn.errors import InputError

#: Modules here. Each has `add_arguments` and `run`, and its docstring is its help.
_COMMANDS = ("fit", "render", "predict", "text", "lessons")
#: What a shell reports for any program whose reader, such as `head`, has stopped reading.
_READER_LEFT = 141


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        # As from Python 3.14: -1e-3 and -1=2 are values, and not flags.
        self._negative_number_matcher = re.compile(r"-\.?\d")

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See “{self.prog} --help”.")


def dispatch(argv: list[str] | None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    if argv is None:
        end_on_interrupt()
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")
    name = arguments.pop(0) if arguments and arguments[0] in _COMMANDS else ""
    command = _command(name or "window")
    parser = _Parser(
        prog=f"marginviz {name}".strip(),
        description=command.__doc__,
        epilog=_other_commands() if not name and {"-h", "--help"} & set(arguments) else None,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    if not name:
        parser.add_argument(
            "--version", action="version", version=f"marginviz {version('marginviz')}"
        )
    command.add_arguments(parser)
    try:
        command.run(parser.parse_args(arguments))
        print(end="", flush=True)  # So that a failure to write is met here, and not on exit.
    except (InputError, CannotStart) as error:
        print(f"marginviz: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:
        _drop_output()
        return _READER_LEFT
    except OSError as error:
        print(f"marginviz: {error}", file=sys.stderr)
        if argv is None:
            _drop_output()
        return 2
    return 0


def _drop_output() -> None:
    """Or Python would try again to write it on exit, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


def _command(name: str) -> ModuleType:
    """Imported only when needed: the text command alone would double the time to launch."""
    return import_module(f"marginviz.cli.{name}")


def _other_commands() -> str:
    summaries = {name: (_command(name).__doc__ or "").splitlines()[0] for name in _COMMANDS}
    lines = (f"  marginviz {name:<8} {summary}" for name, summary in summaries.items())
    return "\n".join(["other commands, each with its own --help:", *lines])
