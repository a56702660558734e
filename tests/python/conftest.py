import gc
import os

import pytest
from hypothesis import settings

pytest.register_assert_rewrite("support")

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")

# Other tests keep every core busy, so workers and ranks that spin would only take time from them.
# test_crash_scaling.py tries several workers.
os.environ.update(
    SECNVM_CRASH_WORKERS="1", OPENBLAS_NUM_THREADS="1", OMPI_MCA_mpi_yield_when_idle="1"
)


def pytest_itemcollected(item):
    if item.path.name == "test_tutorial.py" or item.originalname == "test_the_pages_commands_run":
        item.add_marker(pytest.mark.long)


def pytest_collection_finish():
    """Or the garbage collector would go through every imported module again and again."""
    gc.freeze()


@pytest.fixture(autouse=True, scope="session")
def warm_states(tmp_path_factory):
    """The tests neither read nor fill the user's own store."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SECNVM_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("SECNVM_CACHE_SIZE", "1GiB")
        yield


@pytest.fixture
def trace(tmp_path):
    """12 instructions that touch no memory, a load, and a store that is flushed and fenced."""
    path = tmp_path / "one.trace"
    path.write_text("N 12\nR 0x1000\nW 0x2000\nF 0x2000\nS\n")
    return path
