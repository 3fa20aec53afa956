"""Autosaved work, and how to find what a dead process left behind.

Each slot is a folder that names its owner's lock. A process holds one lock for all its slots, and
the system drops that when it dies. So a slot whose lock is free is abandoned. Its work is one file,
to be replaced in one step: a line of JSON that says what the work is, and then the scene.
"""

import json
import shutil
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from marginviz.io.atomic import advice_for, once_closed, write_atomically
from marginviz.io.scene_file import SceneFile, scene_from_bytes, scene_to_bytes
from marginviz.learn.errors import InputError
from marginviz.scene.scene import Scene

if TYPE_CHECKING:
    from filelock import BaseFileLock

_WORK, _OWNERS = "autosave", "owner-*"
_PATIENCE_SECONDS = 5


class AutosaveSlot:
    """One window's autosave. It touches the disk only while it holds work. Thread-safe."""

    def __init__(self, folder: Path, hold: "_Hold | None" = None) -> None:
        self._folder, self._hold = folder, hold
        self._mutex = threading.Lock()

    def save(self, scene: Scene, file: SceneFile | None = None) -> None:
        """Keep this scene in place of the last. `file` is the one that it was made from."""
        note = {
            "title": file.path.name if file else scene.source.name,
            "path": str(file.path.absolute()) if file else None,
            "digest": file.digest if file else None,
        }
        with self._mutex:
            data = json.dumps(note).encode() + b"\n" + scene_to_bytes(scene)
            if self._hold is None:
                with _turn(self._folder):
                    self._hold = _Hold(self._folder / f"slot-{uuid.uuid4().hex}")
            write_atomically(self._hold.work, data)

    def discard(self) -> None:
        """The work has been saved, or is not wanted. The slot can be used again."""
        with self._mutex:
            if self._hold:
                with _turn(self._folder):
                    self._hold.remove()
                self._hold = None

    def abandon(self) -> None:
        """Leave the work to be offered again, as a crash would."""
        with self._mutex:
            if self._hold:
                self._hold.release()
                self._hold = None


class Recovered(NamedTuple):
    """`slot` still holds the work, and should become the window's own."""

    scene: Scene
    file: SceneFile | None
    slot: AutosaveSlot


@dataclass(frozen=True)
class AbandonedAutosave:
    """Work whose process has died. `file` is the one that it was made from, if it has one."""

    title: str
    saved_at: datetime
    file: SceneFile | None
    place: Path

    @property
    def superseded_at(self) -> datetime | None:
        """When its file was saved, if that was later."""
        with suppress(OSError, ValueError):
            if self.file and (when := _written_at(self.file.path)) > self.saved_at:
                return when
        return None

    def claim(self) -> Recovered:
        """Load the work and take over its slot. If that fails, the work stays where it is."""
        with _turn(self.place.parent):
            hold = _hold_if_abandoned(self.place)
        if hold is None:
            raise InputError(f"Another window has already recovered or discarded “{self.title}”.")
        try:
            # Since it was listed, another window may have changed it and died in turn.
            note, _, data = hold.work.read_bytes().partition(b"\n")
            scene = scene_from_bytes(data)
        except BaseException as error:
            hold.release()
            if isinstance(error, InputError | OSError):
                raise InputError(f"Cannot recover “{self.title}” ({hold.work}). {error}") from error
            raise
        return Recovered(scene, _read_note(note)[1], AutosaveSlot(self.place.parent, hold))

    def discard(self) -> None:
        """Delete the work, unless another window has recovered it meanwhile."""
        with _turn(self.place.parent):
            if (hold := _hold_if_abandoned(self.place)) is None:
                return
            if _described(hold) == self:
                hold.remove()
            hold.release()


def abandoned(folder: Path) -> list[AbandonedAutosave]:
    """The work that no running window holds, the newest first."""
    if not folder.is_dir():
        return []
    found = []
    with _turn(folder):
        for hold in filter(None, map(_hold_if_abandoned, list(folder.glob("slot-*/")))):
            found.append(_described(hold))
            hold.release()
        for lock in folder.glob(_OWNERS):
            with suppress(OSError):
                _check_free(lock)
                lock.unlink()
    return sorted(found, key=lambda work: work.saved_at, reverse=True)


class _Hold:
    """A slot's folder, owned by this process. It is made and removed only within a `_turn`."""

    def __init__(self, place: Path) -> None:
        place.mkdir(mode=0o700, exist_ok=True)
        self.place, self.work = place, place / _WORK
        for name in place.glob(_OWNERS):
            _check_free(place.parent / name.name)
            name.unlink(missing_ok=True)
        if (own := place / "lock").exists():  # The first release has a lock in each slot.
            _check_free(own)
        self._lock: BaseFileLock | None = _our_lock(place.parent)
        self._name = place / Path(self._lock.lock_file).name
        self._name.touch()
        self._lock.acquire()

    def release(self) -> None:
        if self._lock:
            with suppress(OSError):
                self._name.unlink()
            self._lock.release()
            self._lock = None

    def remove(self) -> None:
        once_closed(lambda: self.work.unlink(missing_ok=True))
        self.release()
        shutil.rmtree(self.place, ignore_errors=True)


@cache
def _our_lock(folder: Path) -> "BaseFileLock":
    """It counts its holders, and is open while it has any."""
    return _lock_on(folder / _OWNERS.replace("*", uuid.uuid4().hex), timeout=0)


def _check_free(lock: Path) -> None:
    """Raises a `TimeoutError` if it is held."""
    with _lock_on(lock, timeout=0):
        pass


def _hold_if_abandoned(place: Path) -> _Hold | None:
    """A dead slot with no work in it is cleared away."""
    try:
        hold = _Hold(place)
    except (TimeoutError, PermissionError):  # A running window's, or another user's.
        return None
    if hold.work.exists():
        return hold
    hold.remove()
    return None


def _described(hold: _Hold) -> AbandonedAutosave:
    with hold.work.open("rb") as work:
        title, file = _read_note(work.readline())
    return AbandonedAutosave(title, _written_at(hold.work), file, hold.place)


def _written_at(path: Path) -> datetime:
    return datetime.fromtimestamp(path.stat().st_mtime).astimezone()


def _read_note(line: bytes) -> tuple[str, SceneFile | None]:
    """A damaged note is no reason to give up on the scene below it."""
    try:
        note = json.loads(line)
        file = None if note["path"] is None else SceneFile(Path(note["path"]), note.get("digest"))
        return str(note["title"]), file
    except (ValueError, LookupError, TypeError, RecursionError):
        return "Untitled", None


@contextmanager
def _turn(folder: Path) -> Iterator[None]:
    """Windows take turns at the slots' locks, or one that only looks would pass for an owner."""
    trouble = f"Cannot use the folder for unsaved work, “{folder}”."
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with _lock_on(folder / "lock", _PATIENCE_SECONDS):
            yield
    except TimeoutError as error:
        raise InputError(f"{trouble} Another window is stuck in it. Close that one.") from error
    except OSError as error:
        raise InputError(f"{trouble} {advice_for(error)}") from error


def _lock_on(path: Path, timeout: float) -> "BaseFileLock":
    from filelock import FileLock

    # A worker may take the lock that the window's thread later gives up.
    return FileLock(path, timeout, thread_local=False)
