"""What is left undecoded, with --fast and in JPEG 2000, keeps every cut on its frame, for any number of threads."""

import json
import unittest
from pathlib import Path

from harness import ffmpeg, shotseg

FRAMES, CUTS = 240, [37, 89, 95, 160]
X265 = "-c:v libx265 -preset ultrafast -crf 18 -x265-params log-level=none:pools=1:keyint=60:scenecut=0:open-gop=0"


def detect(path, *options, **more):
    result = json.loads(shotseg("detect", path, "-f", "json", "--stats", "stats.csv", *options, **more).stdout)
    return result, Path("stats.csv").read_text()


def cuts_of(result):
    return [transition["start_frame"] for transition in result["transitions"]]


def still_shots(path, flags, size="128x72"):
    """Three shots each hold a corner of one picture, in a hue of its own. A card of six frames interrupts the second."""
    corner = "if(lt(n,37),0,if(lt(n,160),1,3))"
    picture = f"mandelbrot=s=512x288:start_scale=0.1,trim=end_frame=1,loop={FRAMES - 1}:1,setpts=N/25/TB"
    crop = f"crop=256:144:'mod({corner},2)*256':'floor({corner}/2)*144',hue=h='90*{corner}'"
    card = "testsrc2=s=256x144:d=0.04[card];[shots][card]overlay=enable='between(n,89,94)'"
    graph = f"{picture},{crop}[shots];{card},scale={size},setsar=1"
    ffmpeg(["-filter_complex", graph, "-r", "25", *flags.split(), path])
    return path


class Shortcuts(unittest.TestCase):
    def check_fast(self, path, least_skipped):
        result, stats = detect(path, "--fast", "--threads", 1)
        self.assertEqual((result["video"]["frames"], cuts_of(result)), (FRAMES, CUTS))
        self.assertGreater(result["run"]["skipped_frames"], least_skipped)
        self.assertEqual(detect(path, "--fast", "--threads", 4)[1], stats)

    def test_long_gops_lose_their_calm_tails(self):
        for path, flags in {
            "h264.mp4": "-c:v libx264 -preset ultrafast -pix_fmt yuv420p -g 60 -sc_threshold 0",
            "b-frames.ts": "-c:v libx264 -preset ultrafast -pix_fmt yuv420p -bf 3 -g 60 -sc_threshold 0",
            "hevc.mkv": f"-pix_fmt yuv420p {X265}",
            "vp9.webm": "-c:v libvpx-vp9 -pix_fmt yuv420p -deadline realtime -cpu-used 8 -g 60 -crf 20 -b:v 0",
        }.items():
            with self.subTest(path):
                self.check_fast(still_shots(path, flags), 30)

    def test_keyframes_alone_are_decoded_where_they_change(self):
        for path, flags in {"prores.mov": "-c:v prores -profile:v 0 -pix_fmt yuv422p10le", "ffv1.mkv": "-c:v ffv1 -g 1"}.items():
            with self.subTest(path):
                self.check_fast(still_shots(path, flags), 160)

    def test_mpeg2_at_a_lower_resolution(self):
        # A program stream gives no time to most small frames, and those are all decoded.
        for path, least_skipped in {"mpeg2.ts": 100, "mpeg2.mpg": 20}.items():
            with self.subTest(path):
                self.check_fast(still_shots(path, "-c:v mpeg2video -bf 2 -q:v 4", "256x144"), least_skipped)

    def test_jpeg2000_gives_one_result_by_every_route(self):
        shots = "testsrc2=s=512x288:d=0.4[a];smptebars=s=512x288:d=0.4[b];[a][b]concat"
        ffmpeg(f"-filter_complex '{shots}' -c:v jpeg2000 -q:v 30 -pix_fmt yuv420p j2k.mkv")
        result, stats = detect("j2k.mkv")
        self.assertEqual((result["video"]["width"], cuts_of(result)), (512, [10]))
        described, described_stats = detect("j2k.mkv", "--describe", "motion")
        with open("j2k.mkv", "rb") as pipe:
            piped, piped_stats = detect("-", "--describe", "motion", stdin=pipe)
        self.assertEqual((described_stats, piped_stats), (stats, stats))
        self.assertEqual(piped["shots"], described["shots"])
        self.assertEqual(cuts_of(detect("j2k.mkv", "--crop", "256:144:256:144")[0]), [10])


if __name__ == "__main__":
    unittest.main()
