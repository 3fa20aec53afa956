"""Choosing the command, running it, and reporting a failure in one line."""

import argparse
import errno
import os
import sys
from importlib import import_module
from types import ModuleType

from marginviz.cli.interrupt import end_on_interrupt
from marginviz.cli.parser import Parser
from marginviz.cli.streams import prepare_streams
from marginviz.gui.app.preflight import CannotStart
from marginviz.learn.errors import InputError
from marginviz.learn.spelling import suggestion

#: Modules here. Each has `add_arguments` and `run`, and its docstring is its help.
_COMMANDS = ("fit", "render", "predict", "text", "lessons", "desktop")
#: What a shell reports for any program whose reader, such as `head`, has stopped reading.
_READER_LEFT = 141


class _ShowVersion(argparse.Action):
    """argparse's own action needs the version beforehand, and finding it would slow a launch."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"marginviz {version('marginviz')}")
        parser.exit()


def dispatch(argv: list[str] | None, *, has_console: bool = True) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    if argv is None:
        end_on_interrupt()
        prepare_streams()
    try:
        _run(arguments)
        print(end="", flush=True)  # So that a failure to write is met here, and not on exit.
    except (InputError, CannotStart, OSError) as error:
        if _has_reader_left(error):
            _drop_output()
            return _READER_LEFT
        print(f"marginviz: {error}", file=sys.stderr)
        if not has_console:
            from marginviz.gui.launch import show_failure

            show_failure(str(error))
        if argv is None and isinstance(error, OSError):
            _drop_output()
        return 2
    return 0


def _run(arguments: list[str]) -> None:
    name = arguments.pop(0) if arguments and arguments[0] in _COMMANDS else ""
    if arguments and not name:
        _refuse_mistyped_command(arguments[0])
    command = _command(name or "window")
    parser = Parser(
        prog=f"marginviz {name}".strip(),
        description=command.__doc__,
        epilog=_other_commands() if not name and {"-h", "--help"} & set(arguments) else None,
    )
    if not name:
        parser.add_argument("--version", action=_ShowVersion, nargs=0, help="show the version")
    command.add_arguments(parser)
    command.run(parser.parse(arguments))


def _refuse_mistyped_command(word: str) -> None:
    if word.isalpha() and (hint := suggestion(word, _COMMANDS)) and not os.path.exists(word):  # noqa: PTH110
        raise InputError(f"“{word}” is no command, file or built-in data set.{hint}")


def _has_reader_left(error: Exception) -> bool:
    """Windows reports a closed pipe as an invalid argument."""
    if sys.platform == "win32" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return error.filename is None
    return isinstance(error, BrokenPipeError)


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
