"""The third-party notices for the files of a build, and the check that no licence binds it."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path

#: These ask only for a notice, or in the last two cases that the library itself stays open.
_ALLOWED = re.compile(r"MIT|BSD|Apache|PSF|Python|Zlib|CC0|ISC|HPND|LGPL|MPL|Mozilla")
#: Libraries, and parts of Qt, that come only under the GPL.
_BINDING = re.compile(
    r"readline|gdbm|Qt6?(Charts|DataVis|Graphs|Grpc|HttpServer|Lottie|NetworkAuth|Quick3D"
    r"|QuickTimeline|VirtualKeyboard|WaylandCompositor)"
)
#: Its licence is the GPL, with an exception for the programs that it builds.
_BUILDER = "pyinstaller"
_LICENCE_FILE = re.compile(r"(LICEN[CS]E|COPYING|NOTICE)[^/]*(?<!\.py)(?<!\.pyc)$", re.IGNORECASE)
_OPENING = """\
This application contains the libraries below, each under its own licence.

Qt and PySide6 are used under the GNU Lesser General Public License, version 3, which follows here
with the GNU General Public License that it adds to. They are unchanged, and are separate files that
you may replace. Their sources, with the notices of the code that Qt itself contains, are at
https://download.qt.io/official_releases/ under the version that is given below.
"""


def notices(files: Iterable[Path]) -> str:
    """`files` are all those that were taken in. It exits if one of them may not be."""
    taken = {path.resolve() for path in files}
    used = sorted(
        (each for each in distributions() if each.name != "marginviz" and _paths(each) & taken),
        key=lambda each: each.name.casefold(),
    )
    if refused := binding(used, taken):
        sys.exit(f"The licence of each of these could bind marginviz: {', '.join(refused)}")
    sections = [_OPENING, *map(_text, sorted(Path(__file__).parent.glob("licences/*")))]
    sections += [*_of_python(), *map(_of_package, used), *_of_fonts(taken), *_of_system(taken)]
    return f"\n\n{'=' * 80}\n".join(sections)


def binding(packages: Iterable[Distribution], files: Iterable[Path]) -> list[str]:
    unknown = [each.name for each in packages if not _is_allowed(each)]
    return unknown + sorted(path.name for path in files if _BINDING.search(path.name))


def _is_allowed(package: Distribution) -> bool:
    choices = [choice.split(" AND ") for choice in _licence(package).split(" OR ")]
    return package.name == _BUILDER or any(all(map(_ALLOWED.search, each)) for each in choices)


def _licence(package: Distribution) -> str:
    about = package.metadata
    classified = [each for each in about.get_all("Classifier", []) if each.startswith("License")]
    named = about.get("License-Expression") or " OR ".join(k.split(" :: ")[-1] for k in classified)
    return named or about.get("License", "").partition("\n")[0]


def _paths(package: Distribution) -> set[Path]:
    return {Path(str(file.locate())).resolve() for file in package.files or ()}


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def _of_package(package: Distribution) -> str:
    about = package.metadata
    texts = [_text(path) for path in sorted(_paths(package)) if _LICENCE_FILE.match(path.name)]
    authors = about.get("Author") or about.get("Author-email") or "its contributors"
    return "\n\n".join(
        [f"{package.name} {package.version}, by {authors}: {_licence(package)}", *texts]
    )


def _of_python() -> Iterator[str]:
    for folder in (sysconfig.get_path("stdlib"), sys.base_prefix):
        for path in Path(folder).glob("LICENSE*.txt"):
            yield f"Python {platform.python_version()}\n\n{_text(path)}"


def _of_fonts(files: set[Path]) -> Iterator[str]:
    """Each font holds its own notice."""
    from ziafont import Font

    for path in sorted(files):
        if path.suffix == ".ttf":
            names = Font(path).info.names
            yield f"The font {names.name}\n\n{names.copyright}\n\n{names.license}"


def _of_system(files: set[Path]) -> Iterator[str]:
    """On Linux a build takes in some of the system's libraries. Debian and Ubuntu have notices."""
    names = [f"*/{path.name}" for path in files if path.is_relative_to("/usr/lib")]
    if not (names and shutil.which("dpkg-query")):
        return
    found = subprocess.run(
        ["dpkg-query", "-S", *names], capture_output=True, text=True, check=False
    )
    for name in sorted({line.partition(":")[0] for line in found.stdout.splitlines()}):
        if (path := Path("/usr/share/doc", name, "copyright")).exists():
            yield f"{name}\n\n{_text(path)}"
