"""shotseg bench."""

import unittest
from xml.etree import ElementTree

from cases import FolderTest, load
from harness import shotseg, three_shots

QUICK = ["--only", "segmentation", "--backend", "omp", "--rounds", 1]


class Bench(FolderTest):
    def test_a_video_is_timed_on_each_variant_and_charted(self):
        video = three_shots("a<&>.mp4")
        run = shotseg("bench", video, *QUICK, "--threads", 2, "--frames", 4, "-o", "timings")
        self.assertIn("the backends agree", run.stdout)
        workload = load("timings/bench.json")["workloads"][0]
        self.assertIs(workload["agreed"], True)
        self.assertGreater(workload["points"], 0)
        names = [variant["name"] for variant in workload["variants"]]
        self.assertEqual(names, ["serial, as published", "OpenMP x1", "OpenMP x2"])
        self.assertIn(video, "".join(ElementTree.parse("timings/bench.svg").getroot().itertext()))

    def test_without_a_video_four_workloads_are_drawn(self):
        shotseg(
            "bench",
            *QUICK,
            "--profile",
            "default",
            "--threads",
            1,
            "--frames",
            2,
            "-o",
            "drawn",
        )
        self.assertEqual(len(load("drawn/bench.json")["workloads"]), 4)

    def test_a_missing_video_is_named(self):
        self.assert_says("missing.mp4", "bench", "missing.mp4", status=1)

    def test_options_that_contradict_each_other_are_refused(self):
        shotseg("bench", "missing.mp4", "--only", "companions", status=2)
        shotseg("bench", "--only", "segmentation", "--tune", status=2)


if __name__ == "__main__":
    unittest.main()
