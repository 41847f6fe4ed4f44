"""Faults around a run: nothing is lost, half-written or left behind, and the exit status tells."""

import csv
import os
import resource
import shutil
import signal
import subprocess
import unittest
from pathlib import Path

from cases import SHOTSEG, SOURCE, FolderTest, load, printed_json, wait_for
from harness import ffmpeg, save, shotseg


def temporary_files():
    return list(Path().rglob(".shotseg-*"))


class Faults(FolderTest):
    def setUp(self):
        super().setUp()
        for name in ("sample.mp4", "result.json", "corrected.json"):
            shutil.copy(SOURCE / "tests/released/1.0" / name, name)

    def save_large_result(self):
        result = load("result.json")
        result["shots"][0]["note"] = "x" * 68_000_000
        return save(result, "large.json")

    def test_corrections_with_a_typing_slip_are_not_replaced(self):
        corrected = Path("corrected.json").read_text()
        for right, wrong in [
            ('"end_frame": 130,', '"end_frame": 130'),
            ('"end_frame"', '"end_frmae"'),
        ]:
            with self.subTest(wrong):
                self.assertIn(right, corrected)
                slipped = corrected.replace(right, wrong)
                Path("slipped.json").write_text(slipped)
                self.assert_says(
                    "slipped.json: holds corrections",
                    "detect",
                    "sample.mp4",
                    "-o",
                    "slipped.json",
                    status=1,
                )
                self.assertEqual(Path("slipped.json").read_text(), slipped)

    def test_corrections_saved_as_utf16_are_not_replaced(self):
        wide = Path("corrected.json").read_text().encode("utf-16")
        Path("wide.json").write_bytes(wide)
        shotseg("detect", "sample.mp4", "-o", "wide.json", status=1)
        self.assertEqual(Path("wide.json").read_bytes(), wide)

    def test_a_failed_detection_leaves_no_statistics(self):
        options = [
            "--end-frame",
            5,
            "--stats",
            "stats.csv",
            "-o",
            "/dev/full",
            "-f",
            "json",
        ]
        shotseg("detect", "sample.mp4", *options, status=1)
        self.assertFalse(Path("stats.csv").exists())

    def test_a_full_standard_output_is_an_error(self):
        with open("/dev/full", "w") as full:
            command = [SHOTSEG, "eval", "result.json", "corrected.json"]
            run = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
        self.assertEqual(run.returncode, 1)
        self.assertIn("No space left", run.stderr)

    def test_a_file_size_limit_leaves_nothing_behind(self):
        for words in (
            "split --copy -o new/deep",
            "storyboard -o new",
            "export -o new.json",
        ):
            with self.subTest(words):
                run = run_limited(resource.RLIMIT_FSIZE, 1024, *words.split(), "result.json")
                self.assertEqual(run.returncode, 1, run.stderr)
                self.assertIn("File too large", run.stderr)
                self.assertEqual(temporary_files() + list(Path().rglob("new*")), [])

    def test_a_failed_split_removes_the_folders_that_its_names_made(self):
        Path("blocked/manifest.csv").mkdir(parents=True)
        options = [
            "--copy",
            "--force",
            "-o",
            "blocked",
            "--name",
            "made/$SCENE_NUMBER/clip",
        ]
        shotseg("split", "result.json", *options, status=1)
        self.assertEqual(os.listdir("blocked"), ["manifest.csv"])

    def test_temporary_files_stay_while_their_run_lives_and_go_once_it_is_killed(self):
        ffmpeg("-stream_loop 99 -i sample.mp4 -c copy long.mp4")
        video = {"frame_rate": 25, "frames": 46000}
        save(
            {
                "format": "shotseg/1",
                "video": video,
                "shots": [{"start_frame": 0, "end_frame": 46000}],
            },
            "long.json",
        )
        first = subprocess.Popen([SHOTSEG, "split", "long.mp4", "--shots", "long.json", "-o", "clips"])
        self.addCleanup(first.wait)
        self.addCleanup(first.kill)
        wait_for(
            "a clip to be begun",
            lambda: any(path.is_file() for path in Path("clips").rglob("*")),
        )
        self.assertIsNone(first.poll())
        first.send_signal(signal.SIGSTOP)
        shotseg("split", "result.json", "--copy", "-o", "clips")
        self.assertEqual(len(temporary_files()), 1)
        first.kill()
        first.wait()
        shotseg("split", "result.json", "--copy", "-o", "clips", "--force")
        self.assertEqual(temporary_files(), [])

    def test_a_result_of_68_megabytes_is_read(self):
        expected = "".join(f"{shot['start_frame']} I -1\n" for shot in load("result.json")["shots"])
        self.assertEqual(expected.count("\n"), 6)
        self.assertEqual(shotseg("export", self.save_large_result(), "-f", "qp").stdout, expected)

    def test_a_result_of_empty_values_is_refused(self):
        Path("hollow.json").write_text('{"format":"shotseg/1","shots":[' + ",".join(["{}"] * 200_000) + "]}")
        self.assert_says("mostly empty values", "export", "hollow.json", status=1)

    def test_running_out_of_memory_is_an_error(self):
        if "libasan" in subprocess.check_output(["ldd", SHOTSEG], text=True):
            self.skipTest("AddressSanitizer cannot start under a memory limit")
        run = run_limited(resource.RLIMIT_DATA, 150_000 * 1024, "export", self.save_large_result())
        self.assertEqual(run.returncode, 1, run.stderr)
        self.assertIn("out of memory", run.stderr)

    def test_a_name_that_is_not_text_survives_report_and_find(self):
        name = os.fsdecode(b"a\tb\nc\xe9.mp4")
        shutil.copy("sample.mp4", name)
        shotseg("batch", name, "-o", "results", "--end-frame", 3, "--describe", "groups")
        shotseg("report", "results")
        with open("results/shots.csv", encoding="utf-8") as table:
            self.assertEqual(next(csv.DictReader(table))["name"], "a\tb\nc%E9.mp4")
        best = printed_json("find", "sample.mp4", "results", "-f", "json")["images"][0]["shots"][0]
        self.assertEqual(best["result_escaped"], "results/a%09b%0Ac%E9.mp4.json")


def run_limited(limit, value, *arguments):
    """Unlike harness.shotseg's file_limit, this leaves SIGXFSZ for shotseg itself to deal with."""
    return subprocess.run(
        [SHOTSEG, *arguments],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(limit, (value, value)),
        timeout=120,
    )


if __name__ == "__main__":
    unittest.main()
