"""A build with every optional library turned off finds cuts, and names the library when asked for more."""

import json
import os
import subprocess
import tarfile
import unittest
from pathlib import Path

from harness import shots_of, shotseg, three_shots

FEATURES = ("CUDA", "LIBARCHIVE", "LIBCSV", "PANGO", "SQLITE", "TESSERACT", "TURBOJPEG", "WEBP")


def output_of(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def setUpModule():
    options = [f"-DSHOTSEG_{name}=OFF" for name in (*FEATURES, "TESTS")]
    options += ["-DSHOTSEG_WERROR=ON", "-DCMAKE_C_FLAGS_RELEASE=-O0"]
    output_of("cmake", "-S", os.environ["SHOTSEG_SOURCE"], "-B", "build", "-G", "Ninja", *options)
    subprocess.run(["ninja", "-C", "build", "--quiet", "-j2", "shotseg"], check=True)
    os.environ["SHOTSEG"] = os.path.abspath("build/shotseg")
    three_shots("film.mp4", size="96x54")
    shotseg("detect", "film.mp4", "-o", "film.json", "-o", "film.csv")


class MinimalBuild(unittest.TestCase):
    def refuses(self, library, *arguments):
        self.assertIn(f"needs {library}, and this shotseg was built without it", shotseg(*arguments, status=1).stderr)

    def test_it_uses_nothing_of_the_optional_libraries(self):
        headers = output_of("ninja", "-C", "build", "-t", "deps")
        self.assertRegex(headers, r"/usr/\S*/jansson.h")
        self.assertNotRegex(headers, r"/usr/\S*/(pango|cairo|fontconfig|turbojpeg|webp|archive|csv)\b")
        needed = output_of("readelf", "--dynamic", "build/shotseg")
        self.assertIn("libjansson", needed)
        self.assertNotRegex(needed, r"lib(pango|cairo|fontconfig|turbojpeg|webp|archive|csv)")

    def test_it_finds_the_cuts(self):
        self.assertEqual(shots_of(json.loads(Path("film.json").read_text())), [(0, 50), (50, 100), (100, 150)])

    def test_pictures_name_their_library(self):
        for image_format, library in (("jpg", "TurboJPEG"), ("webp", "libwebp"), ("png", "Pango")):
            self.refuses(library, "storyboard", "film.mp4", "-o", image_format, "--image-format", image_format)

    def test_reading_csv_names_its_library(self):
        self.refuses("libcsv", "export", "film.csv", "-o", "again.json")

    def test_ocr_names_its_library(self):
        run = shotseg("detect", "film.mp4", "--describe", "ocr", status=2)
        self.assertIn("needs Tesseract, and this shotseg was built without it", run.stderr)

    def test_a_search_does_without_an_index(self):
        run = shotseg("search", "00:00:02:10", ".")
        self.assertIn("shot 2", run.stdout)
        self.assertIn("needs SQLite, and this shotseg was built without it", run.stderr)

    def test_an_archive_names_its_library(self):
        with tarfile.open("shard.tar", "w") as shard:
            shard.add("film.mp4")
        self.refuses("libarchive", "detect", "shard.tar/film.mp4")


unittest.main()
