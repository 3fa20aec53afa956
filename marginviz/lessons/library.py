"""The built-in lessons, and opening lesson files. Every failure is an `InputError`."""

import json
import re
import textwrap
import tomllib
from functools import cache
from pathlib import Path

from marginviz.data.bundled import bundled
from marginviz.data.file_bytes import read_contents
from marginviz.io.damage import DamagedSceneError
from marginviz.learn.errors import InputError
from marginviz.learn.spelling import british, suggestion
from marginviz.lessons import schema
from marginviz.lessons.embedding import WRITTEN_PART
from marginviz.lessons.lesson import Lesson
from marginviz.lessons.unpacking import unpack

SUFFIX = ".toml"
#: Of all but the embedded scenes, and of the whole file.
MOST_BYTES, MOST_WITH_SCENES = 2**20, 128 * 2**20
#: Each group of built-in lessons, by the number of its first.
_GROUPS = {
    1: "Learning as optimisation",
    7: "Support vector machines",
    14: "Beyond one line on a plane",
    18: "The dual, the geometry and the lift",
}
#: A fault quotes the file's own keys and names, which can be of any length.
_LONGEST_FAULT = 600
#: The parser's time and memory grow with the square of a key's parts. A lesson's have up to four.
_MOST_DOTS = 16
_KEY_PART = r"""[\w-]++ | "(?:[^"\\\n]|\\.)*+" | '[^'\n]*+' """
LONG_KEY = re.compile(rf"(?: \. [ \t]*+ (?:{_KEY_PART}) [ \t]*+ ){{{_MOST_DOTS + 1}}}", re.VERBOSE)


def built_in() -> list[Lesson]:
    """In teaching order."""
    return [_load_built_in(path) for path in _built_in_files().values()]


def grouped() -> dict[str, dict[int, Lesson]]:
    """The built-in lessons by their group's title, and then by their number."""
    groups: dict[str, dict[int, Lesson]] = {}
    for number, lesson in enumerate(built_in(), 1):
        title = _GROUPS[max(first for first in _GROUPS if first <= number)]
        groups.setdefault(title, {})[number] = lesson
    return groups


def find_lesson(name_or_path: str | Path) -> Lesson:
    """A built-in lesson by its name or its number from 1, or else a lesson file."""
    files, typed = _built_in_files(), str(name_or_path)
    numbered = {str(number): path for number, path in enumerate(files.values(), 1)}
    if isinstance(name_or_path, str):
        if path := (files | numbered).get(british(typed.strip().casefold())):
            return _load_built_in(path)
        if re.fullmatch(r"[\w -]*", typed):
            raise InputError(
                f"There is no lesson “{typed}”.{suggestion(typed, files)} "
                f"Give a {SUFFIX} file, or one of {', '.join(files)}."
            )
    return load_lesson(Path(typed))


def load_lesson(path: Path) -> Lesson:
    try:
        return lesson_from_bytes(read_contents(path, MOST_WITH_SCENES, _check_size), path)
    except InputError as error:
        raise InputError(f"Cannot open “{path.name or path}”. {error}") from error


def lesson_from_bytes(data: bytes, path: Path) -> Lesson:
    """`path` gives it its name, and the folder of any scene files."""
    try:
        _check_size(len(data))
        contents = _parsed(data)
        _check_header(contents)
        return unpack(contents, _name(path), path.parent)
    except (InputError, DamagedSceneError) as error:
        fault = textwrap.shorten(str(error)[: 2 * _LONGEST_FAULT], _LONGEST_FAULT, placeholder=" …")
        raise InputError(fault) from error


_load_built_in = cache(load_lesson)


def _built_in_files() -> dict[str, Path]:
    return {_name(path): path for path in sorted(bundled("assets/lessons").glob(f"*{SUFFIX}"))}


def _name(path: Path) -> str:
    """A number in front only puts the files in order."""
    return re.sub(r"^\d+-(?=.)", "", path.stem)


def _check_size(size: int) -> None:
    if size > MOST_WITH_SCENES:
        raise InputError(
            f"It is larger than a lesson's limit of {MOST_WITH_SCENES // 2**20} MB. "
            "Use a sample of the rows."
        )


def _parsed(data: bytes) -> dict[str, object]:
    try:
        text = data.decode(json.detect_encoding(data)).encode().decode()
    except UnicodeError as error:
        raise InputError("It is not UTF-8 text. Save it again as UTF-8.") from error
    words = WRITTEN_PART.sub("", text)
    if len(words.encode()) > MOST_BYTES:
        raise InputError(
            f"It is larger than a lesson's limit of {MOST_BYTES // 2**20} MB, apart from embedded "
            "scenes. Keep long lists of points in scene files."
        )
    if key := LONG_KEY.search(text):
        line = text.count("\n", 0, key.start()) + 1
        raise InputError(
            f"Line {line:,} joins names with more than {_MOST_DOTS} dots, "
            "which no lesson's key does. Mend it in a text editor."
        )
    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise InputError(f"It is not valid TOML: {error}. Mend it in a text editor.") from error
    except RecursionError as error:
        raise InputError("Its brackets are nested far deeper than any lesson's.") from error


def _check_header(contents: dict[str, object]) -> None:
    if contents.get("format") != schema.FORMAT:
        raise InputError(f'It is not a lesson, which begins with format = "{schema.FORMAT}".')
    version = contents.get("version")
    if type(version) is not int or not 1 <= version < 2**63:
        raise DamagedSceneError("At version: Expected a whole number from 1 up.")
    if version > schema.VERSION:
        raise InputError(
            f"It was written for a newer marginviz, in format version {version}. "
            f"This one reads up to version {schema.VERSION}: update marginviz."
        )
