"""Both programs of the self-contained application, and the readers' process that they start."""

import runpy
import sys
from pathlib import Path

if sys.argv[1:2] == ["-P"]:  # As `isolated` starts Python: -P, its own file, and a request.
    del sys.argv[1:3]
    runpy.run_module("marginviz.data.readers.isolated", run_name="__main__")
else:
    from marginviz.cli import gui_main, main

    sys.exit(gui_main() if Path(sys.executable).stem.endswith("-gui") else main())
