"""Each block of C in the manual compiles without a warning, runs without a complaint, and prints or writes something.

A block without main() is put into c_fragment.c.in. A program is given film.mp4 as its argument.
"""

import os
import subprocess
import unittest
from pathlib import Path

from manual import SOURCE, examples, folder_with_film

BUILD = os.environ["SHOTSEG_BUILD"]
COMPILE = [
    *os.environ["EXAMPLE_COMPILER"].split(),
    *("-std=c11", "-Wall", "-Wextra", "-Wno-unused", "-Werror", f"-I{SOURCE}/include", "example.c", "-o", "example"),
    *(f"-L{BUILD}", "-lshotseg", f"-Wl,-rpath,{BUILD},--allow-shlib-undefined"),
]


def program_of(block):
    if "int main(" in block:
        return block
    return (SOURCE / "tests/docs/c_fragment.c.in").read_text().replace("FRAGMENT", block)


class CExamples(unittest.TestCase):
    def check(self, block):
        Path("example.c").write_text(program_of(block))
        compiled = subprocess.run(COMPILE, capture_output=True, text=True)
        self.assertEqual(compiled.returncode, 0, compiled.stderr)

        folder = folder_with_film()
        run = subprocess.run(["../example", "film.mp4"], cwd=folder, capture_output=True, text=True)
        self.assertEqual((run.returncode, run.stderr), (0, ""))
        self.assertTrue(run.stdout or len(os.listdir(folder)) > 1, "it neither printed nor wrote anything")

    def test_each_block_runs(self):
        pages = examples("c")
        self.assertIn("docs/library.md", pages)
        for page, blocks in pages.items():
            for number, block in enumerate(blocks, 1):
                with self.subTest(page=page, block=number):
                    self.check(block)

    def test_a_failing_call_is_noticed(self):
        with self.assertRaisesRegex(AssertionError, "missing.mp4"):
            self.check('result = shotseg_detect(context, "missing.mp4", &error);')


unittest.main()
