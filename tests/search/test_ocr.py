"""--describe ocr on drawn slates, captions and pictures without words."""

import os
import subprocess
import unittest
from pathlib import Path

from cases import SHOTSEG, printed_json, skip_module
from harness import ffmpeg, result, save, shotseg

FONT = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"


def words(text, colour, y, size=28, more=""):
    return f"drawtext=fontfile={FONT}:text='{text}':fontcolor={colour}:fontsize={size}:x=40:y={y}{more}"


def draw_film():
    """Five frames a second. The last shot lasts twelve seconds, and has its caption for three of them."""
    shots = [
        (1, "color=0x202020", words("HARBOUR LIGHTS", "white", 80, 44), words("Reel 27 Take 3", "white", 170)),
        (1, "mandelbrot", words("Maria Okafor reporting", "white", 290, more=":borderw=2")),
        (1, "color=white", words("Quarterly results", "navy", 40, 36), words("Exports rose by 12 percent", "black", 150, 18)),
        (1, "life=seed=1:mold=10", "null"),
        (1, "smptebars", "null"),
        (12, "color=0x406040", words("Lisbon at night", "yellow", 300, more=":enable='between(t,3,5.9)'")),
    ]  # fmt: skip
    inputs = [word for _, source, *_ in shots for word in ("-f", "lavfi", "-i", f"{source}{':' if '=' in source else '='}s=640x360:r=5")]
    graph = "".join(f"[{i}]trim=end={seconds},{','.join(filters)},format=yuv420p[s{i}];"
                    for i, (seconds, _, *filters) in enumerate(shots))  # fmt: skip
    graph += "".join(f"[s{i}]" for i in range(len(shots))) + f"concat=n={len(shots)}"
    ffmpeg([*inputs, "-filter_complex", graph, "-preset", "ultrafast", "film.mp4"])
    save(result([5, 10, 15, 20, 25], 85, "5/1", width=640, height=360))


class Ocr(unittest.TestCase):
    def test_it_reads_the_words_and_invents_none(self):
        value = printed_json("export", "film.mp4", "--shots", "shots.json", "--describe", "ocr", "--format", "json")
        self.assertEqual(
            [shot["ocr"] for shot in value["shots"]],
            ["HARBOUR LIGHTS\nReel 27 Take 3", "Maria Okafor reporting", "Quarterly results\nExports rose by 12 percent",
             "", "", "Lisbon at night"],
        )  # fmt: skip

    def test_a_missing_language_is_named(self):
        for language in ("xyz", "eng+xyz"):
            run = shotseg("detect", "film.mp4", "--describe", "ocr", "--ocr-language", language, status=1)
            self.assertRegex(run.stderr, r"\Ashotseg: Tesseract has no data for the language 'xyz'.*\n\Z")

    def test_other_work_does_not_load_tesseract(self):
        def libraries(*arguments):
            environment = {**os.environ, "LD_DEBUG": "files"}
            return subprocess.run([SHOTSEG, "detect", "film.mp4", "--end-frame", "2", *arguments], env=environment,
                                  capture_output=True, text=True, check=True).stderr  # fmt: skip

        self.assertNotIn("libtesseract", libraries())
        self.assertIn("libtesseract", libraries("--describe", "ocr"))


refusal = subprocess.run([SHOTSEG, "detect", "none.mp4", "--describe", "ocr"], capture_output=True, text=True).stderr
if "built without it" in refusal or not Path(FONT).exists():
    skip_module("this shotseg has no Tesseract, or DejaVu Sans is missing")
draw_film()
unittest.main()
