"""The bytes of a user's file, packed or not, with advice for whatever goes wrong."""

import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import IO

from marginviz.learn.cancel import Cancelled, checkpoint
from marginviz.learn.errors import InputError

_COMPRESSIONS = {rb"\x1f\x8b": "gzip", rb"BZh\d1AY&SY": "bz2", rb"\xfd7zXZ": "lzma"}
_NOT_DATA = re.compile(r"(^|/)(\.|__MACOSX|(read.?me|licen[cs]e|copying|citation)\b[^/]*$)", re.I)
_BLOCK = 2**20


def read_contents(path: Path, most: int, check_size: Callable[[int], None]) -> bytes:
    """`check_size` refuses a number of bytes above `most`, in the words of that kind of file."""
    try:
        if path.is_dir():
            raise InputError("It is a folder. Choose a file inside it.")
        check_size(size := path.stat().st_size)
        with path.open("rb") as file:
            data = file.read(size or most + 1)
    except (FileNotFoundError, NotADirectoryError) as error:
        raise InputError(
            f"There is no such file in “{path.absolute().parent}”. Check the name and the folder."
        ) from error
    except PermissionError as error:
        raise InputError(
            "Permission was denied. Check that you may read it, and close it in other programs."
        ) from error
    except OSError as error:
        raise InputError(f"{error.strerror}. Try a copy of it in another folder.") from error
    check_size(len(data))  # A pipe has no size until it is read.
    return data


def decompressed(data: bytes, most: int) -> bytes:
    """Up to `most` bytes of what gzip, bzip2 or xz packed. Anything else comes back as it is."""
    for signature, module in _COMPRESSIONS.items():
        if re.match(signature, data):
            with _unpacking("archive"), import_module(module).open(io.BytesIO(data)) as file:
                return _read(file, most)
    return data


def is_zip(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


class Archive:
    """A zip. `sizes` has the unpacked size of each file in it."""

    def __init__(self, data: bytes) -> None:
        with _unpacking("zip or a damaged workbook"):
            self._zip = zipfile.ZipFile(io.BytesIO(data))
            self.sizes = {e.filename: e.file_size for e in self._zip.infolist() if not e.is_dir()}

    def read(self, name: str, most: int) -> bytes:
        with _unpacking("zip, or one with a password"), self._zip.open(name) as file:
            return _read(file, most)


def documents_among(paths: Iterable[str]) -> list[str]:
    """Without hidden files, readmes and licences, and in the same order on every system."""
    kept = (path for path in paths if not _NOT_DATA.search(path.removeprefix("./")))
    return sorted(kept, key=lambda path: path.split("/"))


def _read(file: IO[bytes], most: int) -> bytes:
    unpacked = io.BytesIO()
    while unpacked.write(file.read(min(_BLOCK, most - unpacked.tell()))):
        checkpoint()
    return unpacked.getvalue()


@contextmanager
def _unpacking(kind: str) -> Iterator[None]:
    try:
        yield
    except Cancelled:
        raise
    except Exception as error:  # Each decoder has errors of its own.
        raise InputError(f"It is a damaged {kind}. Unpack it, or get a new copy.") from error
