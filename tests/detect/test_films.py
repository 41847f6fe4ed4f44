"""Real edits, as a guard against regressions. The model was trained on these films, so this does not measure accuracy."""

import json
import os
import shutil
import subprocess
import unittest
from pathlib import Path

from cases import printed_json, skip_module
from harness import shotseg

SHARED = Path(os.environ["SHOTSEG_SHARED"])
FILMS = SHARED / "corpus/films"


class Films(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        Path("labels").mkdir()
        Path("results").mkdir()
        for name in ("sintel_trailer", "tears_of_steel_battle"):
            shutil.copy(FILMS / f"{name}.txt", "labels")
            shotseg("detect", FILMS / f"{name}.mp4", "-o", f"results/{name}.json")
        cls.scores = printed_json("eval", "labels", "results", "-f", "json")

    def test_transitions_are_found_and_cuts_are_exact(self):
        self.assertGreaterEqual(self.scores["f1"], 90)
        self.assertEqual(self.scores["cut_exact"], 100)

    def test_eval_agrees_with_the_scorer_of_the_corpus(self):
        theirs = json.loads(subprocess.check_output([SHARED / "tools/score", "labels", "results", "--json"]))
        self.assertEqual(
            {key: value for key, value in self.scores.items() if key != "videos"},
            theirs,
        )


if __name__ == "__main__":
    if not FILMS.is_dir():
        skip_module("no corpus beside the checkout")
    unittest.main()
