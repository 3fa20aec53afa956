"""The files that were last opened or saved."""

import json
from contextlib import suppress
from pathlib import Path

from marginviz.gui.widgets.preferences import preferences

_KEY, _MOST = "files/recent", 8


def recent_files() -> list[Path]:
    # JSON, because QSettings hands back a list of one as a plain string.
    with suppress(ValueError, TypeError):
        return [Path(name) for name in json.loads(str(preferences().value(_KEY, "[]")))]
    return []


def remember(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    preferences().setValue(_KEY, json.dumps([str(each) for each in paths][:_MOST]))
