"""Add the launcher, the icon and the scenes' file type to your desktop, or remove them.

It is for this user alone, and needs no administrator. Add them again if you move marginviz.
"""

import argparse
import sys
import sysconfig
from pathlib import Path

from marginviz.learn.errors import InputError

if sys.platform == "win32":
    from marginviz.io.desktop import windows as desktop
elif sys.platform == "darwin":
    from marginviz.io.desktop import macos as desktop
else:
    from marginviz.io.desktop import linux as desktop

_PROGRAM = "marginviz-gui.exe" if sys.platform == "win32" else "marginviz-gui"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", choices=("add", "remove"))


def run(arguments: argparse.Namespace) -> None:
    if arguments.action == "add":
        lines = [f"Added {place}" for place in desktop.add(_program())]
    else:
        lines = [f"Removed {place}" for place in desktop.remove()]
    print("\n".join(lines) or "There was nothing to remove.")


def _program() -> Path:
    """The one that was installed with this code, which need not be on the PATH."""
    folders = Path(sys.argv[0]).parent, Path(sys.executable).parent, sysconfig.get_path("scripts")
    for folder in folders:
        if (program := Path(folder, _PROGRAM).absolute()).is_file():
            return program
    raise InputError(f"Cannot find “{_PROGRAM}” beside marginviz. Install marginviz again.")
