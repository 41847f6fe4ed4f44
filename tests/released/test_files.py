"""What each release wrote is still read, and means the same."""

import json
import os
import shutil
import tempfile
import unittest
from pathlib import Path

from harness import shots_of, shotseg, tree

RELEASED = Path(__file__).resolve().parent
SCRATCH = Path.cwd()


def read(path):
    return json.loads(Path(path).read_text())


def outputs(folder):
    return {name: content for name, content in tree(folder).items() if ".shotseg" not in name}


class Release(unittest.TestCase):
    version = None

    def setUp(self):
        os.chdir(tempfile.mkdtemp(dir=SCRATCH))
        shutil.copytree(RELEASED / self.version, ".", dirs_exist_ok=True)
        shutil.copy(RELEASED / "1.0/sample.mp4", ".")

    def assert_holds(self, new, old, place="the file"):
        """Every field of the old JSON is in the new, with the same value."""
        if isinstance(old, dict):
            for key, value in old.items():
                self.assertIn(key, new, place)
                self.assert_holds(new[key], value, f"{place}.{key}")
        elif isinstance(old, list):
            self.assertEqual(len(new), len(old), place)
            for index, value in enumerate(old):
                self.assert_holds(new[index], value, f"{place}[{index}]")
        else:
            self.assertEqual(new, old, place)

    def assert_comes_back(self, *names):
        for name in names:
            self.assert_holds(json.loads(shotseg("export", name, "-f", "json").stdout), read(name), name)

    def assert_finds_the_cut(self, *options):
        found = shotseg("detect", "sample.mp4", *options, "--start-frame", 45, "--end-frame", 75, "-f", "json")
        self.assertEqual(shots_of(json.loads(found.stdout)), [(45, 60), (60, 75)])

    def make_archive(self, *names):
        Path("archive").mkdir()
        for name in names:
            os.utime(shutil.copy("sample.mp4", f"archive/{name}"), (1700000000, 1700000000))

    def restore_finished_batch(self):
        """Git keeps no times, so the results get back those that their records state."""
        for path in Path("finished/.shotseg/records").glob("*/*"):
            path.write_text(path.read_text().replace("/tmp/frozen", os.getcwd()))
            record = read(path)
            nanoseconds = int(record["stamp"].split()[1].replace(".", ""))
            os.utime(f"finished/{record['name']}.json", ns=(nanoseconds, nanoseconds))


class Release10(Release):
    version = "1.0"

    def test_results(self):
        self.assert_comes_back("result.json", "corrected.json", "signature.json")
        from_csv = json.loads(shotseg("export", "result.csv", "-f", "json").stdout)
        self.assertEqual((shots_of(from_csv), len(from_csv["shots"])), (shots_of(read("result.json")), 6))
        self.assertIn("holds corrections", shotseg("detect", "sample.mp4", "-o", "corrected.json", status=1).stderr)

    def test_a_signature(self):
        found = json.loads(shotseg("find", "sample.mp4", "--frame", 80, "signature.json", "-f", "json").stdout)
        self.assertEqual(found["images"][0]["shots"][0]["shot"], 2)

    def test_a_manifest(self):
        limits = ["--trim-transitions", "--min-length", "2s", "--max-length", "3s", "--preset", "ultrafast"]
        shotseg("split", "sample.mp4", "--shots", "result.json", "-o", "clips", *limits)
        self.assert_holds(read("clips/manifest.json"), read("manifest.json"))
        rows = [row.split(",")[:10] for row in Path("clips/manifest.csv").read_text().splitlines()]
        self.assertEqual(rows, [row.split(",") for row in Path("manifest.csv").read_text().splitlines()])

    def test_models(self):
        for profile in ("default", "paper"):
            self.assert_finds_the_cut("--profile", profile, "--model", f"{profile}.model")

    def test_a_finished_batch(self):
        self.make_archive("a.mp4", "b.mp4")
        self.restore_finished_batch()
        before = outputs("finished")
        said = shotseg("batch", "archive", "-o", "finished", "--end-frame", 100, "--format", "csv").stderr
        self.assertIn("2 needed no work", said)
        self.assertIn("kept 2 older results", said)
        self.assertEqual(outputs("finished"), before)

    def test_a_half_finished_batch_whose_archive_has_moved(self):
        self.make_archive("a.mp4", "b.mp4")
        before = read("half/a.mp4.json")
        self.assertIn(
            "2 done", shotseg("batch", "archive", "-o", "half", "--end-frame", 100, "--profile", "paper").stderr
        )
        for key in ("shots", "settings", "run"):
            self.assertEqual(read("half/a.mp4.json")[key], before[key])
        self.assertEqual(read("half/b.mp4.json")["video"]["frames"], 100)
        self.assertIn("videos 2", shotseg("report", "half").stderr)


class Release11(Release):
    version = "1.1"

    def setUp(self):
        super().setUp()
        for path in [*Path().rglob("*-Scene-*"), *Path().rglob("*-Sheet-*")]:  # stored by their names alone
            path.write_text(path.name)

    def test_results(self):
        self.assert_comes_back("result.json", "corrected.json", "described.json")
        shots = json.loads(shotseg("export", "corrected.csv", "-f", "json").stdout)["shots"]
        self.assertEqual((shots[0]["title"], shots[1]["note"]), ("Bay, wide", '=check the "card"'))

    def test_ranges(self):
        limits = ["--min-seconds", 2, "--max-seconds", 3, "--margin-frames", 2]
        old = read("ranges.json")
        for clip in old["clips"]:  # these are measured anew, and the result's confidences are rounded
            del clip["motion"], clip["brightness"], clip["sharpness"]
        self.assert_holds(json.loads(shotseg("export", "result.json", "-f", "clips", *limits).stdout), old)

    def test_a_model(self):
        self.assert_finds_the_cut("--model", "default.model")

    def test_clips_and_a_storyboard_are_known_without_a_list(self):
        Path("board/stills/sample-Scene-009-01.jpg").write_text("mine")
        shotseg("split", "sample.mp4", "--end-frame", 50, "-o", "clips", "--force", "--copy")
        shotseg("storyboard", "sample.mp4", "--end-frame", 50, "-o", "board")
        self.assertEqual(
            sorted(outputs("clips")), ["clips/manifest.csv", "clips/manifest.json", "clips/sample-Scene-001.mp4"]
        )
        self.assertEqual(sorted(os.listdir("board/stills")), ["sample-Scene-001-01.jpg", "sample-Scene-009-01.jpg"])

    def test_a_finished_batch_is_kept_and_then_redone(self):
        self.make_archive("a.mp4")
        self.restore_finished_batch()
        before, batch = outputs("finished"), ["batch", "archive", "-o", "finished"]
        said = shotseg(*batch, "--end-frame", 100, "--format", "csv", "--storyboard", "--clips").stderr
        self.assertIn("1 needed no work", said)
        self.assertEqual(outputs("finished"), before)
        Path("finished/a.mp4.vtt").write_text("mine")
        shotseg(*batch, "--end-frame", 50, "--format", "csv")
        self.assertEqual(sorted(outputs("finished")), [f"finished/a.mp4.{kind}" for kind in ("csv", "json", "vtt")])


if __name__ == "__main__":
    unittest.main()
