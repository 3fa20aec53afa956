"""Build dist/marginviz, which needs no Python: python3 standalone/build.py

It installs into a fresh environment, so that nothing but marginviz's own libraries is taken in.
"""

import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
WORK = ROOT / "build" / "standalone"

venv.create(environment := WORK / "environment", clear=True, with_pip=True)
python = environment / ("Scripts" if sys.platform == "win32" else "bin") / "python"
subprocess.run([python, "-m", "pip", "install", "-q", ROOT, "pyinstaller>=6.10"], check=True)
places = "--workpath", WORK / "parts", "--distpath", ROOT / "dist"
recipe = ROOT / "standalone" / "marginviz.spec"
# Away from the checkout, or that would be imported in place of the installed package.
subprocess.run(
    [python, "-m", "PyInstaller", "-y", "--clean", *places, recipe], cwd=WORK, check=True
)
