"""Short files on NVDEC decoders that are kept from file to file give what the cores give."""

import subprocess
import unittest
from pathlib import Path

from cases import SHOTSEG, FolderTest, load, printed_json, skip_module
from harness import ffmpeg

X264, X265 = "-c:v libx264 -preset veryfast", "-c:v libx265 -preset ultrafast -x265-params log-level=none"
PLAIN = {
    "1-wide.mp4": ("1280x530", X264),
    "2-alike-when-coded.mp4": ("1280x532", X264),
    "3-small.mkv": ("256x144", f"{X264} -bf 0"),
    "4-upright.mp4": ("1080x1920", X264),
    "5-full-range.mp4": ("640x360", f"{X264} -pix_fmt yuvj420p"),
    "6-open.mp4": ("854x480", f"{X264} -g 10 -x264-params open-gop=1:slices=3"),
    "7-baseline.mkv": ("1920x1080", f"{X264} -profile:v baseline"),
}
DECLINED = {
    "interlaced.mp4": ("720x576", f"{X264} -flags +ildct"),
    "hevc-ten-bits.mp4": ("640x360", f"{X265} -pix_fmt yuv420p10le"),
    "stream.ts": ("640x360", X264),
    "lost-packet.mp4": ("640x360", f"{X264} -bf 0 -bsf:v noise=amount=0:drop=eq(n\\,10)"),
}


def draw(name, size, encoding):
    graph = f"testsrc2=s={size}:d=1[a];smptebars=s={size}:d=1[b];[a][b]concat"
    ffmpeg(["-filter_complex", graph, "-pix_fmt", "yuv420p", *encoding.split(), f"in/{name}"])


def setUpModule():
    ffmpeg("-f lavfi -i testsrc2=d=0.2 probe.avi")
    if subprocess.run([SHOTSEG, "detect", "probe.avi", "--backend", "cuda"], capture_output=True).returncode:
        skip_module("there is no GPU")


class KeptDecoders(FolderTest):
    def segment(self, decoder):
        """The results without their runs, and the names of the files that a kept decoder took."""
        subprocess.run([SHOTSEG, "batch", "in", "-o", decoder, "--decoder", decoder, "--jobs", "1"], capture_output=True)
        results = {path.name: load(path) for path in Path(decoder).glob("*.json")}
        runs = {name.removesuffix(".json"): result.pop("run") for name, result in results.items()}
        return results, {name for name, run in runs.items() if run["nvdec_frames"] and not run["chunks"]}

    def test_one_decoder_takes_every_size_and_leaves_odd_files_to_ffmpeg(self):
        Path("in").mkdir()
        for name, recipe in (PLAIN | DECLINED).items():
            draw(name, *recipe)
        ffmpeg("-ss 0.3 -i in/1-wide.mp4 -c copy in/8-edit-list.mp4")
        spoilt = bytearray(Path("in/1-wide.mp4").read_bytes())
        spoilt[3000:6000] = bytes(range(1, 251)) * 12  # within the first picture
        Path("in/spoilt.mp4").write_bytes(spoilt)

        on_cores, _ = self.segment("cpu")
        on_nvdec, kept = self.segment("nvdec")
        self.assertEqual(kept, {*PLAIN, "8-edit-list.mp4"})
        self.assertFalse(on_nvdec["lost-packet.mp4.json"]["complete"])
        self.assertEqual(on_nvdec.keys(), on_cores.keys())
        for name, output in on_cores.items():
            with self.subTest(name):
                self.assertEqual(on_nvdec[name], output)
        for name in ("1-wide.mp4", "hevc-ten-bits.mp4"):  # clips have the measures of frames at full size
            clips = [printed_json("detect", f"in/{name}", "-f", "clips", "--decoder", way) for way in ("cpu", "nvdec")]
            self.assertEqual(*clips)


if __name__ == "__main__":
    unittest.main()
