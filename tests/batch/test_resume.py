"""A second run redoes what it must, and nothing else."""

import json
import os
import shutil
import unittest
from pathlib import Path

from batches import frames_of, outputs, small
from cases import FolderTest, load
from harness import shotseg

BOTH = ["a.avi.json", "b.avi.json"]
RESULT = Path("results/a.avi.json")


def versions():
    statuses = {name: Path("results", name).stat() for name in outputs("results")}
    return {(name, status.st_ino, status.st_mtime_ns) for name, status in statuses.items()}


def redone(*options, folder="in"):
    """Runs a batch, and returns the names of the outputs that it wrote."""
    before = versions()
    shotseg("batch", folder, "-o", "results", *options)
    return sorted(name for name, *_ in versions() - before)


class ResumeTest(FolderTest):
    def setUp(self):
        super().setUp()
        small("in/a.avi", 20)
        small("in/b.avi", 30)
        self.assertEqual(redone(), BOTH)


class Resume(ResumeTest):
    def test_another_edge_detector_redoes_all(self):
        self.assertEqual(redone("--edges", "hybrid"), BOTH)
        self.assertEqual(load(RESULT)["settings"]["edges"], "hybrid")

    def test_a_description_redoes_all_and_so_does_dropping_it(self):
        self.assertEqual(redone("--describe", "motion"), BOTH)
        self.assertIn("motion", load(RESULT)["shots"][0])
        self.assertEqual(redone(), BOTH)

    def test_other_settings_redo_all_and_so_does_changing_back(self):
        self.assertEqual(redone("--sensitivity", 0.4), BOTH)
        self.assertEqual(redone(), BOTH)

    def test_other_hardware_redoes_nothing(self):
        self.assertEqual(redone("--threads", 1, "--backend", "omp"), [])

    def test_a_missing_result_is_redone(self):
        RESULT.unlink()
        self.assertEqual(redone(), ["a.avi.json"])

    def test_a_broken_result_is_set_aside_and_redone(self):
        RESULT.write_text("{\n")
        self.assertEqual(redone(), ["a.avi.json", "a.avi.json.bak"])

    def test_a_changed_video_is_redone(self):
        small("in/b.avi", 40)
        self.assertEqual(redone(), ["b.avi.json"])
        self.assertEqual(frames_of("results/b.avi.json"), [40])

    def test_a_further_or_missing_format_is_written_alone(self):
        self.assertEqual(redone("--format", "csv"), ["a.avi.csv", "b.avi.csv"])
        Path("results/b.avi.csv").unlink()
        self.assertEqual(redone("--format", "csv"), ["b.avi.csv"])

    def test_lost_records_redo_nothing(self):
        shutil.rmtree("results/.shotseg")
        self.assertEqual(redone(), [])

    def test_a_moved_archive_gets_new_paths_without_detecting_again(self):
        run = load(RESULT)["run"]
        os.rename("in", "moved")
        self.assertEqual(redone(folder="moved"), BOTH)
        self.assertEqual(load(RESULT)["video"]["path"], str(Path("moved/a.avi").resolve()))
        self.assertEqual(load(RESULT)["run"], run)


class Corrections(ResumeTest):
    def setUp(self):
        super().setUp()
        redone("--format", "csv")
        result = load(RESULT)
        start = {key: result["shots"][0][key] for key in ("start_frame", "start_time", "start_pts")}
        self.corrected = json.dumps(
            result | {"edited": True, "transitions": [], "shots": [result["shots"][-1] | start]}
        )
        RESULT.write_text(self.corrected)

    def test_other_formats_follow_a_correction_and_other_settings_leave_it(self):
        self.assertEqual(redone("--format", "csv"), ["a.avi.csv"])
        self.assertEqual(redone("--sensitivity", 0.3), ["b.avi.json"])
        self.assertEqual(RESULT.read_text(), self.corrected)

    def test_a_correction_outlives_a_changed_video(self):
        small("in/a.avi", 25)
        self.assert_says("changed after its result was corrected", "batch", "in", "-o", "results", status=4)
        self.assertEqual(RESULT.read_text(), self.corrected)

    def test_a_correction_with_a_slip_fails_until_it_is_removed(self):
        slipped = '{"edited": true, "a slip\n'
        RESULT.write_text(slipped)
        shotseg("batch", "in", "-o", "results", status=4)
        self.assertEqual(RESULT.read_text(), slipped)
        RESULT.unlink()
        self.assertEqual(redone(), ["a.avi.json"])


if __name__ == "__main__":
    unittest.main()
