"""A shortcut in the Start menu, and the scenes' file type in the user's part of the registry."""

import ctypes
import sys
import uuid
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

from marginviz.io.desktop.files import SCENE, SUMMARY, icon_as, remove_all, write_all
from marginviz.io.scene_file import SUFFIX

assert sys.platform == "win32"

import winreg  # noqa: E402

_TYPE = "marginviz.scene"
_USER = winreg.HKEY_CURRENT_USER
_TYPE_KEY, _SUFFIX_KEY = rf"Software\Classes\{_TYPE}", rf"Software\Classes\{SUFFIX}"
_ASSOCIATIONS_CHANGED = 0x08000000

_SHELL_LINK = uuid.UUID("00021401-0000-0000-c000-000000000046").bytes_le
_I_SHELL_LINK = uuid.UUID("000214f9-0000-0000-c000-000000000046").bytes_le
_I_PERSIST_FILE = uuid.UUID("0000010b-0000-0000-c000-000000000046").bytes_le
#: The places of methods in those two interfaces.
_QUERY, _RELEASE, _SAVE, _SET_DESCRIPTION, _SET_ICON, _SET_PATH = 0, 2, 6, 7, 17, 20
_IN_PROCESS = 1


def add(program: Path) -> list[str]:
    shortcut, icon = _files()
    write_all({icon: icon_as("ico")})
    shortcut.parent.mkdir(parents=True, exist_ok=True)
    _write_shortcut(shortcut, program, icon)
    values = {
        _TYPE_KEY: SCENE,
        rf"{_TYPE_KEY}\DefaultIcon": str(icon),
        rf"{_TYPE_KEY}\shell\open\command": f'"{program}" "%1"',
        _SUFFIX_KEY: _TYPE,
    }
    for key, value in values.items():
        winreg.SetValue(_USER, key, winreg.REG_SZ, value)
    _tell_explorer()
    return [str(shortcut), str(icon), f"the file type {SUFFIX}"]


def remove() -> list[str]:
    """A suffix that another program has taken over since is left to it."""
    removed = remove_all(_files())
    with suppress(FileNotFoundError):
        if winreg.QueryValue(_USER, _SUFFIX_KEY) == _TYPE:
            _delete_key(_SUFFIX_KEY)
    with suppress(FileNotFoundError):
        _delete_key(_TYPE_KEY)
        removed.append(f"the file type {SUFFIX}")
    _tell_explorer()
    return removed


def _files() -> tuple[Path, Path]:
    programs = user_data_path(roaming=True) / "Microsoft/Windows/Start Menu/Programs"
    return programs / "marginviz.lnk", user_data_path() / "marginviz/marginviz.ico"


def _delete_key(name: str) -> None:
    with winreg.OpenKey(_USER, name) as key:
        while winreg.QueryInfoKey(key)[0]:
            _delete_key(rf"{name}\{winreg.EnumKey(key, 0)}")
    winreg.DeleteKey(_USER, name)


def _tell_explorer() -> None:
    ctypes.windll.shell32.SHChangeNotify(_ASSOCIATIONS_CHANGED, 0, None, None)


def _write_shortcut(path: Path, program: Path, icon: Path) -> None:
    """Only COM writes these, and Python has no binding to it."""
    link, file, com = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.oledll.ole32
    com.CoInitialize(None)
    com.CoCreateInstance(_SHELL_LINK, None, _IN_PROCESS, _I_SHELL_LINK, ctypes.byref(link))
    _call(link, _SET_PATH, str(program))
    _call(link, _SET_DESCRIPTION, SUMMARY)
    _call(link, _SET_ICON, str(icon), 0)
    _call(link, _QUERY, _I_PERSIST_FILE, ctypes.byref(file))
    _call(file, _SAVE, str(path), 1)
    _call(file, _RELEASE)
    _call(link, _RELEASE)


def _call(interface: ctypes.c_void_p, place: int, *arguments: object) -> None:
    """A failure raises an OSError."""
    methods = ctypes.cast(interface, ctypes.POINTER(ctypes.POINTER(ctypes.c_void_p)))[0]
    signature = ctypes.WINFUNCTYPE(ctypes.HRESULT, *[ctypes.c_void_p] * (1 + len(arguments)))
    signature(methods[place])(interface, *arguments)
