"""Writing a file so that it holds either its old contents or all of the new."""

import errno
import os
import re
import secrets
import stat
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from marginviz.learn.cancel import checkpoint
from marginviz.learn.errors import InputError

_FULL = "The disk is full. Free some space, or choose another disk."
_NO_FOLDER = "Its folder does not exist. Create the folder, or choose another."
_DENIED = (
    "Permission was denied: the folder is read-only, or another program has the file open. "
    "Close it there, or choose another folder."
)
_ADVICE = {
    errno.ENOSPC: _FULL,
    errno.EDQUOT: _FULL,
    errno.ENOENT: _NO_FOLDER,
    errno.ENOTDIR: _NO_FOLDER,
    errno.EACCES: _DENIED,
    errno.EPERM: _DENIED,
    errno.EROFS: "The disk is read-only. Choose another.",
    errno.EISDIR: "It is a folder. Give the name of a file inside it.",
    errno.ENAMETOOLONG: "The name is too long. Choose a shorter one.",
}
_ANYONE_MAY_WRITE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
#: On Windows these are devices, whatever suffix follows: what is written to “nul.csv” is gone.
_DEVICE = re.compile(r"(CON|CONIN\$|CONOUT\$|PRN|AUX|NUL|(COM|LPT)[1-9¹²³]) *(\..*)?", re.I | re.S)
#: A colon would hide the data in a stream of another file, and a last dot or space is dropped.
_NOT_IN_A_NAME = re.compile(r'[<>:"|?*\x00-\x1f]|[^.][. ]+$')
_RESERVED = (
    'Windows does not allow that name. Leave out < > : " | ? * and a final dot or space, '
    "and avoid the names of devices, such as CON, AUX, NUL and COM1."
)
#: In seconds, between tries at a file that another program has open.
_PAUSES = (0.02, 0.05, 0.1, 0.2, 0.4)
_IS_WINDOWS = sys.platform == "win32"

_drafts: set[Path] = set()
#: Re-entrant, because a signal's handler may run on the thread that holds it.
_starting = threading.RLock()


def write_atomically(path: Path, data: bytes) -> None:
    """Write, or raise an `InputError` and leave the folder as it was."""
    if _IS_WINDOWS and is_reserved(path.name):
        raise cannot_write(path, _RESERVED)
    try:
        old = path.stat() if path.exists() else None
        if old and stat.S_ISDIR(old.st_mode):  # Windows would say that permission was denied.
            raise cannot_write(path, _ADVICE[errno.EISDIR])
        if old and not stat.S_ISREG(old.st_mode):
            path.write_bytes(data)  # A pipe or a device must be written to, not replaced.
        elif old and not (old.st_mode & _ANYONE_MAY_WRITE and os.access(path, os.W_OK)):
            raise cannot_write(path, "It is read-only. Allow writing, or choose another name.")
        else:
            _replace(Path(os.path.realpath(path)), data, old)
    except OSError as error:
        raise cannot_write(path, advice_for(error)) from error


def is_reserved(name: str) -> bool:
    """Whether Windows cannot keep a file under this name."""
    return bool(_DEVICE.fullmatch(name) or _NOT_IN_A_NAME.search(name))


def once_closed(change: Callable[[], object]) -> None:
    """Windows cannot replace or delete an open file, and virus scanners open each new one."""
    for pause in _PAUSES if _IS_WINDOWS else ():
        with suppress(PermissionError):
            change()
            return
        time.sleep(pause)
    change()


def remove_drafts() -> None:
    """For a process that is about to die. No other thread starts a file after this."""
    _starting.acquire()
    for draft in list(_drafts):
        with suppress(OSError):
            draft.unlink()


def cannot_write(path: Path, reason: object) -> InputError:
    return InputError(f"Cannot write “{path.name or path}”. {reason}")


def is_same_file(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second)
    except OSError:
        return False


def advice_for(error: OSError) -> str:
    """Why writing failed, and what to try."""
    return _ADVICE.get(error.errno or 0, f"{error.strerror or error}. Try another name or folder.")


def _replace(target: Path, data: bytes, old: os.stat_result | None) -> None:
    # Beside the target, because a rename is atomic only within one file system.
    draft = target.with_name(f".marginviz-{secrets.token_hex(8)}.tmp")
    try:
        with _starting:
            _drafts.add(draft)
            file = draft.open("xb")
        with file:
            if old:
                _copy_permissions(old, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        checkpoint()
        once_closed(lambda: draft.replace(target))
    except BaseException:
        with suppress(OSError):
            draft.unlink()
        raise
    finally:
        _drafts.discard(draft)


def _copy_permissions(old: os.stat_result, draft: Path) -> None:
    """As far as allowed: only root may give a file away, and memory sticks have no modes."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.chown(draft, -1, old.st_gid)
            os.chown(draft, old.st_uid, -1)
    with suppress(OSError):
        draft.chmod(stat.S_IMODE(old.st_mode))
