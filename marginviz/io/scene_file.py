"""Saving and opening `*.marginviz`. Every failure is an `InputError`."""

import hashlib
import json
import re
import textwrap
from pathlib import Path
from typing import NamedTuple

import msgspec

from marginviz.data.file_bytes import read_contents
from marginviz.io import schema
from marginviz.io.atomic import advice_for, cannot_write, write_atomically
from marginviz.io.damage import DamagedSceneError
from marginviz.io.packing import pack
from marginviz.io.unpacking import unpack_corpus_scene, unpack_table_scene
from marginviz.learn.errors import InputError
from marginviz.scene.scene import Scene

SUFFIX = ".marginviz"
#: Enough for the largest table that can be loaded.
MOST_BYTES = 512 * 2**20

_MEND = "Mend it in a text editor, or open an earlier copy."
_TOO_DEEP = f"Its brackets are nested far deeper than any scene's. {_MEND}"
_NOT_A_SCENE = (
    "It is not a marginviz scene, which begins with “{”. Remove any text above that; "
    "or if it is a table, rename it to end in .csv."
)
#: A fault quotes the file's own keys and names, which can be of any length.
_LONGEST_FAULT = 400


class SceneFile(NamedTuple):
    """A file as it was last read or written. `digest` is its SHA-256, or None if that is lost."""

    path: Path
    digest: str | None


class FileChanged(InputError):
    """Saving would replace something that the scene was not made from."""


def save_scene(scene: Scene, path: Path, expected: SceneFile | None = None) -> SceneFile:
    """With `expected`, a file that holds anything else is left alone."""
    try:
        data = scene_to_bytes(scene)
        found = _digest_of(path) if expected else None
    except InputError as error:
        raise cannot_write(path, error) from error
    except OSError as error:
        raise cannot_write(path, advice_for(error)) from error
    digest = hashlib.sha256(data).hexdigest()
    if expected and found not in (None, expected.digest, digest):
        verb = "has" if expected.digest else "may have"
        raise FileChanged(f"“{path.name}” {verb} changed since this work was opened or last saved.")
    write_atomically(path, data)
    return SceneFile(path, digest)


def load_scene(path: Path) -> Scene:
    return open_scene(path)[0]


def open_scene(path: Path) -> tuple[Scene, SceneFile]:
    try:
        data = read_contents(path, MOST_BYTES, _check_size)
        return scene_from_bytes(data), SceneFile(path, hashlib.sha256(data).hexdigest())
    except InputError as error:
        raise InputError(f"Cannot open “{path.name or path}”. {error}") from error


def scene_to_bytes(scene: Scene) -> bytes:
    """The bytes are read back first, so that a good file never gives way to one that won't open."""
    try:
        data = pack(scene)
        _check_size(len(data))
        _unpacked(data, is_text=scene.is_text)
    except (DamagedSceneError, msgspec.ValidationError) as error:
        raise InputError(
            f"The scene holds something that its file cannot. {_fault(error)} "
            "Change that, or export a CSV."
        ) from error
    return data


def scene_from_bytes(data: bytes) -> Scene:
    text = _as_utf8(data)
    if not text.lstrip().startswith(b"{"):
        raise InputError(_NOT_A_SCENE if text.strip() else "It is empty. Open an earlier copy.")
    try:
        header = msgspec.json.decode(text, type=schema.Header)
        _check_header(header)
        of_texts = header.version == schema.CORPUS_VERSION or bool(header.corpus)
        return _unpacked(text, is_text=of_texts and not header.table)
    except (DamagedSceneError, msgspec.ValidationError) as error:
        raise InputError(
            f"It is damaged, or uses something from a newer marginviz. {_fault(error)} "
            "Mend it in a text editor, or update marginviz."
        ) from error
    except msgspec.DecodeError as error:
        raise InputError(f"It is damaged. {_syntax_fault(error, text)} {_MEND}") from error
    except RecursionError as error:
        raise InputError(_TOO_DEEP) from error


def _unpacked(data: bytes, *, is_text: bool) -> Scene:
    if is_text:
        return unpack_corpus_scene(msgspec.json.decode(data, type=schema.StoredCorpusScene))
    return unpack_table_scene(msgspec.json.decode(data, type=schema.StoredScene))


def _digest_of(path: Path) -> str | None:
    """Of the contents, because a date can stay when they change, and change when they stay."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _as_utf8(data: bytes) -> bytes:
    try:
        return data.decode(json.detect_encoding(data)).encode()
    except UnicodeError as error:
        raise InputError(
            "It is not UTF-8 text. If it was edited, save it again as UTF-8; "
            "otherwise open an earlier copy."
        ) from error


def _check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(
            f"It is larger than a scene's limit of {MOST_BYTES // 2**20} MB. "
            "Use a sample of the rows, or fewer columns."
        )


def _check_header(header: schema.Header) -> None:
    if header.format != schema.FORMAT:
        raise InputError(f'It is not a marginviz scene, which has "format": "{schema.FORMAT}".')
    version = header.version
    if type(version) is not int or version < 1:
        raise DamagedSceneError("At version: Expected a whole number from 1 up.")
    if version > schema.VERSION:
        raise InputError(
            f"It was saved by a newer marginviz, in format version {version}. "
            f"This one reads up to version {schema.VERSION}: update marginviz."
        )


def _fault(error: DamagedSceneError | msgspec.ValidationError) -> str:
    damage = error if isinstance(error, DamagedSceneError) else DamagedSceneError.of(error)
    return textwrap.shorten(str(damage)[: 2 * _LONGEST_FAULT], _LONGEST_FAULT, placeholder=" …")


def _syntax_fault(error: msgspec.DecodeError, text: bytes) -> str:
    """People look for a line, and the parser counts bytes."""
    found = re.fullmatch(r"JSON is malformed: (.*) \(byte (\d+)\)", str(error))
    if not found:
        return "It stops short, as if it was not copied in full."
    line = text.count(b"\n", 0, int(found[2])) + 1
    return f"Line {line:,} is not valid JSON: {found[1]}."
