"""A small bundle in ~/Applications, which starts marginviz and claims the scenes."""

import plistlib
import shlex
import shutil
import subprocess
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from marginviz.io.desktop.files import MEDIA_TYPE, SCENE, icon_as, write_all
from marginviz.io.scene_file import SUFFIX
from marginviz.learn.errors import InputError

_SCRIPT = "Contents/MacOS/launch"
_REGISTER = (
    "/System/Library/Frameworks/CoreServices.framework/Frameworks/LaunchServices.framework"
    "/Support/lsregister"
)


def bundle_properties() -> dict[str, Any]:
    """The part of Info.plist that the self-contained application has too."""
    scene_type = "marginviz.scene"
    return {
        "CFBundleName": "marginviz",
        "CFBundleIdentifier": "marginviz.window",
        "CFBundlePackageType": "APPL",
        "CFBundleShortVersionString": version("marginviz"),
        "NSHighResolutionCapable": True,
        "CFBundleDocumentTypes": [
            {
                "CFBundleTypeName": SCENE,
                "CFBundleTypeRole": "Editor",
                "LSHandlerRank": "Owner",
                "LSItemContentTypes": [scene_type],
            }
        ],
        "UTExportedTypeDeclarations": [
            {
                "UTTypeIdentifier": scene_type,
                "UTTypeDescription": SCENE,
                "UTTypeConformsTo": ["public.json"],
                "UTTypeTagSpecification": {
                    "public.filename-extension": [SUFFIX[1:]],
                    "public.mime-type": MEDIA_TYPE,
                },
            }
        ],
    }


def add(program: Path) -> list[str]:
    bundle = _bundle()
    if program.parent.match("*.app/Contents/MacOS"):
        raise InputError("This application needs no launcher. Move it to Applications.")
    if bundle.exists() and not (bundle / _SCRIPT).exists():
        raise InputError(f"“{bundle}” is not a launcher, and would be lost. Move it away first.")
    own = {"CFBundleExecutable": Path(_SCRIPT).name, "CFBundleIconFile": "marginviz.icns"}
    write_all(
        {
            # With exec it stays the process to which the Finder sends files.
            bundle / _SCRIPT: f'#!/bin/sh\nexec {shlex.quote(str(program))} "$@"\n'.encode(),
            bundle / "Contents/Info.plist": plistlib.dumps(bundle_properties() | own),
            bundle / "Contents/Resources/marginviz.icns": icon_as("icns"),
        }
    )
    (bundle / _SCRIPT).chmod(0o755)
    _tell_finder("-f", bundle)
    return [str(bundle)]


def remove() -> list[str]:
    """A self-contained application of the same name is left alone."""
    if not ((bundle := _bundle()) / _SCRIPT).exists():
        return []
    _tell_finder("-u", bundle)
    shutil.rmtree(bundle)
    return [str(bundle)]


def _bundle() -> Path:
    return Path.home() / "Applications/marginviz.app"


def _tell_finder(flag: str, bundle: Path) -> None:
    """Otherwise it notices by itself, but later."""
    with suppress(FileNotFoundError):
        subprocess.run([_REGISTER, flag, bundle], capture_output=True, check=False)
