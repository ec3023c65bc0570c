import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

# Set before numba is imported, and inherited by every process that a test starts.
os.environ["NUMBA_BOUNDSCHECK"] = "1"
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Test processes already fill the cores.
os.environ.setdefault("LICHSIM_CACHE_DIR", str(Path(__file__).parents[1] / ".numba_cache"))

# A shell starts a background job with Ctrl-C ignored, and the tests of Ctrl-C would wait for ever.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture
def own_registry(monkeypatch):
    """Policies that the test registers are forgotten after it."""
    from lichsim.api import policies

    # A module registers its policies only once, so that must not happen into the copy.
    policies.import_built_in_policies(None)
    policies.import_installed_policies()
    monkeypatch.setattr(policies, "_registry", dict(policies._registry))


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Run the command line in this process, in an empty folder. Returns (exit code, stdout, stderr)."""
    from lichsim.cli import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["lichsim", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return (stop.value.code, *capsys.readouterr())

    return run
