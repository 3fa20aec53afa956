"""Naming what is missing before Qt starts, because Qt aborts with a message that misleads.

This module must not import Qt: that is one of the things which may fail.
"""

import ctypes
import importlib.util
import os
import re
import socket
import sys
from pathlib import Path

_CORE_PACKAGES = "libegl1 libgl1 libxkbcommon0 libdbus-1-3 libfontconfig1 libglib2.0-0"
_X11_PACKAGES = (
    "libxcb-cursor0 libxkbcommon-x11-0 libx11-xcb1 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 "
    "libxcb-randr0 libxcb-render-util0 libxcb-shape0 libxcb-xkb1"
)
_WITHOUT_WINDOW = "“marginviz fit” and “marginviz render” work without a display."


class CannotStart(RuntimeError):
    """The window cannot open on this system. The message names the cure."""


def check_system(*, needs_display: bool = True) -> None:
    if sys.platform != "linux":
        return
    platform = (
        os.environ.get("QT_QPA_PLATFORM", "").partition(":")[0] if needs_display else "offscreen"
    )
    x11 = platform == "xcb" or not (platform or os.environ.get("WAYLAND_DISPLAY"))
    if x11:
        _check_display(os.environ.get("DISPLAY", ""))
    spec = importlib.util.find_spec("PySide6")
    if spec is None or spec.origin is None:
        raise CannotStart("PySide6 is not installed. Run: pip install PySide6-Essentials")
    qt = Path(spec.origin).parent / "Qt"
    _check_library(qt / "lib/libQt6Gui.so.6", _CORE_PACKAGES)
    if x11:
        _check_library(qt / "plugins/platforms/libqxcb.so", _X11_PACKAGES)


def _check_display(display: str) -> None:
    if not display:
        raise CannotStart(
            "There is no display: neither DISPLAY nor WAYLAND_DISPLAY is set. Run it on a desktop, "
            f"or log in with “ssh -X”. {_WITHOUT_WINDOW}"
        )
    local = re.fullmatch(r":(\d+)(\.\d+)?", display)
    path = f"/tmp/.X11-unix/X{local[1]}" if local else None
    if path and not any(_answers(address) for address in (path, f"\0{path}")):
        raise CannotStart(
            f"DISPLAY is “{display}”, but no X server answers there. Set it to your desktop's "
            f"display, which is usually “:0”. {_WITHOUT_WINDOW}"
        )


def _answers(address: str) -> bool:
    with socket.socket(socket.AF_UNIX) as connection:
        return connection.connect_ex(address) == 0


def _check_library(path: Path, packages: str) -> None:
    """A PySide6 from a distribution keeps its libraries elsewhere, and has what they need."""
    if not path.exists():
        return
    try:
        ctypes.CDLL(str(path))
    except OSError as error:
        raise CannotStart(
            f"Qt needs a system library that is missing ({error}). On Debian or Ubuntu, run:\n"
            f"    sudo apt install {packages}"
        ) from None
