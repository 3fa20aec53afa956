"""Ctrl+C ends the program at once and without a word, and leaves no half-written file."""

import os
import signal
import socket
import threading
import time

from marginviz.io.atomic import remove_drafts

#: In seconds: the main thread's head start. Only it can end the process by the signal itself.
_HEAD_START = 0.1


def end_on_interrupt() -> None:
    """Python runs no handler while Qt's loop is idle, so a thread listens for the signal too."""
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    signal.set_wakeup_fd(writer.detach())
    threading.Thread(target=_listen, args=[reader], name="interrupt", daemon=True).start()
    signal.signal(signal.SIGINT, _end)


def _end(*_: object) -> None:
    remove_drafts()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.raise_signal(signal.SIGINT)


def _listen(reader: socket.socket) -> None:
    while signal.SIGINT not in reader.recv(1):
        pass
    time.sleep(_HEAD_START)
    remove_drafts()
    os._exit(128 + signal.SIGINT)
