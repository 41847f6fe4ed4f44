"""A DVD title's VOBs, or a camera's spanned files, as one video."""

import json
import tarfile
import unittest
from pathlib import Path

from harness import ffmpeg, shotseg, three_shots

X265 = "-c:v libx265 -preset ultrafast -x265-params log-level=none:pools=1"


def summary(result):
    return (
        result["video"]["frames"],
        result["video"]["duration"],
        [shot["start_frame"] for shot in result["shots"]],
    )


def detected(*arguments):
    return summary(json.loads(shotseg("detect", *arguments, "-f", "json").stdout))


class Joined(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        title = Path(three_shots("whole.vob", "-c:v mpeg2video -q:v 3 -bf 2 -f dvd", "96x64")).read_bytes()
        length = len(title) * 2 // 5 // 2048 * 2048
        cls.vobs = [f"VTS_{number}.VOB" for number in range(3)]
        for number, name in enumerate(cls.vobs):
            Path(name).write_bytes(title[number * length : (number + 1) * length])
        three_shots("whole.mp4", "-preset ultrafast -g 30 -sc_threshold 0", "96x64")
        ffmpeg("-i whole.mp4 -c copy -f segment -segment_frames 60,120 -reset_timestamps 1 GH%d.MP4")
        cls.spanned = [f"GH{number}.MP4" for number in range(3)]

    def refused(self, words, *parts):
        message = shotseg("detect", "--join", *parts, status=1).stderr
        self.assertIn(parts[-1], message)
        self.assertIn(words, message)

    def test_the_result_names_its_parts_and_a_clip_may_span_two(self):
        for name, parts in (("vobs", self.vobs), ("spanned", self.spanned)):
            with self.subTest(name):
                shotseg("detect", *parts, status=2)
                shotseg("detect", "--join", *parts, "-o", parts[1], "-f", "json", status=1)
                shotseg("storyboard", "--join", *parts, "-o", name)
                self.assertEqual(
                    summary(json.loads(Path(name, "shots.json").read_text())),
                    (150, 6, [0, 50, 100]),
                )
                shotseg(
                    "split",
                    f"{name}/shots.json",
                    "-o",
                    f"{name}-clips",
                    "--preset",
                    "ultrafast",
                )
                self.assertEqual(detected(*Path(f"{name}-clips").glob("*-002.*")), (50, 2, [0]))

    def test_members_of_an_archive_join(self):
        for archive, mode in (("s.tar", "w"), ("s.tgz", "w:gz")):
            with tarfile.open(archive, mode) as tar:
                for part in self.spanned + self.vobs:
                    tar.add(part)
            for parts in (self.spanned, self.vobs):
                self.assertEqual(
                    detected("--join", *(f"{archive}/{part}" for part in parts)),
                    (150, 6, [0, 50, 100]),
                )

    def test_a_last_part_that_is_no_video_is_refused(self):
        ffmpeg("-i whole.mp4 -c copy whole.ts")
        page = b"<html><body>404 Not Found</body></html>\n"
        for first in ("whole.ts", "whole.vob", "whole.mp4"):
            for content in (b"", bytes(5000), page, page * 500):
                with self.subTest(first=first, length=len(content)):
                    last = Path("last").with_suffix(Path(first).suffix)
                    last.write_bytes(content)
                    self.refused("", first, str(last))

    def test_parts_that_one_decoder_cannot_read_are_refused(self):
        ffmpeg(f"-i GH0.MP4 {X265} a.mp4 -s 128x96 {X265} larger.mp4 {X265}:ctu=16 settings.mp4")
        self.refused("picture size", "a.mp4", "larger.mp4")
        self.refused("encoder settings", "a.mp4", "settings.mp4")
        self.refused("codec", "a.mp4", "GH1.MP4")
        self.assertEqual(detected("--join", "a.mp4", "a.mp4"), (120, 4.8, [0, 50, 60, 110]))

    def test_h264_may_change_its_size(self):
        ffmpeg("-i GH1.MP4 -s 128x96 -preset veryfast resized.mp4")
        self.assertEqual(detected("--join", "GH0.MP4", "resized.mp4")[:2], (120, 4.8))


if __name__ == "__main__":
    unittest.main()
