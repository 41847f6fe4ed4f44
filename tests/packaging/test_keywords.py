"""Python's typed keywords are those of the library's table of options."""

import os
import subprocess
import sys
import unittest
from pathlib import Path

SOURCE = Path(os.environ["SHOTSEG_SOURCE"])
LIBRARY = Path(os.environ["SHOTSEG_BUILD"], "packaging/prefix/lib/libshotseg.so")


class Keywords(unittest.TestCase):
    def test_the_stored_file_is_current(self):
        written = subprocess.check_output(
            [sys.executable, SOURCE / "scripts/write-python-keywords", LIBRARY], text=True
        )
        stored = (SOURCE / "bindings/python/shotseg/_keywords.py").read_text()
        self.assertEqual(stored, written, "run scripts/write-python-keywords")


if __name__ == "__main__":
    unittest.main()
