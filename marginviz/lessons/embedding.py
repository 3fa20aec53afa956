"""Scenes within a lesson file, as named parts of compressed text. Steps share equal rows."""

import base64
import re
import zlib

import msgspec

from marginviz.io import scene_file
from marginviz.io.unpacking import check_names
from marginviz.learn.errors import InputError
from marginviz.scene.scene import Scene

#: A part as it is written. Whatever its length, it costs a TOML parser almost nothing.
WRITTEN_PART = re.compile(r"'''[A-Za-z0-9+/=\r\n]*+'''")
#: The keys of a scene file that hold its rows.
_ROWS = ("table", "corpus")
_DAMAGED = "Its data is damaged. Open an earlier copy of the lesson."
_Keys = dict[str, msgspec.Raw]


class EmbeddedScenes:
    def __init__(self, parts: dict[str, str] | None = None) -> None:
        self.parts = parts or {}
        self._names: dict[bytes, str] = {}
        #: Each step holds its own copy of the rows, so it is their total that is limited.
        self._room = scene_file.MOST_BYTES

    def add(self, scene: Scene) -> list[str]:
        """Returns the names of its parts."""
        keys = msgspec.json.decode(scene_file.scene_to_bytes(scene), type=_Keys)
        rows = {key: keys.pop(key) for key in _ROWS if key in keys}
        return [self._add_part("scene", keys), self._add_part("rows", rows)]

    def scene(self, names: tuple[str, ...]) -> Scene:
        check_names("embedded", names, self.parts)
        keys: _Keys = {}
        for name in names:
            keys |= self._part(name)
        return scene_file.scene_from_bytes(msgspec.json.encode(keys))

    def _add_part(self, kind: str, keys: _Keys) -> str:
        data = msgspec.json.encode(keys)
        if data not in self._names:
            count = sum(name.startswith(kind) for name in self.parts)
            self._names[data] = name = f"{kind}-{count + 1}"
            self.parts[name] = base64.encodebytes(zlib.compress(data, 3)).decode()
        return self._names[data]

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
