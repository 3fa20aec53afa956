"""Work in a Python process of its own, so that Qt is never started in the caller's."""

import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from marginviz.gui.app.preflight import CannotStart


def ask(work: Callable[..., None], *arguments: Any) -> Any:
    """What the work passes to `reply`. It may carry on after that."""
    with tempfile.TemporaryFile() as log:
        child = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            # Interrupting a kernel signals its whole process group.
            start_new_session=True,
        )
        assert child.stdin
        assert child.stdout
        try:
            pickle.dump((work, arguments), child.stdin)
            child.stdin.flush()
            return pickle.load(child.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            log.seek(0)
            cause = log.read().decode(errors="replace").strip()
            raise CannotStart(f"The process that draws has failed.\n{cause}") from None
        except BaseException:
            child.kill()
            raise
        finally:
            threading.Thread(target=_reap, args=[child], daemon=True).start()


def serve() -> None:
    work, arguments = pickle.load(sys.stdin.buffer)
    work(*arguments)


def reply(answer: object) -> None:
    pickle.dump(answer, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def watch_caller() -> threading.Thread:
    """A thread that lives as long as the process which asked."""
    # On Windows, loading a library can hang while a thread waits on standard input itself.
    pipe = os.dup(sys.stdin.fileno())
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    thread = threading.Thread(target=os.read, args=[pipe, 1], daemon=True)
    thread.start()
    return thread


def _reap(child: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError), child:
        child.wait()
