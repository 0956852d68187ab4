"""The benchmarks that reach into the service still run. Nothing is timed here."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "result"),
    [("reader tests/fixtures/mail", "24/24"), ("soak --games 2", "All finished")],
)
def test_a_benchmark_runs(arguments, result):
    name, *options = arguments.split()
    command = [sys.executable, "-m", f"benchmarks.{name}", *options]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert result in done.stdout
