"""A desktop entry, an icon and a media type, as freedesktop.org specifies them."""

import re
import subprocess
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

from marginviz.data.bundled import bundled
from marginviz.io.desktop.files import MEDIA_TYPE, SCENE, SUMMARY, remove_all, write_all
from marginviz.io.scene_file import SUFFIX

_ENTRY = "applications/marginviz.desktop"
_ICON = "icons/hicolor/scalable/apps/marginviz.svg"
_TYPE = "mime/packages/marginviz.xml"

_ENTRY_TEXT = f"""\
[Desktop Entry]
Type=Application
Name=marginviz
Comment={SUMMARY}
Exec={{command}} %f
Icon=marginviz
Terminal=false
Categories=Education;Math;
Keywords=SVM;classifier;machine learning;
MimeType={MEDIA_TYPE};
StartupWMClass=marginviz
"""
_TYPE_TEXT = f"""\
<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{MEDIA_TYPE}">
    <comment>{SCENE}</comment>
    <sub-class-of type="application/json"/>
    <icon name="marginviz"/>
    <glob pattern="*{SUFFIX}"/>
  </mime-type>
</mime-info>
"""


def add(program: Path) -> list[str]:
    home = user_data_path()
    added = write_all(
        {
            home / _ENTRY: _ENTRY_TEXT.format(command=_command(program)).encode(),
            home / _ICON: bundled("assets/icon.svg").read_bytes(),
            home / _TYPE: _TYPE_TEXT.encode(),
        }
    )
    _update_caches(home)
    return added


def remove() -> list[str]:
    home = user_data_path()
    if removed := remove_all(home / name for name in (_ENTRY, _ICON, _TYPE)):
        _update_caches(home)
    return removed


def _command(program: Path) -> str:
    """Escaped twice: as an argument, and as a value of the file."""
    escaped = re.sub(r'["`$\\]', r"\\\g<0>", str(program))
    quoted = '"{}"'.format(escaped.replace("\\", "\\\\").replace("\n", "\\n").replace("%", "%%"))
    # GLib looks for the program before it turns %% back into %.
    return f"env {quoted}" if "%" in quoted else quoted


def _update_caches(home: Path) -> None:
    """A desktop that keeps such a cache has the tool for it."""
    tools = {"update-mime-database": "mime", "update-desktop-database": "applications"}
    for tool, folder in tools.items():
        with suppress(FileNotFoundError):
            subprocess.run([tool, home / folder], capture_output=True, check=False)
