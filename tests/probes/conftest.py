import os
import shutil
import tempfile
from pathlib import Path

import pytest


@pytest.fixture
def bubblewrap():
    if shutil.which("bwrap"):
        return
    if os.environ.get("CI"):
        pytest.fail("bubblewrap is not installed, and CI must test the real sandbox")
    pytest.skip("bubblewrap is not installed, so the real sandbox is not tested (apt install bubblewrap)")


@pytest.fixture
def open_folder():
    """One that any user may write in, so that only the sandbox can be what keeps a probe out."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o777)
        yield Path(name).resolve()
