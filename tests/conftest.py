import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings

# The tests already run on every core, where the threads of NumPy and PyTorch would only wait for each other.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.register_profile("long", max_examples=1_000_000, deadline=None)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))

ROOT = Path(__file__).parents[1]


@pytest.fixture(autouse=True)
def _collect_garbage_again():
    """The score command freezes the collector, as its process is about to end. This one goes on."""
    yield
    gc.unfreeze()


@pytest.fixture(scope="session")
def shared():
    """The folder of real recordings and sample files, which is not part of the project."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("the real recordings in ../shared are absent")
    return folder
