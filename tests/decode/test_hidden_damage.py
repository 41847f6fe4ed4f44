"""Damage that FFmpeg's decoders pass over in silence gives status 3."""

import unittest
from pathlib import Path

from harness import ffmpeg, probe, shotseg, three_shots

X265 = "-c:v libx265 -preset ultrafast -x265-params log-level=none:pools=1:keyint=50:scenecut=0:bframes=0"
X264 = "-c:v libx264 -preset ultrafast -g 50 -sc_threshold 0"


class HiddenDamage(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.videos = [three_shots("hevc.mp4", X265), three_shots("h264.mp4", X264)]

    def check_damaged(self, path):
        for options in ([], ["--threads", 1], ["--fast"]):
            self.assertIn("damaged", shotseg("detect", path, *options, status=3).stderr)

    def test_a_lost_frame_that_others_are_built_on(self):
        for video in self.videos:
            shotseg("detect", video)
            for lost in (20, 50):  # the second is a keyframe
                with self.subTest(video=video, lost=lost):
                    ffmpeg(f"-i {video} -c copy -bsf:v 'noise=amount=0:drop=eq(n\\,{lost})' lost.mkv")
                    self.check_damaged("lost.mkv")

    def test_packets_lost_from_a_transport_stream(self):
        for video in self.videos:
            with self.subTest(video):
                ffmpeg(f"-i {video} -c copy whole.ts")
                positions = [int(packet["pos"]) for packet in probe("whole.ts", "packet=pos")["packets"]]
                data = Path("whole.ts").read_bytes()
                Path("holed.ts").write_bytes(data[: positions[70]] + data[positions[73] :])
                self.check_damaged("holed.ts")

    def test_an_hevc_slice_that_breaks_off(self):
        keyframe = probe("hevc.mp4", "packet=pos,size")["packets"][50]
        data = bytearray(Path("hevc.mp4").read_bytes())
        start = int(keyframe["pos"]) + int(keyframe["size"]) // 4
        data[start : start + 200] = b"\xff" * 200
        Path("broken.mp4").write_bytes(data)
        self.check_damaged("broken.mp4")


if __name__ == "__main__":
    unittest.main()
