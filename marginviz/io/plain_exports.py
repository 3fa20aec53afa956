"""The exports that need no painting."""

from collections.abc import Callable

from marginviz.io.csv_export import points_csv, texts_csv, weights_csv
from marginviz.io.export_options import NO_SCRIPT
from marginviz.io.script import python_script
from marginviz.learn.errors import InputError
from marginviz.scene.fit_state import FitState


def results_file(state: FitState) -> bytes:
    return (texts_csv if state.scene.is_text else points_csv)(state).encode("utf-8-sig")


def weights_file(state: FitState) -> bytes:
    return weights_csv(state).encode("utf-8-sig")


def script_file(state: FitState) -> bytes:
    if state.scene.is_text:
        raise InputError(NO_SCRIPT)
    return python_script(state).encode()


#: What the command line writes for each suffix.
DOCUMENT_FORMATS: dict[str, Callable[[FitState], bytes]] = {
    ".csv": results_file,
    ".py": script_file,
}
