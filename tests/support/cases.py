"""A base class and helpers for tests that run the command and look at the files it leaves."""

import json
import os
import shutil
import sys
import tempfile
import time
import unittest
from pathlib import Path

from harness import shotseg

SHOTSEG = os.environ["SHOTSEG"]
SOURCE = Path(os.environ["SHOTSEG_SOURCE"])
SKIPPED = 77  # the status that CTest reports as a skip


class FolderTest(unittest.TestCase):
    """Each test runs in an empty folder of its own."""

    def setUp(self):
        folder = tempfile.mkdtemp(dir=Path.cwd())
        self.addCleanup(shutil.rmtree, folder)
        self.addCleanup(os.chdir, Path.cwd())
        os.chdir(folder)

    def assert_says(self, text, *arguments, status=0, **options):
        """Runs shotseg, and checks its status and that its standard error holds the text."""
        run = shotseg(*arguments, status=status, **options)
        self.assertIn(text, run.stderr)
        return run


def load(path):
    return json.loads(Path(path).read_text())


def printed_json(*arguments, **options):
    return json.loads(shotseg(*arguments, **options).stdout)


def detected(*arguments):
    return printed_json("detect", *arguments, "--format", "json")


def wait_for(what, condition):
    """Polls until the condition gives a true value, and returns that."""
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline:
        value = condition()
        if value:
            return value
        time.sleep(0.02)
    raise AssertionError(f"waited in vain for {what}")


def skip_module(reason):
    print(f"skipped: {reason}")
    sys.exit(SKIPPED)
