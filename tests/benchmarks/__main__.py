"""Print the tables of docs/performance.md. Run it on a display, with nothing else running."""

import argparse
import subprocess
import sys
from importlib import import_module

PARTS = (
    *("fitting", "refits", "features", "hard_cases", "combinations", "influence"),
    *("frames", "launch", "loading"),
)

parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
parser.add_argument("part", nargs="?", choices=PARTS, help="only this one")
part = parser.parse_args().part
if part:
    module = import_module(f"tests.benchmarks.{part}")
    print(f"\n## {module.__doc__.splitlines()[0]}", flush=True)
    module.main()
else:
    for part in PARTS:  # A process each, so that none inherits another's threads or memory.
        subprocess.run([sys.executable, "-m", "tests.benchmarks", part], check=True)
