import os

import pytest

# Set before Qt and NumPy load: no display is needed, and test workers do not fight for cores.
os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def qapp():
    from marginviz.gui.app.application import application

    return application()
