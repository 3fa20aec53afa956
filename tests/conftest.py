import os
import sys

import pytest

# Set before Qt and NumPy load: no display is needed, and test workers do not fight for cores.
os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
if sys.platform == "win32":  # The offscreen platform does not look for the system's fonts.
    os.environ.setdefault("QT_QPA_FONTDIR", os.path.expandvars(r"%WINDIR%\Fonts"))


@pytest.fixture(scope="session")
def qapp():
    from marginviz.gui.app.application import application

    return application()
