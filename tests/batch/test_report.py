"""shotseg report."""

import csv
import subprocess
import unittest
from pathlib import Path

from batches import small
from cases import SHOTSEG, FolderTest, load
from harness import shotseg

FORMULA, MARKUP = "=1+1.avi", 'a/<script>#1,"x".avi'
PAGE = Path("results/index.html")


class Report(FolderTest):
    def setUp(self):
        super().setUp()
        small(f"in/{MARKUP}", 30)
        small(f"in/{FORMULA}", 20)
        Path("in/<b>.mp4").write_text("broken\n")
        Path("in/notes.txt").write_text("".join(f"{number}\n" for number in range(1, 2001)))
        shotseg("batch", "in", "-o", "results", "--storyboard", status=4)
        shotseg("report", "results")
        self.shots = [shot for name in (FORMULA, MARKUP) for shot in load(f"results/{name}.json")["shots"]]

    def test_a_second_report_is_the_same(self):
        first = PAGE.read_bytes()
        shotseg("report", "results")
        self.assertEqual(PAGE.read_bytes(), first)

    def test_the_table_lists_every_shot_and_keeps_names_as_text(self):
        with open("results/shots.csv") as table:
            rows = list(csv.DictReader(table))
        self.assertEqual(
            [(int(row["start_frame"]), int(row["end_frame"])) for row in rows],
            [(shot["start_frame"], shot["end_frame"]) for shot in self.shots],
        )
        self.assertEqual((rows[0]["name"], rows[-1]["name"]), ("'" + FORMULA, MARKUP))

    def test_the_page_has_the_totals_and_keeps_names_as_text(self):
        page = PAGE.read_text()
        self.assertNotIn("<script>#1", page)
        self.assertNotIn("not ended", page)
        for words in ("2</b> videos", f"{len(self.shots)}</b> shots", "1</b> failed", "1</b> skipped"):
            self.assertIn(words, page)
        self.assertIn("&lt;b&gt;.mp4<td>not a video", page)

    def test_a_result_from_before_its_video_broke_is_not_reported(self):
        Path("in", FORMULA).write_text("broken\n")
        shotseg("batch", "in", "-o", "results", status=4)
        self.assert_says("videos 1,", "report", "results")

    def test_a_shard_that_never_ran_is_named(self):
        run = subprocess.run([SHOTSEG, "batch", "in", "-o", "results", "--shard", "1/2"], capture_output=True)
        self.assertIn(run.returncode, (0, 4))  # which depends on the shard that the broken file falls in
        shotseg("report", "results")
        self.assertIn("Shards left: 0/2<", PAGE.read_text())

    def test_a_folder_that_is_no_batch_is_refused_and_left_alone(self):
        shotseg("report", "in", status=1)
        self.assertEqual([*Path("in").rglob("*.csv"), *Path("in").rglob(".shotseg*")], [])

    def test_a_page_of_the_users_own_is_not_replaced(self):
        PAGE.write_text("mine\n")
        shotseg("report", "results", status=1)
        self.assertEqual(PAGE.read_text(), "mine\n")


if __name__ == "__main__":
    unittest.main()
