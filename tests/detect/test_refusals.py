"""What detect cannot do gets its exit status, one line that names the file, and no result."""

import os
import unittest
from pathlib import Path

from cases import SOURCE, FolderTest
from harness import shotseg, three_shots

VIDEO = Path("a.mp4").absolute()


def setUpModule():
    three_shots(VIDEO)


class Refusals(FolderTest):
    def setUp(self):
        super().setUp()
        os.link(VIDEO, "a.mp4")
        Path("notes.txt").write_text("".join(f"{number}\n" for number in range(1, 2001)))

    def assert_refused(self, cause, path, *options, **how):
        run = self.assert_says(cause, "detect", path, *options, "-o", "result.json", status=1, **how)
        self.assertIn(path, run.stderr)
        self.assertEqual(run.stderr.count("\n"), 1, run.stderr)
        self.assertEqual(run.stdout, "")
        self.assertEqual([*Path().rglob("result*"), *Path().rglob(".shotseg*")], [])

    def test_a_missing_file(self):
        self.assert_refused("No such file", "missing.mp4")

    def test_an_empty_file(self):
        Path("nothing.mp4").touch()
        self.assert_refused("empty", "nothing.mp4")

    def test_a_text_file(self):
        self.assert_refused("not a video", "notes.txt")

    def test_a_folder(self):
        Path("directory.mp4").mkdir()
        self.assert_refused("folder", "directory.mp4")

    def test_a_range_past_the_end(self):
        self.assert_refused("range starts after", "a.mp4", "--start", 100)

    def test_a_crop_outside_the_picture(self):
        self.assert_refused("crop lies outside", "a.mp4", "--crop", "10:10:400:0")

    def test_a_gpu_that_is_not_there(self):
        without_gpu = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
        self.assert_refused("no usable GPU", "a.mp4", "--backend", "cuda", env=without_gpu)
        self.assert_refused("no usable GPU", "a.mp4", "--decoder", "nvdec", env=without_gpu)

    def test_an_output_that_is_the_input(self):
        self.assert_says(
            "replace the input",
            "detect",
            "a.mp4",
            "-o",
            "a.mp4",
            "-f",
            "json",
            status=1,
        )

    def test_a_model_that_is_none(self):
        self.assert_says(
            "notes.txt: not a shotseg model",
            "detect",
            "a.mp4",
            "--model",
            "notes.txt",
            status=1,
        )

    def test_a_model_for_the_other_profile(self):
        self.assert_says(
            "for the paper profile",
            "detect",
            "a.mp4",
            "--model",
            SOURCE / "models/paper.model",
            status=1,
        )

    def test_a_truncated_model(self):
        Path("short.model").write_bytes((SOURCE / "models/default.model").read_bytes()[:5000])
        self.assert_says(
            "short.model: the model is damaged",
            "detect",
            "a.mp4",
            "--model",
            "short.model",
            status=1,
        )

    def test_wrong_usage_has_status_2(self):
        for words in (
            "detect",
            "detect a.mp4 a.mp4",
            "detect a.mp4 --sensitivity 2",
            "detect a.mp4 --min-shot 15",
            "detect a.mp4 --start 3 --end 2",
            "detect a.mp4 --backend opencl",
            "detect a.mp4 --crop 1:2:3",
            "detect a.mp4 --start 1:99",
            "detect a.mp4 --nonsense",
            "a.mp4",
        ):
            with self.subTest(words):
                shotseg(*words.split(), status=2)


class Version(unittest.TestCase):
    def test_the_version_has_three_numbers(self):
        self.assertRegex(shotseg("--version").stdout, r"(?m)^shotseg \d+\.\d+\.\d+$")


if __name__ == "__main__":
    unittest.main()
