"""What marginviz keeps between runs, all in one folder."""

import json
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths


def own_folder() -> Path:
    place = QStandardPaths.StandardLocation.GenericDataLocation
    return Path(QStandardPaths.writableLocation(place)) / "marginviz"


def preferences() -> QSettings:
    return QSettings(str(own_folder() / "preferences.ini"), QSettings.Format.IniFormat)


_RECENT, _MOST = "files/recent", 8


def recent_files() -> list[Path]:
    # JSON, because QSettings hands back a list of one as a plain string.
    with suppress(ValueError, TypeError):
        return [Path(name) for name in json.loads(str(preferences().value(_RECENT, "[]")))]
    return []


def add_recent_file(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    preferences().setValue(_RECENT, json.dumps([str(each) for each in paths][:_MOST]))
