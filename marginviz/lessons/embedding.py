"""Scenes within a lesson file, as named parts of compressed text. Steps share equal rows."""

import base64
import re
import zlib
from weakref import WeakKeyDictionary

import msgspec

from marginviz.io import scene_file
from marginviz.io.damage import check_names
from marginviz.learn.errors import InputError
from marginviz.scene.scene import Scene

#: A part as it is written. Whatever its length, it costs a TOML parser almost nothing.
WRITTEN_PART = re.compile(r"'''[A-Za-z0-9+/=\r\n]*+'''")
#: The keys of a scene file that hold its rows.
_ROWS = ("table", "corpus")
_DAMAGED = "Its data is damaged. Open an earlier copy of the lesson."
_Keys = dict[str, msgspec.Raw]
#: A lesson is backed up as its words are typed, which must not pack its tables again.
_written: WeakKeyDictionary[Scene, dict[str, str]] = WeakKeyDictionary()


class EmbeddedScenes:
    def __init__(self, parts: dict[str, str] | None = None) -> None:
        self.parts = parts or {}
        self._names: dict[str, str] = {}
        #: Each step holds its own copy of the rows, so it is their total that is limited.
        self._room = scene_file.MOST_BYTES

    def add(self, scene: Scene) -> list[str]:
        """Returns the names of its parts."""
        if scene not in _written:
            keys = msgspec.json.decode(scene_file.scene_to_bytes(scene), type=_Keys)
            rows = {key: keys.pop(key) for key in _ROWS if key in keys}
            _written[scene] = {"scene": _compressed(keys), "rows": _compressed(rows)}
        return [self._add_part(kind, part) for kind, part in _written[scene].items()]

    def scene(self, names: tuple[str, ...]) -> Scene:
        check_names("embedded", names, self.parts)
        keys: _Keys = {}
        for name in names:
            keys |= self._part(name)
        return scene_file.scene_from_bytes(msgspec.json.encode(keys))

    def _add_part(self, kind: str, part: str) -> str:
        if part not in self._names:
            count = sum(name.startswith(kind) for name in self.parts)
            self._names[part] = name = f"{kind}-{count + 1}"
            self.parts[name] = part
        return self._names[part]

    def _part(self, name: str) -> _Keys:
        stream = zlib.decompressobj()
        try:
            data = stream.decompress(base64.b64decode(self.parts[name]), self._room + 1)
            self._room -= len(data)
            if self._room >= 0 and stream.eof:
                return msgspec.json.decode(data, type=_Keys)
        except (ValueError, RecursionError, zlib.error, msgspec.DecodeError) as error:
            raise InputError(_DAMAGED) from error
        if self._room >= 0:
            raise InputError(_DAMAGED)
        raise InputError(
            f"The steps' scenes come to more than {scene_file.MOST_BYTES // 2**20} MB. "
            "Use fewer steps, or a sample of the rows."
        )


def _compressed(keys: _Keys) -> str:
    return base64.encodebytes(zlib.compress(msgspec.json.encode(keys), 3)).decode()
