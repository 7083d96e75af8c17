"""On a machine without Chromium or R, their tests are skipped, and under .ci/run they fail."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
TESTS = ["tests/browser/test_own_data.py", "tests/lessons/test_r_output.py"]


def test_a_missing_program_is_a_skip_with_advice_or_else_a_failure(tmp_path):
    def run(*options):
        bare = os.environ | {"PATH": str(tmp_path), "PLAYWRIGHT_BROWSERS_PATH": str(tmp_path)}
        command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", *TESTS, *options]
        return subprocess.run(command, cwd=ROOT, env=bare, capture_output=True, text=True)

    fresh = run()
    assert fresh.returncode == 0, fresh.stdout
    assert "playwright install" in fresh.stdout
    assert "r-base-core" in fresh.stdout
    strict = run("--need-programs")
    assert strict.returncode == 1
    assert "skipped" not in strict.stdout.splitlines()[-1]
