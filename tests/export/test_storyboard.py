"""The stills are the right frames and look as they do in a player; the folder appears whole or not at all."""

import json
import re
import shutil
import unittest
from pathlib import Path

import numpy as np
from PIL import Image
from harness import SLOWING, X264, ffmpeg, number_in, numbered_video, result, save, shotseg, tree

TRANSITIONS = [20, ("dissolve", 40, 61), 63, 64, ("fade", 100, 120)]
INTERIORS = [(0, 20), (20, 40), (61, 63), (63, 64), (64, 100), (120, 150)]


def board(video, transitions=(), frames=1, *options):
    shutil.rmtree("board", ignore_errors=True)
    shotseg("storyboard", video, "--shots", save(result(transitions, frames)), "-o", "board", *options)
    return sorted(Path("board/stills").iterdir())


def pixels(path):
    return np.asarray(Image.open(path).convert("RGB"), float)


def stated_frames():
    return [int(frame) for frame in re.findall(r'data-frame="(\d+)"', Path("board/index.html").read_text())]


class Frames(unittest.TestCase):
    def test_each_still_is_the_stated_frame_of_its_shot_in_every_container(self):
        short_groups = f"{X264} -g 12 -sc_threshold 0"
        for name, flags in {
            "a.mp4": short_groups,
            "open.mkv": f"{short_groups} -x264-params open-gop=1",
            "vfr.mkv": f"{SLOWING} {short_groups}",
            "late.ts": f"{short_groups} -output_ts_offset 600",
            "a.h264": short_groups,
            "a.avi": short_groups,
            "b.avi": "-c:v mpeg4 -bf 2 -q:v 3",
            "a.mpg": "-c:v mpeg2video -bf 2 -q:v 3",
            "a.mjpeg": "-pix_fmt yuvj420p",
        }.items():
            with self.subTest(name):
                stills = board(numbered_video(name, flags=flags), TRANSITIONS, 150)
                shown = [number_in(pixels(still)[..., 1]) for still in stills]
                self.assertEqual(shown, stated_frames())
                self.assertEqual([start <= n < end for n, (start, end) in zip(shown, INTERIORS)], [True] * 6)

    def test_more_stills_are_spread_over_the_shot(self):
        stills = board(numbered_video("film.mp4"), [90, 92], 150, "--stills", 3, "--image-format", "png")
        self.assertEqual(
            [still.name for still in stills[3:6]],
            ["film-Scene-002-01.png", "film-Scene-002-02.png", "film-Scene-003-01.png"],
        )
        self.assertEqual([frame // 30 for frame in stated_frames()[:3]], [0, 1, 2])

    def test_blurred_dark_and_flashed_frames_are_passed_over(self):
        flaws = (
            "gblur=sigma=5:enable='lt(n,56)',eq=brightness=-0.6:enable='gte(n,80)',eq=brightness=0.5:enable='eq(n,63)'"
        )
        ffmpeg(f'-f lavfi -i testsrc2=s=320x180 -frames:v 100 -vf "{flaws}" {X264} flawed.mp4')
        board("flawed.mp4", [], 100)
        self.assertIn(stated_frames()[0], set(range(56, 80)) - {63})
        shotseg("storyboard", "flawed.mp4", "-o", "board", "--min-shot", "200f")  # by the detection's measurements
        self.assertEqual([frame in set(range(56, 80)) - {63} for frame in stated_frames()], [True])

    def test_stills_made_during_detection_are_the_stated_frames_on_any_threads(self):
        for name, size in {"small.mp4": "192x96", "large.mp4": "1536x768"}.items():
            with self.subTest(name):
                video = numbered_video(name, 120, f"-s {size} {X264} -g 70 -sc_threshold 0")
                shown = []
                for options in (["--threads", 1], ["--threads", 3]):
                    shotseg("storyboard", video, "-o", "board", "--min-shot", "200f", "--stills", 4, *options)
                    stills = sorted(Path("board/stills").glob(f"{name[:-4]}-*"))
                    self.assertEqual([number_in(pixels(still)[..., 1]) for still in stills], stated_frames())
                    self.assertEqual([frame // 30 for frame in stated_frames()], [0, 1, 2, 3])
                    shown.append([still.read_bytes() for still in stills])
                self.assertEqual(*shown)

    def test_stills_of_a_detected_range(self):
        shotseg(
            "storyboard",
            numbered_video("film.mp4"),
            "-o",
            "board",
            "--start-frame",
            70,
            "--end-frame",
            95,
            "--stills",
            2,
        )
        shown = [number_in(pixels(still)[..., 1]) for still in sorted(Path("board/stills").glob("film-*"))]
        self.assertEqual(shown, stated_frames())
        self.assertTrue(70 <= min(shown) < max(shown) < 95)


class Looks(unittest.TestCase):
    def still(self, flags, name="look.mov", source="smptebars=s=320x180"):
        ffmpeg(f"-f lavfi -i {source} -frames:v 1 {flags} {name}")
        return pixels(board(name, [], 1, "--image-format", "png")[0])

    def test_rotation_and_mirroring_match_ffmpeg(self):
        ffmpeg(f"-f lavfi -i testsrc2=s=320x180 -frames:v 1 {X264} level.mp4")
        for degrees, side in [(90, 1), (180, 1), (270, 1), (0, -1), (90, -1), (180, -1), (270, -1)]:
            data = bytearray(Path("level.mp4").read_bytes())
            cos, sin = round(np.cos(np.radians(degrees))) << 16, round(np.sin(np.radians(degrees))) << 16
            matrix = data.index(b"tkhd") + 44
            data[matrix : matrix + 20] = np.array([side * cos, side * sin, 0, -sin, cos], ">i4").tobytes()
            Path("turned.mp4").write_bytes(data)
            ffmpeg("-i turned.mp4 turned.png")
            still = pixels(board("turned.mp4")[0])
            self.assertEqual(still.shape, (180, 320, 3) if degrees % 180 == 0 else (320, 180, 3))
            self.assertLess(np.abs(still - pixels("turned.png")).mean(), 6)

    def test_pixel_aspect(self):
        self.assertEqual(self.still(f"-vf setsar=3/2 {X264}").shape, (180, 480, 3))

    def test_linear_light_is_shown_as_srgb(self):
        still = self.still("", "look.exr", "color=0x2e0880:s=32x32,format=gbrp,format=gbrpf32le")
        np.testing.assert_allclose(still[16, 16], (118, 50, 188), atol=4)

    def test_webp(self):
        (still,) = board(numbered_video("film.mp4"), [], 150, "--image-format", "webp")
        self.assertEqual((still.suffix, still.read_bytes()[8:12]), (".webp", b"WEBP"))
        self.assertEqual([number_in(pixels(still)[..., 1])], stated_frames())

    def test_matrix_range_and_hdr_give_the_colour_that_was_encoded(self):
        wide = "zscale=tin=bt709:pin=bt709:p=bt2020:m=bt2020nc:r=tv"
        tags = "-color_primaries bt2020 -colorspace bt2020nc -color_trc"
        for flags, tolerance in [
            ("-vf scale=out_color_matrix=bt709 -colorspace bt709 -pix_fmt yuv420p", 3),
            ("-vf scale=out_color_matrix=bt601 -pix_fmt yuv420p", 3),
            ("-vf scale=1280:720:out_color_matrix=bt709 -pix_fmt yuv420p", 3),
            ("-vf scale=out_range=pc -color_range pc -pix_fmt yuv420p10le", 3),
            (f"-vf {wide}:t=smpte2084:npl=203 {tags} smpte2084 -pix_fmt yuv420p10le", 5),
            (f"-vf {wide}:t=arib-std-b67:npl=203 {tags} arib-std-b67 -pix_fmt yuv420p10le", 12),
        ]:
            with self.subTest(flags):
                still = self.still(f"{flags} -c:v ffv1", "look.mkv", "color=0xb46e3c:s=320x180,format=gbrp")
                self.assertLessEqual(np.abs(still[90, 160] - (180, 110, 60)).max(), tolerance, still[90, 160])

    def test_interlaced_frames_show_their_first_field(self):
        for order, level in (("tff", 200), ("bff", 60)):
            combed = f"nullsrc=s=320x180,format=gray,geq='if(mod(Y,2),60,200)',setfield={order}"
            still = self.still(
                f"-c:v mpeg2video -q:v 1 -flags +ilme+ildct -top {int(order == 'tff')}", source=f'"{combed}"'
            )
            self.assertLess(np.abs(still - level).max(), 8)


class Folder(unittest.TestCase):
    def setUp(self):
        self.stills = board(numbered_video("film.mp4"), range(3, 150, 3), 150)
        self.again = ("storyboard", "film.mp4", "--shots", save(result([75], 150)), "-o")

    def test_sheets_hold_every_still(self):
        sheets = sorted(Path("board/sheets").iterdir())
        self.assertEqual(len(sheets), 2)
        tile = pixels(sheets[1])[88:248, 32:352, 1]
        self.assertEqual(number_in(tile), stated_frames()[30])

    def test_a_second_run_leaves_no_stale_pictures_and_keeps_other_files(self):
        Path("board/stills/mine.jpg").write_text("mine")
        shotseg(*self.again, "board")
        self.assertEqual(
            sorted(Path(name).name for name in tree("board")),
            [
                ".shotseg.list",
                "film-Scene-001-01.jpg",
                "film-Scene-002-01.jpg",
                "film-Sheet-01.jpg",
                "index.html",
                "mine.jpg",
                "shots.json",
            ],
        )

    def test_a_full_disk_changes_nothing(self):
        before = tree("board")
        self.assertIn("board/", shotseg(*self.again, "board", status=1, file_limit=9000).stderr)
        self.assertEqual(tree("board"), before)
        shotseg(*self.again, "new/deep", status=1, file_limit=9000)
        self.assertFalse(Path("new").exists())

    def test_refusals(self):
        self.assertIn("film.mp4/board: cannot write", shotseg(*self.again, "film.mp4/board", status=1).stderr)
        saved = json.loads(Path("board/shots.json").read_text())
        save({**saved, "edited": True}, "board/shots.json")
        self.assertIn("holds corrections", shotseg(*self.again, "board", status=1).stderr)
        shotseg("storyboard", "board/shots.json", "-o", "board")
        Path("board/index.html").write_text("my own page")
        said = shotseg("storyboard", "board/shots.json", "-o", "board", status=1).stderr
        self.assertIn("index.html: was changed", said)
        corrected = Path("board/shots.json").read_text()
        shotseg(*self.again, "board", "--force")
        self.assertEqual(Path("board/index.html.bak").read_text(), "my own page")
        self.assertEqual(Path("board/shots.json.bak").read_text(), corrected)


if __name__ == "__main__":
    unittest.main()
