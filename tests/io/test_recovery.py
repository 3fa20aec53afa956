import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from filelock import FileLock

from marginviz.io.recovery import AutosaveSlot, abandoned
from marginviz.io.scene_file import SceneFile
from marginviz.learn.errors import InputError
from marginviz.scene import edits
from marginviz.scene.scene import opening_scene

WINDOW = """
import os, sys
from pathlib import Path
from marginviz.io.recovery import AutosaveSlot, abandoned
from marginviz.io.scene_file import SceneFile
from marginviz.scene.scene import opening_scene

def wait(*_):
    print("ready", flush=True)
    sys.stdin.read()

folder = Path(sys.argv[1])
"""
SAVING_AGAIN = """
slot = AutosaveSlot(folder)
slot.save(opening_scene(), SceneFile(folder / "first.marginviz", "1"))
os.fsync = wait
slot.save(opening_scene(), SceneFile(folder / "second.marginviz", "2"))
"""
RECOVERING = "recovered = abandoned(folder)[0].claim(); wait()"


@contextmanager
def window_until_killed(program, folder):
    command = [sys.executable, "-c", WINDOW + program, folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        try:
            assert child.stdout.readline().strip() == b"ready"
            yield
        finally:
            child.kill()
            child.wait()


def left_behind(folder, strength=2.0, path=None):
    slot = AutosaveSlot(folder)
    slot.save(edits.with_model(opening_scene(), strength=strength), path and SceneFile(path, "1"))
    slot.abandon()
    return abandoned(folder)[0]


def test_work_survives_a_kill_while_saving_and_another_after_recovery(tmp_path):
    with window_until_killed(SAVING_AGAIN, tmp_path):
        assert abandoned(tmp_path) == []
    [work] = abandoned(tmp_path)
    with window_until_killed(RECOVERING, tmp_path):
        assert abandoned(tmp_path) == []
        with pytest.raises(InputError, match="Another window"):
            work.claim()
    scene, file, slot = work.claim()
    assert (work.title, file) == ("first.marginviz", (tmp_path / "first.marginviz", "1"))
    assert scene.training.X.tolist() == opening_scene().training.X.tolist()
    slot.discard()
    assert not list(tmp_path.glob("slot-*"))


def test_windows_in_one_process_keep_their_work_apart(tmp_path):
    first, second = AutosaveSlot(tmp_path), AutosaveSlot(tmp_path)
    first.save(opening_scene())
    second.save(opening_scene(), SceneFile(Path("second"), "2"))
    assert abandoned(tmp_path) == []
    first.abandon()
    assert [(work.title, work.file) for work in abandoned(tmp_path)] == [("Iris", None)]
    second.abandon()
    assert {work.file for work in abandoned(tmp_path)} == {None, (Path.cwd() / "second", "2")}


def test_a_slot_without_work_touches_nothing(tmp_path):
    AutosaveSlot(tmp_path / "store").discard()
    assert abandoned(tmp_path / "store") == []
    assert not list(tmp_path.iterdir())


def test_a_slot_can_be_discarded_from_another_thread_and_used_again(tmp_path):
    slot = AutosaveSlot(tmp_path)
    with ThreadPoolExecutor() as worker:
        worker.submit(slot.save, opening_scene()).result()
    slot.discard()
    assert not list(tmp_path.glob("slot-*"))
    slot.save(opening_scene())
    assert abandoned(tmp_path) == []
    slot.abandon()
    assert len(abandoned(tmp_path)) == 1


def test_the_newest_work_comes_first_with_its_time(tmp_path):
    for seconds in (2_000_000, 3_000_000, 1_000_000):
        os.utime(left_behind(tmp_path).place / "autosave", (seconds, seconds))
    assert [work.saved_at.timestamp() for work in abandoned(tmp_path)] == [3e6, 2e6, 1e6]


def test_of_windows_that_start_together_exactly_one_gets_the_work(tmp_path):
    work, together = left_behind(tmp_path), threading.Barrier(4)

    def start(_):
        together.wait()
        abandoned(tmp_path)
        with suppress(InputError):
            return work.claim()

    with ThreadPoolExecutor(4) as windows:
        [recovered] = filter(None, windows.map(start, range(4)))
    assert recovered.scene.model.strength == 2


def test_a_stale_offer_cannot_discard_what_another_window_recovered(tmp_path):
    work = left_behind(tmp_path)
    scene, _, slot = work.claim()
    work.discard()
    slot.save(edits.with_model(scene, strength=5), SceneFile(tmp_path / "renamed", "2"))
    slot.abandon()
    work.discard()
    recovered = work.claim()
    assert (recovered.scene.model.strength, recovered.file.path) == (5, tmp_path / "renamed")


def test_discarded_work_is_gone(tmp_path):
    work = left_behind(tmp_path)
    work.discard()
    work.discard()
    with pytest.raises(InputError, match="recovered or discarded"):
        work.claim()
    assert not list(tmp_path.glob("slot-*"))


def test_damaged_work_is_kept_until_it_is_discarded(tmp_path):
    (left_behind(tmp_path).place / "autosave").write_bytes(b"\xff\0")
    [work] = abandoned(tmp_path)
    with pytest.raises(InputError, match="Cannot recover “Untitled”"):
        work.claim()
    assert abandoned(tmp_path) == [work]
    work.discard()
    assert abandoned(tmp_path) == []


def test_a_path_of_any_characters_comes_back(tmp_path):
    path = tmp_path / "caf\udce9\n.marginviz"
    assert left_behind(tmp_path, path=path).claim().file.path == path


def test_an_unusable_folder_is_explained(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="Cannot use the folder for unsaved work"):
        AutosaveSlot(tmp_path / "file" / "store").save(opening_scene())


@pytest.mark.skipif(sys.platform != "linux", reason="It counts open files in /proc.")
def test_any_number_of_slots_keep_one_file_open(tmp_path):
    def open_files():
        return len(list(Path("/proc/self/fd").iterdir()))

    before, slots = open_files(), [AutosaveSlot(tmp_path) for _ in range(20)]
    for slot in slots:
        slot.save(opening_scene())
    assert open_files() <= before + 1
    slots[0].abandon()
    assert len(abandoned(tmp_path)) == 1
    for slot in slots[1:]:
        slot.discard()
    assert open_files() <= before
    assert abandoned(tmp_path)
    assert not list(tmp_path.glob("owner-*"))


def test_a_slot_of_the_first_release_is_offered_once_its_own_lock_is_free(tmp_path):
    (slot := AutosaveSlot(tmp_path)).save(opening_scene())
    slot.abandon()
    (place,) = tmp_path.glob("slot-*")
    with FileLock(place / "lock"):
        assert abandoned(tmp_path) == []
    assert len(abandoned(tmp_path)) == 1
