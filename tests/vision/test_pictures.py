"""inspect, fuse and hdr."""

import glob
import struct
import subprocess
import unittest
from pathlib import Path

import cv2
import measure
import numpy as np
import scenes
from commands import CommandTest
from scenes import psnr, shotseg


class Inspect(CommandTest):
    def test_hybrid_beats_canny_at_20_percent_impulses(self):
        clean = scenes.shapes(7)
        noisy = scenes.spoiled(clean, np.random.default_rng(7), impulses=0.2)
        merit = {m: measure.pratt(measure.contours(noisy, m).any(axis=2), clean) for m in ("canny", "hybrid")}
        self.assertGreater(merit["hybrid"], max(0.85, merit["canny"]))

    def test_every_detector_outlines_a_clean_picture_and_leaves_only_its_own_stages(self):
        clean = scenes.shapes(8)
        for method, count in [("hybrid", 12), ("sobel", 10), ("gabor", 9), ("canny", 9)]:
            self.assertGreater(measure.pratt(measure.contours(clean, method).any(axis=2), clean), 0.95, method)
            self.assertEqual(len(glob.glob("stages/*")), count)

    def test_it_takes_the_frame_asked_for(self):
        scenes.write_video("three.mkv", [scenes.town(seed) for seed in range(3)])
        shotseg("inspect", "three.mkv", "--frame", 2, "-o", "a/b")
        np.testing.assert_array_equal(cv2.imread("a/b/01-frame.png"), scenes.town(2))
        self.says(
            1, "three.mkv: --frame is past the last frame, which is 2", "inspect", "three.mkv", "--frame", 3, "-o", "c"
        )
        self.assertFalse(Path("c").exists())
        self.says(1, "would replace the input", "inspect", "a/b/02-reduced.png", "-o", "a/b")


class Fuse(CommandTest):
    @classmethod
    def setUpClass(cls):
        random = np.random.default_rng(1)
        cls.scenes = [scenes.town(seed, 160, 90) for seed in (1, 2)]
        cls.frames = [scenes.spoiled(scene, random, 10, specks=3) for scene in cls.scenes for _ in range(15)]
        scenes.write_video("two.mkv", cls.frames)

    def gain(self, path, frame):
        return psnr(cv2.imread(path), self.scenes[frame // 15]) - psnr(self.frames[frame], self.scenes[frame // 15])

    def test_a_video_and_its_frames_as_images_give_the_same_clean_still(self):
        for i in range(15):
            cv2.imwrite(f"{i}.png", self.frames[15 + i])
        shotseg("fuse", "two.mkv", "--frame", 22, "-o", "video.png")
        shotseg("fuse", *(f"{i}.png" for i in range(15)), "-o", "images.png")
        self.assertEqual(Path("video.png").read_bytes(), Path("images.png").read_bytes())
        self.assertGreater(self.gain("video.png", 22), 8)

    def test_the_next_shot_does_not_show_through(self):
        for frame in (0, 14, 15, 29):
            shotseg("fuse", "two.mkv", "--frame", frame, "--kernel", "epanechnikov", "-o", "still.png")
            self.assertGreater(self.gain("still.png", frame), 2, frame)

    def test_a_storyboard_merges_within_each_shot(self):
        Path("two.csv").write_text("Start Frame,End Frame\n1,15\n16,29\n30,30\n")
        shotseg("storyboard", "two.mkv", "--shots", "two.csv", "--denoise", 49, "--image-format", "png", "-o", "board")
        self.assertGreater(self.gain("board/stills/two-Scene-001-01.png", 7), 8)
        self.assertGreater(self.gain("board/stills/two-Scene-002-01.png", 22), 8)
        np.testing.assert_array_equal(cv2.imread("board/stills/two-Scene-003-01.png"), self.frames[29])

    def test_bad_input_is_named(self):
        cv2.imwrite("wide.png", self.frames[0])
        cv2.imwrite("tall.png", self.frames[0].transpose(1, 0, 2))
        self.says(1, "tall.png: a picture of 90x160", "fuse", "wide.png", "tall.png", "wide.png", "-o", "x.png")
        self.says(1, "wide.png: merging needs at least 3", "fuse", "wide.png", "-o", "x.png")
        self.says(1, "two.mkv: is a video", "fuse", "wide.png", "two.mkv", "wide.png", "-o", "x.png")
        self.says(1, "last frame, which is 29", "fuse", "two.mkv", "--frame", 30, "-o", "x.png")
        self.says(1, "would replace the input", "fuse", *["wide.png"] * 3, "-o", "wide.png")
        self.says(2, ".png", "fuse", "two.mkv", "-o", "x.gif")
        self.assertFalse(Path("x.png").exists())


def with_exposure(jpeg, seconds):
    tiff = b"II*\0" + struct.pack(
        "<I HHHIII HHHIII II", 8, 1, 0x8769, 4, 1, 26, 0, 1, 0x829A, 5, 1, 44, 0, round(seconds * 64), 64
    )
    return jpeg[:2] + b"\xff\xe1" + struct.pack(">H", len(tiff) + 8) + b"Exif\0\0" + tiff + jpeg[2:]


class Hdr(CommandTest):
    def test_it_agrees_with_opencv_and_the_truth(self):
        from_truth, _, from_opencv = measure.hdr_errors(5)
        self.assertLess(from_truth, 0.06)
        self.assertLess(from_opencv, 0.15)
        self.assertTrue(60 < cv2.imread("out.png").mean() < 190)

    def test_exif_times_serve_and_both_formats_hold_the_same(self):
        _, pictures = measure.bracket(1)
        names = [f"{i}.jpg" for i in range(len(pictures))]
        for name, picture, seconds in zip(names, pictures, measure.TIMES):
            Path(name).write_bytes(with_exposure(cv2.imencode(".jpg", picture)[1].tobytes(), seconds))
        shotseg("hdr", *names, "-o", "exif.hdr", "-o", "exif.EXR", "--response", "curve.csv")
        shotseg("hdr", *names, "--times", "1/64, 1/16s,0.25,1,4", "-o", "typed.hdr")
        self.assertEqual(Path("exif.hdr").read_bytes(), Path("typed.hdr").read_bytes())
        planes = subprocess.check_output("ffmpeg -v error -i exif.EXR -f rawvideo -".split())
        green, blue, red = np.frombuffer(planes, np.float32).reshape(3, 180, 320)
        exr, rgbe = np.dstack([blue, green, red]), cv2.imread("exif.hdr", cv2.IMREAD_UNCHANGED)
        self.assertLess((np.abs(exr - rgbe) / exr.max(axis=2, keepdims=True)).max(), 0.01)
        curve = np.loadtxt("curve.csv", delimiter=",", skiprows=1)
        np.testing.assert_allclose(curve[[64, 128, 200], 2], (np.array([64, 128, 200]) / 128) ** 2.2, rtol=0.1)

    def test_wrong_times_are_refused(self):
        measure.bracket(1)
        two = ["hdr", "1.png", "3.png", "-o", "x.hdr"]
        self.says(1, "1.png: has no exposure time", *two)
        self.says(1, "1.png: is darker than 3.png", *two, "--times", "60,15")
        self.says(1, "the same exposure time", *two, "--times", "1,1")
        self.says(2, "3 times for 2 images", *two, "--times", "2,5,1")
        self.says(2, "--times takes seconds", *two, "--times", "1/0,1")
        self.says(1, "exposures are alike", "hdr", "1.png", "1.png", "--times", "1,2", "-o", "x.hdr")
        self.assertFalse(Path("x.hdr").exists())


if __name__ == "__main__":
    unittest.main()
