"""The subjects and sizes of exported pictures. The command line knows them without Qt."""

from typing import NamedTuple

from marginviz.learn.errors import InputError
from marginviz.scene.display import VIEWS
from marginviz.scene.scene import Scene

PLANE, SCORES = "plane", "scores"
#: The main picture, and then the linked views.
SUBJECTS = (PLANE, *(title.lower() for title in VIEWS))
TEXT_SUBJECTS = (SCORES, "path", "descent", "decisions")
NO_SCRIPT = "A script repeats a fit to points only. For texts, export the results as CSV."
NO_ANIMATION = "An animation shows the plane. For texts, export a picture of the path or descent."
SMALLEST_SIDE, LARGEST_SIDE, _MOST_OBLONG = 100, 10_000, 4
_LARGEST_GIF_SIDE = 2000


def subjects_of(scene: Scene) -> tuple[str, ...]:
    return TEXT_SUBJECTS if scene.is_text else (PLANE, *map(str.lower, scene.views))


class Size(NamedTuple):
    """In pixels. A vector file has 96 of them to the inch."""

    width: int
    height: int

    def checked(self, *, animated: bool = False) -> "Size":
        largest = _LARGEST_GIF_SIDE if animated else LARGEST_SIDE
        if min(self) < SMALLEST_SIDE or max(self) > largest:
            raise InputError(f"Each side must be from {SMALLEST_SIDE} to {largest:,} pixels.")
        if max(self) > _MOST_OBLONG * min(self):
            raise InputError(f"One side can be at most {_MOST_OBLONG} times the other.")
        return self


PICTURE_SIZE, ANIMATION_SIZE = Size(1440, 960), Size(720, 480)
