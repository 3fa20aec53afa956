"""The command line: arguments → scene → window, numbers or file."""

import signal

#: More than a launch makes. At Python's own 700, collecting garbage takes a tenth of it.
_OBJECTS_BETWEEN_COLLECTIONS = 500_000


def main(argv: list[str] | None = None) -> int:
    """Without `argv` this is the program itself, which owns the signals and standard output."""
    if argv is None:
        _begin_program()
    from marginviz.cli.dispatch import dispatch

    return dispatch(argv)


def gui_main() -> int:
    """`marginviz-gui`, which a desktop starts. It has no console, so a failure gets a box."""
    _begin_program()
    from marginviz.cli.dispatch import dispatch

    return dispatch(None, has_console=False)


def _begin_program() -> None:
    # Before the imports, in the middle of which Python would answer with a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    import gc

    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
