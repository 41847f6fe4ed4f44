"""The project's sample, end to end."""

import csv
import subprocess
import unittest

from cases import SOURCE, detected, load, printed_json
from harness import shots_of, shotseg


def cuts(*options):
    found = detected("sample.mp4", *options)["transitions"]
    return [transition["start_frame"] for transition in found if transition["type"] == "cut"]


class Sample(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        subprocess.run([SOURCE / "samples/draw", "sample.mp4"], check=True)
        shotseg("detect", "sample.mp4", "-o", "sample.json", "--stats", "stats.csv")
        cls.result = load("sample.json")
        with open("stats.csv") as table:
            cls.stats = list(csv.DictReader(table))

    def test_each_transition_has_its_type(self):
        types = [transition["type"] for transition in self.result["transitions"]]
        self.assertEqual(types, ["cut", "dissolve", "cut", "fade", "wipe"])

    def test_the_result_agrees_with_the_labels(self):
        scores = printed_json("eval", SOURCE / "samples/sample.txt", "sample.json", "-f", "json")
        self.assertEqual((scores["f1"], scores["cut_exact"]), (100, 100))
        self.assertGreater(scores["gradual_iou"], 85)

    def test_the_shots_cover_the_video_without_gaps(self):
        starts, ends = zip(*shots_of(self.result))
        self.assertEqual([*starts, self.result["video"]["frames"]], [0, *ends])

    def test_shots_meet_midway_or_in_the_black_of_a_fade(self):
        for transition, next_shot in zip(self.result["transitions"], self.result["shots"][1:]):
            with self.subTest(transition["type"]):
                meeting = next_shot["start_frame"]
                if transition["type"] == "fade":
                    self.assertLess(float(self.stats[meeting]["brightness"]), 0.02)
                else:
                    self.assertEqual(
                        meeting,
                        (transition["start_frame"] + transition["end_frame"]) // 2,
                    )

    def test_the_statistics_have_a_row_for_each_frame(self):
        self.assertEqual(
            [int(row["frame"]) for row in self.stats],
            list(range(self.result["video"]["frames"])),
        )

    def test_only_the_cuts_score_as_cuts(self):
        high = [row for row in self.stats if float(row["cut_score"]) > 0.9 and float(row["gradual_score"]) < 0.5]
        self.assertEqual([int(row["frame"]) for row in high], [60, 250])

    def test_the_table_shows_the_first_cut(self):
        self.assertRegex(shotseg("detect", "sample.mp4").stdout, r"(?m)^ +2 +00:00:02\.400 .* cut ")

    def test_the_paper_profile_finds_the_cuts(self):
        self.assertLessEqual({60, 250}, set(cuts("--profile", "paper", "--end-frame", 280)))

    def test_fast_keeps_the_cuts_exact(self):
        self.assertEqual(cuts("--fast"), [60, 250])

    def test_min_shot_joins_only_shorter_shots(self):
        self.assertEqual(cuts("--min-shot", "61f"), [250])
        self.assertEqual(cuts("--min-shot", "2.4s"), [60, 250])

    def test_a_range_is_the_same_in_time_and_in_frames(self):
        by_time = detected("sample.mp4", "--start", 8, "--end", "0:11.2")
        self.assertEqual(shots_of(by_time), [(200, 250), (250, 280)])
        self.assertEqual(
            detected("sample.mp4", "--start-frame", 200, "--end-frame", 280)["shots"],
            by_time["shots"],
        )


if __name__ == "__main__":
    unittest.main()
