"""The exports that need no painting, by suffix."""

from collections.abc import Callable

from marginviz.io.points_csv import points_csv
from marginviz.io.script import python_script
from marginviz.scene.fit_state import FitState

DOCUMENT_FORMATS: dict[str, Callable[[FitState], bytes]] = {
    # Without the byte order mark, Excel misreads every accent.
    ".csv": lambda state: points_csv(state).encode("utf-8-sig"),
    ".py": lambda state: python_script(state).encode(),
}
