"""The launcher, the icon and the file type, in a home folder of the test's own."""

import configparser
import os
import plistlib
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from PIL import Image

from marginviz.io.desktop import linux, macos
from marginviz.learn.errors import InputError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It would change the real desktop.")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    (home := tmp_path / "home").mkdir()
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "share"))
    return home


@pytest.fixture
def program(tmp_path):
    """In a folder with an awkward name. It prints its arguments."""
    (folder := tmp_path / "my $tools 'x' 100%").mkdir()
    (program := folder / "marginviz-gui").write_text('#!/bin/sh\nprintf "%s|" "$@"\n')
    program.chmod(0o755)
    return program


def our_files(home):
    return sorted(path.name for path in home.rglob("marginviz.*") if path.is_file())


def test_the_launcher_is_added_and_removed_again(command, home):
    code, output, _ = command("desktop", "add")
    assert (code, output.count("Added")) == (0, 3)
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(home / "share/applications/marginviz.desktop")
    started, placeholder = entry["Desktop Entry"]["Exec"].rsplit(" ", 1)
    assert os.access(started.strip('"'), os.X_OK)
    assert placeholder == "%f"
    (kind,) = ElementTree.parse(home / "share/mime/packages/marginviz.xml").getroot()
    assert entry["Desktop Entry"]["MimeType"] == kind.get("type") + ";"
    assert kind.find("{*}glob").get("pattern") == "*.marginviz"

    assert command("desktop", "remove")[1].count("Removed") == 3
    assert our_files(home) == []
    assert command("desktop", "remove")[:2] == (0, "There was nothing to remove.\n")


@pytest.mark.skipif(not shutil.which("gio"), reason="needs GLib's launcher")
def test_a_real_launcher_starts_the_program_with_the_scene(program, tmp_path):
    entry, *_ = linux.add(program)
    scene = tmp_path / "my fit.marginviz"
    done = subprocess.run(["gio", "launch", entry, scene], capture_output=True, check=True)
    assert done.stdout.decode() == f"{scene}|"


def test_the_mac_bundle_starts_the_program_and_claims_the_scenes(program, home):
    macos.add(program)
    contents = home / "Applications/marginviz.app/Contents"
    about = plistlib.loads((contents / "Info.plist").read_bytes())
    script = contents / "MacOS" / about["CFBundleExecutable"]
    assert subprocess.run([script, "a b"], capture_output=True, check=True).stdout == b"a b|"
    with Image.open(contents / "Resources" / about["CFBundleIconFile"]) as icon:
        assert icon.format == "ICNS"
    (kind,) = about["UTExportedTypeDeclarations"]
    assert kind["UTTypeTagSpecification"]["public.filename-extension"] == ["marginviz"]
    assert macos.remove() == [str(contents.parent)]
    assert not contents.parent.exists()


def test_a_mac_application_of_the_same_name_is_left_alone(program, home):
    (other := home / "Applications/marginviz.app/Contents").mkdir(parents=True)
    with pytest.raises(InputError, match="would be lost"):
        macos.add(program)
    assert macos.remove() == []
    assert other.exists()
