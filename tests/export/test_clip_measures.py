"""The measures of clips, on pictures whose blur, movement, text and bars are known."""

import json
import shutil
import unittest
from pathlib import Path

import numpy as np
from harness import ffmpeg, shotseg, tagged_as_turned

WIDTH, HEIGHT, RATE, FRAMES = 320, 192, 25, 40
LOSSLESS = "-c:v libx264 -preset ultrafast -qp 0 -pix_fmt yuv420p"


def landscape(seed):
    """Soft hills, strewn with sharp blocks of little contrast. It is wide enough to pan over."""
    chance = np.random.default_rng(seed)
    y, x = np.mgrid[:HEIGHT, : 3 * WIDTH]
    waves = chance.uniform([-0.04, -0.04, 0], [0.04, 0.04, 6], (12, 3))
    picture = 128 + sum(12 * np.sin(across * x + down * y + phase) for across, down, phase in waves)
    for left, top, width, height in chance.integers([0, 0, 6, 6], [3 * WIDTH, HEIGHT, 30, 30], (400, 4)):
        picture[top : top + height, left : left + width] += chance.choice([-16, 16])
    return picture.clip(40, 220).astype(np.uint8)


def pan(path, seed=0, pixels_a_frame=2, flags=LOSSLESS, lettered=False):
    wide = landscape(seed)
    frames = np.array([wide[:, i * pixels_a_frame :][:, :WIDTH] for i in range(FRAMES)])
    if lettered:  # strokes on a sixteenth of the picture
        frames[:, 144:168, 64:224] = np.where(np.arange(160) % 8 < 3, 250, 5)
    ffmpeg(f"-f rawvideo -pix_fmt gray -s {WIDTH}x{HEIGHT} -r {RATE} -i - {flags} {path}", frames.tobytes())
    return path


def changed(path, flags):
    ffmpeg(f"-i pan.mp4 {flags} {path}")
    return path


def clips_of(video, *options):
    return json.loads(shotseg("detect", video, "--format", "clips", *options).stdout)["clips"]


def only_clip(video, *options):
    (clip,) = clips_of(video, *options)
    return clip


def bits_apart(clip, other):
    return (int(clip["phash"], 16) ^ int(other["phash"], 16)).bit_count()


class Measures(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.plain = only_clip(pan("pan.mp4"))

    def test_blur_tells_a_picture_that_was_blown_up_also_between_bars(self):
        self.assertLess(self.plain["blur"], 0.3)
        soft = f"scale=iw/4:ih/4,scale={WIDTH}:{HEIGHT}"
        self.assertGreater(only_clip(changed("soft.mp4", f"-vf {soft} {LOSSLESS}"))["blur"], 0.5)
        self.assertGreater(only_clip(changed("barred.mp4", f"-vf {soft},pad=460:ih:70:0 {LOSSLESS}"))["blur"], 0.5)

    def test_movement_is_the_speed_at_any_rate(self):
        for seed, step in enumerate((0, 1, 3, 6)):
            speed = only_clip(pan("speed.mp4", seed, step))["movement"]
            self.assertAlmostEqual(speed, step * RATE / WIDTH, delta=0.12 * step * RATE / WIDTH)
        slow = only_clip(changed("slow.mp4", f"-vf framestep=3 {LOSSLESS}"))
        self.assertAlmostEqual(slow["movement"] / self.plain["movement"], 1, delta=0.1)

    def test_overlay_is_the_share_under_what_stays(self):
        self.assertEqual(self.plain["overlay"], 0)
        self.assertAlmostEqual(only_clip(pan("lettered.mp4", lettered=True))["overlay"], 1 / 16, delta=0.015)

    def test_copies_have_the_same_hash_and_others_do_not(self):
        copy = only_clip(changed("copy.mp4", "-vf fps=15,scale=200:120,pad=200:160:0:20 -crf 32"))
        self.assertLessEqual(bits_apart(self.plain, copy), 10)
        np.testing.assert_allclose([copy["content"]["y"], copy["content"]["height"]], [0.125, 0.75], atol=0.01)
        self.assertGreater(bits_apart(self.plain, only_clip(pan("other.mp4", seed=1))), 16)
        for degrees in (90, 180, 270):
            tagged_as_turned("pan.mp4", "tagged.mp4", degrees)
            ffmpeg(f"-i tagged.mp4 {LOSSLESS} turned.mp4")
            self.assertLessEqual(bits_apart(only_clip("tagged.mp4"), only_clip("turned.mp4")), 4)

    def test_they_do_not_depend_on_threads_or_on_how_pixels_are_stored(self):
        changed("groups.mp4", "-g 6 -bf 2 -crf 20")
        self.assertEqual(clips_of("groups.mp4", "--threads", 1), clips_of("groups.mp4", "--threads", 3))
        for pixels in ("yuv444p10le", "bgr0"):
            stored = only_clip(changed("stored.mkv", f"-c:v ffv1 -pix_fmt {pixels}"))
            self.assertAlmostEqual(stored["blur"], self.plain["blur"], delta=0.03)

    def test_frames_that_were_decoded_small_are_read_again(self):
        small = only_clip(pan("lettered.avi", flags="-c:v mjpeg -q:v 2", lettered=True), "--fast")
        whole = only_clip("lettered.avi")
        self.assertAlmostEqual(small["blur"], whole["blur"], delta=0.05)
        self.assertAlmostEqual(small["overlay"], whole["overlay"], delta=0.005)

    def test_limits_choose_clips_and_the_manifest_has_the_measures(self):
        blur, movement = self.plain["blur"], self.plain["movement"]
        self.assertEqual(only_clip("pan.mp4", "--max-blur", blur + 0.01, "--min-movement", movement - 0.01), self.plain)
        self.assertEqual(clips_of("pan.mp4", "--max-blur", blur / 2), [])
        self.assertEqual(clips_of("pan.mp4", "--min-movement", movement + 0.01), [])
        self.assertEqual(clips_of(pan("lettered.mp4", lettered=True), "--max-overlay", 0.01), [])
        shotseg("detect", "pan.mp4", "-o", "pan.json")
        shotseg("split", "pan.json", "-o", "set", "--size", "32x32", "--max-blur", 0.5)
        (entry,) = json.loads(Path("set/manifest.json").read_text())["clips"]
        for name in ("blur", "movement", "overlay", "phash", "content", "risk"):
            self.assertEqual(entry[name], self.plain[name])

    def test_a_limit_fails_where_nothing_can_be_measured(self):
        shotseg("detect", shutil.copy("pan.mp4", "gone.mp4"), "-o", "gone.json")
        Path("gone.mp4").unlink()
        run = shotseg("export", "gone.json", "--format", "clips", "--max-blur", 0.5, status=1)
        self.assertIn("need the video", run.stderr)

    def test_cropping_to_the_content_leaves_no_bar(self):
        changed("boxed.mp4", f"-vf pad=400:300:46:38 {LOSSLESS}")
        shotseg("split", "boxed.mp4", "-o", "cropped", "--crop-to-content")
        (entry,) = json.loads(Path("cropped/manifest.json").read_text())["clips"]
        pixels = ffmpeg(f"-i cropped/{entry['file']} -pix_fmt gray -f rawvideo -")
        self.assertGreater(min(pixels), 20)
        np.testing.assert_allclose([entry["width"], entry["height"]], [WIDTH - 6, HEIGHT - 6], atol=6)


if __name__ == "__main__":
    unittest.main()
