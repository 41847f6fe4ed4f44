"""Clean ranges leave out blank shots and fades at the ends of the video, and split takes the same ranges."""

import unittest
from pathlib import Path

from cases import FolderTest, load, printed_json
from harness import ffmpeg, shotseg, three_shots

LIMITS = ["--min-seconds", 0.5, "--max-seconds", 1, "--margin-frames", 1]


def spans(ranges):
    return [(clip["start_frame"], clip["end_frame"]) for clip in ranges["clips"]]


class CleanRanges(FolderTest):
    def setUp(self):
        super().setUp()
        three_shots("plain.mp4", "-s 96x54 -preset ultrafast")

    def detect_faded(self):
        effects = "fade=in:5:20,fade=out:138:12:c=white,drawbox=c=black:t=fill:enable='between(n,50,99)'"
        ffmpeg(["-i", "plain.mp4", "-vf", effects, "-preset", "ultrafast", "faded.mp4"])
        shotseg("detect", "faded.mp4", "-o", "faded.json", "-o", "faded.ranges")

    def test_without_fades_the_ranges_are_the_shots(self):
        self.assertEqual(
            spans(printed_json("detect", "plain.mp4", "-f", "clips")),
            [(0, 50), (50, 100), (100, 150)],
        )

    def test_a_duration_limits_the_ranges(self):
        ranges = printed_json("detect", "plain.mp4", "-f", "clips", "--start", 1, "--duration", 2)
        self.assertEqual(spans(ranges), [(25, 50), (50, 75)])

    def test_a_start_in_frames_with_a_duration_in_seconds_is_refused(self):
        shotseg("detect", "plain.mp4", "--start-frame", 5, "--duration", 2, status=2)

    def test_fades_and_a_blank_shot_are_left_out(self):
        self.detect_faded()
        frames = [frame for span in spans(load("faded.ranges")) for frame in span]
        self.assertEqual(len(frames), 4, frames)
        for frame, expected in zip(frames, [25, 50, 100, 139]):
            self.assertAlmostEqual(frame, expected, delta=2)

    def test_each_range_has_its_measures(self):
        self.detect_faded()
        shotseg("export", "faded.json", "-o", "limited.ranges", *LIMITS)
        clips = load("limited.ranges")["clips"]
        self.assertEqual(len(clips), 3)
        for clip in clips:
            self.assertGreater(clip["brightness"], 0.2)
            self.assertGreater(clip["sharpness"], 0)
            self.assertGreaterEqual(clip["motion"], 0)

    def test_a_dry_run_of_split_gives_the_same_ranges_and_writes_nothing(self):
        self.detect_faded()
        shotseg("export", "faded.json", "-o", "limited.ranges", *LIMITS)
        planned = printed_json("split", "faded.mp4", "--dry-run", "-o", "none", *LIMITS)
        self.assertEqual(spans(planned), spans(load("limited.ranges")))
        self.assertFalse(Path("none").exists())

    def test_a_scored_result_gives_the_same_ranges_without_its_video(self):
        shotseg("detect", "plain.mp4", "-o", "plain.scored.json", "-o", "fresh.ranges")
        Path("plain.mp4").unlink()
        clips = printed_json("export", "plain.scored.json", "-f", "clips")["clips"]
        self.assertEqual(clips, load("fresh.ranges")["clips"])
        self.assertGreater(clips[0]["brightness"], 0)

    def test_a_saved_result_keeps_its_near_misses_and_risks_without_its_video(self):
        shotseg("detect", "plain.mp4", "--min-shot", "60f", "-o", "long.json")
        Path("plain.mp4").unlink()
        self.assertEqual(spans(printed_json("export", "long.json", "-f", "clips")), [(0, 50), (50, 100), (100, 150)])
        [whole] = printed_json("export", "long.json", "-f", "clips", "--max-doubt", 1)["clips"]
        self.assertGreater(whole["risk"], 0.9)

    def test_a_list_from_elsewhere_keeps_its_ranges_and_gets_their_risks(self):
        Path("list.csv").write_text("Start Frame,End Frame\n1,50\n51,150\n")
        ranges = printed_json("export", "plain.mp4", "--shots", "list.csv", "-f", "clips")
        self.assertEqual(spans(ranges), [(0, 50), (50, 150)])
        self.assertEqual([round(clip["risk"]) for clip in ranges["clips"]], [0, 1])

    def test_batch_follows_a_changed_limit(self):
        for seconds, count in [(1, 6), (2, 3)]:
            shotseg(
                "batch",
                "plain.mp4",
                "-o",
                "results",
                "--format",
                "clips",
                "--max-seconds",
                seconds,
            )
            self.assertEqual(len(load("results/plain.mp4.ranges")["clips"]), count)


if __name__ == "__main__":
    unittest.main()
