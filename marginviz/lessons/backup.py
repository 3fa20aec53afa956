"""A copy of a lesson that is being built, which outlives a killed process.

Its window holds a lock that the system drops when the process dies. So a copy that can be locked
is abandoned.
"""

import secrets
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from marginviz.io.atomic import advice_for, write_atomically
from marginviz.learn.errors import InputError
from marginviz.lessons.lesson import Lesson
from marginviz.lessons.library import SUFFIX
from marginviz.lessons.packing import lesson_to_bytes


class LessonBackup:
    def __init__(self, folder: Path, stem: str | None = None) -> None:
        from filelock import FileLock  # The import would slow every launch.

        self.path = folder / f"{stem or secrets.token_hex(8)}{SUFFIX}"
        # A worker takes the lock that the window's thread later gives up.
        self._lock = FileLock(self.path.with_suffix(".lock"), 0, thread_local=False)

    @classmethod
    def abandoned(cls, folder: Path) -> Iterator["LessonBackup"]:
        """Each is now the caller's, to keep, release or discard."""
        for path in sorted(folder.glob(f"*{SUFFIX}")):
            backup = cls(folder, path.stem)
            try:
                backup._lock.acquire()
            except OSError:
                continue
            yield backup

    def write(self, lesson: Lesson | None) -> None:
        """None means that nothing is unsaved."""
        if lesson is None:
            self.discard()
            return
        try:
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            if not self._lock.is_locked:
                self._lock.acquire()
        except OSError as error:
            raise InputError(advice_for(error)) from error
        write_atomically(self.path, lesson_to_bytes(lesson))

    def release(self) -> None:
        self._lock.release()

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink(missing_ok=True)
            self.release()
            self.path.with_suffix(".lock").unlink(missing_ok=True)
