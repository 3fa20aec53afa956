"""What the desktops share: the words, the icon, and writing and removing a set of files."""

import io
from collections.abc import Iterable, Mapping
from pathlib import Path

from marginviz.data.bundled import bundled
from marginviz.io.atomic import write_atomically

SUMMARY = "See how linear classifiers learn"
SCENE = "marginviz scene"
MEDIA_TYPE = "application/x-marginviz"


def icon_as(image_format: str) -> bytes:
    from PIL import Image

    with Image.open(bundled("assets/icon.png")) as icon, io.BytesIO() as file:
        icon.save(file, image_format)
        return file.getvalue()


def write_all(files: Mapping[Path, bytes]) -> list[str]:
    for path, data in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, data)
    return [str(path) for path in files]


def remove_all(paths: Iterable[Path]) -> list[str]:
    present = [path for path in paths if path.exists()]
    for path in present:
        path.unlink()
    return [str(path) for path in present]
