"""One edit gives the same shots however it is delivered, and a second look settles what the networks cannot."""

import json
import unittest
from pathlib import Path

from harness import ffmpeg, shotseg, tagged_as_turned

SMALL = "-preset ultrafast -crf 18 -pix_fmt yuv420p"
SOURCES = "-f lavfi -i testsrc2=s=160x90:r=25 -f lavfi -i mandelbrot=s=160x90:r=25 -f lavfi -i smptebars=s=160x90:r=25"


def edit():
    """140 frames: a cut at 41, and a dissolve from 80 to 100."""
    if not Path("edit.mp4").exists():
        graph = (
            "[0]trim=end_frame=41,format=yuv420p[a];[1]trim=end_frame=60,format=yuv420p[b];"
            "[2]scroll=h=0.002,trim=end_frame=60,format=yuv420p[c];"
            "[b][c]xfade=fade:duration=0.8:offset=1.56[d];[a][d]concat"
        )
        ffmpeg(f"{SOURCES} -filter_complex '{graph}' {SMALL} edit.mp4")
    return "edit.mp4"


def filtered(graph, source=None):
    source = source or f"-i {edit()}"
    ffmpeg(f'{source} -vf "{graph}" {SMALL} delivered.mp4')
    return "delivered.mp4"


def detect(*arguments):
    return json.loads(shotseg("detect", *arguments, "-f", "json").stdout)


def spans(result):
    return [(each["type"], each["start_frame"], each["end_frame"]) for each in result["transitions"]]


def clean_ranges(*arguments):
    clips = json.loads(shotseg(*arguments, "-f", "clips").stdout)["clips"]
    return [(clip["start_frame"], clip["end_frame"]) for clip in clips]


class Delivery(unittest.TestCase):
    def assert_the_edit(self, result, repeats=1):
        found = spans(result)
        self.assertEqual([kind for kind, _, _ in found], ["cut", "dissolve"])
        self.assertEqual(found[0][1], 41 * repeats)
        self.assertAlmostEqual(found[1][1] / repeats, 80, delta=4)
        self.assertAlmostEqual(found[1][2] / repeats, 100, delta=4)

    def assert_content(self, shot, *box):
        for name, wanted in zip(("x", "y", "width", "height"), box):
            self.assertAlmostEqual(shot["content"][name], wanted, delta=0.03, msg=name)

    def test_a_plain_video_is_all_content(self):
        result = detect(edit())
        self.assert_the_edit(result)
        for shot in result["shots"]:
            self.assertEqual(shot["content"], {"x": 0, "y": 0, "width": 1, "height": 1})

    def test_a_small_inset(self):
        result = detect(filtered("scale=80:44,pad=320:180:200:30:0x203860"))
        self.assert_the_edit(result)
        for shot in result["shots"]:
            self.assert_content(shot, 200 / 320, 30 / 180, 80 / 320, 44 / 180)

    def test_an_inset_in_a_patterned_frame(self):
        graph = "scale=96:54[inset];rgbtestsrc=s=320x180:r=25[frame];[frame][inset]overlay=40:90:shortest=1"
        result = detect(filtered(graph))
        self.assert_the_edit(result)
        self.assert_content(result["shots"][1], 40 / 320, 0.5, 96 / 320, 54 / 180)

    def test_content_is_where_a_player_shows_it(self):
        result = detect(tagged_as_turned(filtered("scale=80:44,pad=320:180:200:30:0x203860"), "turned.mp4", 270))
        self.assert_content(result["shots"][0], 106 / 180, 200 / 320, 44 / 180, 80 / 320)
        cropped = detect("turned.mp4", "--crop", "120:160:60:160")
        self.assert_content(cropped["shots"][0], 106 / 180, 200 / 320, 44 / 180, 80 / 320)

    def test_content_changes_from_shot_to_shot(self):
        bars = ",".join(f"drawbox=0:{y}:160:24:black:fill:enable='lt(n,41)'" for y in (0, 66))
        result = detect(filtered(bars))
        self.assert_the_edit(result)
        self.assert_content(result["shots"][0], 0, 24 / 90, 1, 42 / 90)
        self.assert_content(result["shots"][1], 0, 0, 1, 1)

    def test_repeated_frames(self):
        for repeats in 2, 3, 10:
            with self.subTest(repeats=repeats):
                self.assert_the_edit(detect(filtered(f"fps={25 * repeats}")), repeats)

    def test_a_cut_between_two_steps_is_on_its_frame(self):
        for dropped in range(1, 5):
            result = detect(filtered(f"fps=125,trim=start_frame={dropped},setpts=PTS-STARTPTS"), "--stats", "stats.csv")
            self.assertEqual(spans(result)[0], ("cut", 205 - dropped, 205 - dropped))
            frames = [int(line.split(",")[0]) for line in Path("stats.csv").read_text().splitlines()[1:]]
            self.assertEqual(frames, list(range(result["video"]["frames"])))

    def test_a_range_finds_what_a_whole_run_does(self):
        bars = ",".join(f"drawbox=0:{y}:160:24:black:fill:enable='lt(mod(n,420),181)'" for y in (0, 66))
        video = filtered(f"{bars},fps=50", f"-stream_loop 4 -i {edit()}")
        whole = [each for each in detect(video)["transitions"] if 861 < each["start_frame"] < 1101]
        self.assertGreaterEqual(len(whole), 2)
        self.assertEqual(detect(video, "--start-frame", 861, "--end-frame", 1101)["transitions"], whole)


class Inserts(unittest.TestCase):
    """A picture that comes back after another is no flash."""

    def cuts(self, shown_when):
        graph = f"mandelbrot=s=160x90:r=25[insert];[in][insert]overlay=enable='{shown_when}',trim=end_frame=120"
        video = filtered(graph, "-f lavfi -i testsrc2=s=160x90:r=25")
        return [start for _, start, _ in spans(detect(video))]

    def test_a_short_insert_is_a_shot(self):
        for length in 4, 6, 9:
            with self.subTest(length=length):
                self.assertEqual(self.cuts(f"between(n,50,{49 + length})"), [50, 50 + length])

    def test_two_shots_in_turns(self):
        self.assertEqual(self.cuts("between(n,40,79)*lt(mod(n,8),4)"), list(range(40, 80, 4)))


class Blanks(unittest.TestCase):
    def test_black_with_a_mark_is_blank(self):
        for mark in "140:6:12:6", "6:74:16:8", "60:78:40:5":
            with self.subTest(mark=mark):
                video = filtered(f"drawbox=c=black:t=fill:enable='between(n,41,99)',drawbox={mark}:white:fill")
                self.assertEqual(clean_ranges("detect", video), [(0, 41), (100, 140)])

    def test_a_title_on_black_is_not_blank(self):
        video = filtered("drawbox=c=black:t=fill:enable='gte(n,41)',drawbox=70:40:20:5:white:fill")
        self.assertEqual(clean_ranges("detect", video), [(0, 41), (41, 140)])

    def test_no_clean_range_holds_a_dropout_even_from_a_saved_result(self):
        video = filtered("fps=50,drawbox=c=black:t=fill:enable='eq(n,31)'")
        shotseg("detect", video, "--min-shot", "20f", "-o", "dropout.json")
        self.assertEqual(clean_ranges("export", "dropout.json")[:2], [(0, 31), (32, 82)])


class SecondLook(unittest.TestCase):
    TAKE = "-f lavfi -i mandelbrot=s=160x90:r=25:start_scale=0.4,trim=end_frame=80"

    def test_night_mode_is_no_cut(self):
        night = "enable='gte(n,40)'"
        video = filtered(f"hue=s=0:{night},eq=gamma=1.6:brightness=0.1:{night},vignette={night}", self.TAKE)
        self.assertEqual(spans(detect(video)), [])

    def test_a_rolling_picture_is_no_cut(self):
        roll = "pad=160:98,split[a][b];[a][b]vstack,crop=160:90:0:'if(between(n,30,55),mod((n-29)*98*4/27,98),0)'"
        self.assertEqual(spans(detect(filtered(roll, self.TAKE))), [])

    def slides(self, pages):
        """Each page is a list of words, as (x, y, width), and lasts 25 frames."""
        words = [
            f"drawbox={x}:{y}:{width}:2:0x808080:fill:enable='eq(floor(n/25),{index})'"
            for index, page in enumerate(pages)
            for x, y, width in page
        ]
        source = f"-f lavfi -i color=white:s=320x180:r=25:d={len(pages)}"
        return spans(detect(filtered(",".join(["drawbox=0:0:320:30:blue:fill", *words]), source)))

    def test_slides_that_differ_in_a_line_are_shots(self):
        first, second = [(30, 60, 20), (70, 60, 30), (120, 60, 14)], [(44, 60, 24), (96, 60, 22), (130, 60, 20)]
        self.assertEqual(self.slides([first, second, first]), [("cut", 25, 25), ("cut", 50, 50)])

    def test_a_keyframe_that_sharpens_a_slide_is_no_new_slide(self):
        lines = ",".join(f"drawtext=text=The same words stay:x=14:y={y}:fontsize=28" for y in (30, 60))
        first_gop_coarse = "-preset veryfast -g 50 -x264-params zones=0,49,q=36/50,99,q=20"
        ffmpeg(f"-f lavfi -i color=white:s=256x144:r=25:d=4 -vf '{lines}' {first_gop_coarse} slide.mp4")
        self.assertEqual(spans(detect("slide.mp4")), [])

    def test_a_line_that_is_added_is_no_new_slide(self):
        first = [(30, 60, 20), (70, 60, 30), (120, 60, 14)]
        self.assertEqual(self.slides([first, [*first, (44, 80, 24), (96, 80, 22)]]), [])


if __name__ == "__main__":
    unittest.main()
