# The self-contained application, for the system that this runs on. See docs/installing.md.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata
from PyInstaller.utils.hooks.qt import QtLibraryInfo

sys.path.insert(0, SPECPATH)
from notices import notices

from marginviz.data.bundled import bundled
from marginviz.io.desktop.macos import bundle_properties

WITH_DATA = "marginviz", "chardet", "latex2mathml", "ziafont", "ziamath"
# Python's readline is under the GPL. The others are only for libraries' optional features.
UNWANTED = "readline", "dbm", "tkinter", "setuptools", "pkg_resources", "marginviz.sklearn"
# Qt's plugins that would bring in GTK, or serve machines without a desktop.
UNWANTED_PLUGINS = "qgtk3", "egldeviceintegrations", "qeglfs", "qlinuxfb", "qvnc", "qvkkhr"



def wanted_plugins(*arguments, collect=QtLibraryInfo.collect_plugins):
    return [each for each in collect(*arguments) if not any(k in each[0] for k in UNWANTED_PLUGINS)]


QtLibraryInfo.collect_plugins = wanted_plugins
found = Analysis(
    [str(Path(SPECPATH, "start.py"))],
    # Views, commands and archive formats are imported by name.
    hiddenimports=[*collect_submodules("marginviz"), *collect_submodules("chardet")]
    + ["bz2", "gzip", "lzma"],
    datas=[file for name in WITH_DATA for file in collect_data_files(name)]
    + copy_metadata("marginviz"),
    excludes=list(UNWANTED),
)
taken = [source for _, source, _ in (*found.pure, *found.binaries, *found.datas)]
text = notices(map(Path, taken))
(notice := Path(workpath, "THIRD-PARTY-NOTICES.txt")).write_text(text, encoding="utf-8")

modules, icon = PYZ(found.pure), None if sys.platform == "linux" else str(bundled("assets/icon.png"))
programs = [
    EXE(modules, found.scripts, exclude_binaries=True, name=name, console=console, icon=icon)
    for name, console in (("marginviz-gui", False), ("marginviz", True))
]
beside = [(notice.name, str(notice), "DATA")]
folder = COLLECT(*programs, found.binaries, found.datas, beside, name="marginviz")
Path(DISTPATH, "marginviz", notice.name).write_text(text, encoding="utf-8")
if sys.platform == "darwin":
    about = bundle_properties() | {"CFBundleExecutable": "marginviz-gui", "LSBackgroundOnly": False}
    BUNDLE(folder, name="marginviz.app", icon=icon, info_plist=about)
