"""What marginviz keeps between runs, all in one folder."""

from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths


def own_folder() -> Path:
    place = QStandardPaths.StandardLocation.GenericDataLocation
    return Path(QStandardPaths.writableLocation(place)) / "marginviz"


def preferences() -> QSettings:
    return QSettings(str(own_folder() / "preferences.ini"), QSettings.Format.IniFormat)
