import errno
import os
import stat
import sys
import threading
from pathlib import Path

import pytest

from marginviz.io.atomic import write_atomically
from marginviz.learn.cancel import Cancelled, cancelled_by
from marginviz.learn.errors import InputError

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX files")


@pytest.fixture
def old(tmp_path):
    (tmp_path / "work").write_bytes(b"old")
    return tmp_path / "work"


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_file_is_replaced_and_nothing_else_is_left(old, tmp_path):
    write_atomically(old, b"new")
    assert files(tmp_path) == {"work": b"new"}


@pytest.mark.parametrize(
    ("code", "message"),
    [(errno.ENOSPC, "disk is full"), (errno.EROFS, "read-only"), (errno.EIO, "Try another")],
)
def test_a_failing_disk_loses_nothing(code, message, old, tmp_path, monkeypatch):
    def fail(_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(InputError, match=f"Cannot write “work”.*{message}"):
        write_atomically(old, b"new")
    assert files(tmp_path) == {"work": b"old"}


@pytest.mark.skipif(sys.platform == "win32" or not os.geteuid(), reason="root may write anywhere")
def test_a_read_only_folder_loses_nothing(old, tmp_path):
    tmp_path.chmod(0o500)
    with pytest.raises(InputError, match="folder is read-only"):
        write_atomically(old, b"new")
    assert files(tmp_path) == {"work": b"old"}


def test_a_cancelled_write_loses_nothing(old, tmp_path):
    request = threading.Event()
    request.set()
    with cancelled_by(request), pytest.raises(Cancelled):
        write_atomically(old, b"new")
    assert files(tmp_path) == {"work": b"old"}


def test_a_read_only_file_is_not_replaced(old, tmp_path):
    old.chmod(0o444)
    with pytest.raises(InputError, match="It is read-only"):
        write_atomically(old, b"new")
    assert files(tmp_path) == {"work": b"old"}


@posix
@pytest.mark.parametrize(
    ("name", "message"),
    [("absent/work", "does not exist"), ("", "It is a folder"), ("x" * 300, "too long")],
    ids=["no folder", "a folder", "long"],
)
def test_an_impossible_name_is_explained(name, message, tmp_path):
    with pytest.raises(InputError, match=message):
        write_atomically(tmp_path / name, b"new")
    assert not files(tmp_path)


@posix
def test_permissions_are_kept_and_a_new_file_gets_the_usual_ones(old, tmp_path):
    write_atomically(tmp_path / "new", b"new")
    assert (tmp_path / "new").stat().st_mode == old.stat().st_mode
    old.chmod(0o640)
    write_atomically(old, b"new")
    assert stat.S_IMODE(old.stat().st_mode) == 0o640


@posix
def test_a_link_is_followed(old, tmp_path):
    link = tmp_path / "link"
    link.symlink_to(old.name)
    write_atomically(link, b"new")
    assert link.is_symlink()
    assert old.read_bytes() == b"new"


@posix
def test_a_pipe_is_written_to_and_stays_a_pipe(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(pipe, b"new")
        assert reader.read() == b"new"
    assert pipe.is_fifo()


@pytest.fixture
def as_on_windows(monkeypatch):
    monkeypatch.setattr("marginviz.io.atomic._IS_WINDOWS", True)
    monkeypatch.setattr("marginviz.io.atomic._PAUSES", (0, 0, 0))


@pytest.mark.parametrize("name", ["nul.csv", "CON", "com1.png", "aux .svg", "a:b.csv", "fit."])
def test_a_name_that_windows_would_lose_is_refused_there(as_on_windows, tmp_path, name):
    with pytest.raises(InputError, match="Windows does not allow that name"):
        write_atomically(tmp_path / f"./{name}", b"new")
    assert files(tmp_path) == {}


@pytest.mark.parametrize("name", ["null.csv", "console.png", "com10.csv", ".hidden", "my aux.csv"])
def test_a_name_that_only_resembles_a_device_is_written(as_on_windows, tmp_path, name):
    write_atomically(tmp_path / name, b"new")
    assert files(tmp_path) == {name: b"new"}


def hold_open(monkeypatch, tries):
    """Replacing a file fails this many times, as on Windows while another program has it open."""
    refusals, replace = iter(range(tries)), Path.replace

    def refusing(draft, target):
        if next(refusals, None) is not None:
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", refusing)


def test_a_file_that_is_open_for_a_moment_is_replaced(as_on_windows, old, monkeypatch):
    hold_open(monkeypatch, 2)
    write_atomically(old, b"new")
    assert files(old.parent) == {"work": b"new"}


def test_a_file_that_stays_open_is_kept_and_the_cause_named(as_on_windows, old, monkeypatch):
    hold_open(monkeypatch, 100)
    with pytest.raises(InputError, match="another program has the file open"):
        write_atomically(old, b"new")
    assert files(old.parent) == {"work": b"old"}
