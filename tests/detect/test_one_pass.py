"""Descriptions and stills come from the detection's own decoding, and equal those of a second reading."""

import unittest
from pathlib import Path

from cases import SOURCE, FolderTest, detected, load
from harness import ffmpeg, save, shotseg

SAMPLE = SOURCE / "tests/released/1.0/sample.mp4"
FIELDS = ("motion", "camera", "group", "signature")


def descriptions(result):
    return [{field: shot[field] for field in FIELDS} for shot in result["shots"]]


def files_in(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def long_stream():
    """Its last shot is longer than the number of frames that the describers hold."""
    filters = "trim=start_frame=40:end_frame=150,setpts=N/25/TB,scale=64:36,tpad=stop=3300:stop_mode=clone,fps=25"
    ffmpeg(["-i", SAMPLE, "-vf", filters, "-preset", "ultrafast", "long.ts"])
    return open("long.ts", "rb")


class OnePass(FolderTest):
    def test_a_pipe_is_described_as_a_second_reading_would(self):
        options = ["--describe", "motion,groups", "--frame-rate", 50]
        with long_stream() as stream:
            shotseg(
                "detect",
                "-",
                *options,
                "--threads",
                2,
                "-o",
                "piped.json",
                stdin=stream,
            )
        piped, plain = load("piped.json"), load("piped.json")
        plain["shots"] = [{key: value for key, value in shot.items() if key not in FIELDS} for shot in plain["shots"]]
        shotseg(
            "storyboard",
            "long.ts",
            "--shots",
            save(plain, "plain.json"),
            *options,
            "-o",
            "again",
        )
        self.assertEqual(descriptions(piped), descriptions(load("again/shots.json")))
        self.assertGreater(len(piped["shots"]), 1)
        for shot in piped["shots"]:
            self.assertTrue(shot["signature"]["views"])

    def test_the_published_face_search_is_refused_on_a_pipe(self):
        with long_stream() as stream:
            self.assert_says(
                "cannot be a pipe",
                "detect",
                "-",
                "--describe",
                "faces",
                "--describe-method",
                "paper",
                status=2,
                stdin=stream,
            )

    def test_motion_is_measured_within_a_crop_and_boxed_in_the_whole_picture(self):
        sources = "-f lavfi -i smptebars=s=80x90 -f lavfi -i testsrc2=s=80x90,scroll=h=0.02"
        ffmpeg(f"{sources} -filter_complex hstack -frames:v 12 -qp 0 halves.mp4")
        left, right = (
            detected("halves.mp4", "--describe", "motion", "--crop", crop)["shots"][0]["motion"]
            for crop in ("80:90:0:0", "80:90:80:0")
        )
        self.assertEqual(left, {"amount": 0, "regions": []})
        self.assertGreater(right["amount"], 0)
        self.assertTrue(right["regions"])
        for box in right["regions"]:
            self.assertGreaterEqual(box["x"], 0.5)
            self.assertLessEqual(box["x"] + box["width"], 1.001)

    def test_storyboard_detect_and_batch_make_the_same_stills(self):
        options = ["--end-frame", 160, "--describe", "groups"]
        shotseg("storyboard", SAMPLE, *options, "-o", "alone")
        shotseg("detect", SAMPLE, *options, "--storyboard", "beside", "-o", "beside.json")
        shotseg("batch", SAMPLE, *options, "--storyboard", "-o", "results")
        expected = files_in("alone/stills")
        self.assertEqual(len(expected), 3)
        self.assertEqual(files_in("beside/stills"), expected)
        self.assertEqual(files_in("results/sample.mp4.storyboard/stills"), expected)


if __name__ == "__main__":
    unittest.main()
