"""The blocks of Python on each page of the manual run, in order, in a folder that holds only film.mp4.

The test packaging.manual runs this with a Python that has shotseg installed.
"""

import subprocess
import sys
import unittest

from manual import examples, folder_with_film


class PythonExamples(unittest.TestCase):
    def test_each_page_runs(self):
        pages = examples("python")
        self.assertIn("docs/python.md", pages)
        for page, blocks in pages.items():
            with self.subTest(page=page):
                folder = folder_with_film()
                (folder / "example.py").write_text("\n".join(blocks))
                run = subprocess.run([sys.executable, "example.py"], cwd=folder, capture_output=True, text=True)
                self.assertEqual((run.returncode, run.stderr), (0, ""))


unittest.main()
