"""`shotseg search`: what it finds, that its index never changes the answer, and what it makes of the hits."""

import csv
import os
import random
import shutil
import sqlite3
import subprocess
import unittest
from contextlib import closing
from pathlib import Path
from xml.etree import ElementTree

import opentimelineio as otio
from cases import SHOTSEG, FolderTest, load, printed_json
from harness import ODD_NAME, X264, numbered_video, numbers_in, result, save, shotseg, three_shots

INDEX = Path("results/.shotseg/search-1.sqlite")


def worded(path, /, *shots, rate="25/1", **video):
    """A result with a shot of ten frames for each dictionary of fields."""
    value = result(range(10, 10 * len(shots), 10), 10 * len(shots), rate, **{"path": f"{Path(path).stem}.mp4", **video})
    for shot, fields in zip(value["shots"], shots, strict=True):
        shot.update(fields)
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    return save(value, path)


def found(words, *places, **options):
    answer = printed_json("search", "--format", "json", "--", words, *(places or ["results"]), **options)
    return [f"{Path(hit['result']).stem}{hit['shot']}" for hit in answer["shots"]]


def archive():
    worded(
        "results/a.json",
        {"title": "Harbour at dawn", "camera": {"move": "pan", "pan": -0.5}},
        {"note": "Café Müller, Straße 5", "camera": {"move": "pan", "pan": 0.5}},
        {"text": "We leave the\nharbour tonight. Don’t wait"},
        {"title": "harbour", "omitted": True},
        timecode="10:00:00:00",
    )
    worded(
        "results/deep/b.json",
        {"ocr": "HARBOUR LIGHTS\nTC 10:00:00:15"},
        {"text": "今日は東京に行きます नमस्ते 🎬"},
        {"title": 'cats AND dogs OR "NEAR(x y)" title:^z*', "note": "'; DROP TABLE shots; --"},
        {"blank": "black"},
        timecode="23:59:59:00",
    )


class Finding(FolderTest):
    def test_words_in_every_field(self):
        archive()
        for words, wanted in {
            "harbour": ["a1", "a3", "b1"],
            "harb": [],
            "tonight HARBOUR": ["a3"],
            '"the harbour tonight"': ["a3"],
            '"tonight harbour"': [],
            '"dawn pan"': [],
            "pan left": ["a1"],
            "cafe MULLER strasse": ["a2"],
            "don't": ["a3"],
            "東京": ["b2"],
            "京東": [],
            "नमस्ते 🎬": ["b2"],
            "black": ["b4"],
            "10:00:00:15": ["a2", "b1"],
            "10:00:00:10 pan": ["a2"],
            "00:00:00:01": ["b3"],
            "23:59:59:24": ["b3"],
        }.items():
            with self.subTest(words):
                self.assertEqual(found(words), wanted)
                self.assertEqual(found(words, "results/a.json", "results/deep/b.json"), wanted)

    def test_what_is_typed_stays_text(self):
        archive()
        for words in ["AND", "cats OR", "NEAR(x y)", "title:^z*", '"cats', "'; DROP TABLE shots; --", "-dogs"]:
            self.assertEqual(found(words), ["b3"], words)
        for words in ["harbour OR cats", "harb*", "harbour NOT dawn", "*", '""', "%", os.fsdecode(b"\xff"), "a b " * 3000]:
            self.assertEqual(found(words), [], words)

    def test_segments_are_described(self):
        value = result([10, 20], 30)
        value["segments"] = [{"type": "bars", **value["shots"][1]}, {"type": "black", "start_frame": 28, "end_frame": 30}]
        self.assertEqual(found("black", save(value, "a.json")), [])
        self.assertEqual(found("bars", save(value, "a.json")), ["a2"])

    def test_json_csv_and_table(self):
        archive()
        hit = printed_json("search", "tonight", "results", "-f", "json")["shots"][0]
        self.assertEqual(
            hit,
            {"video": "a.mp4", "result": "results/a.json", "shot": 3, "start_frame": 20, "end_frame": 30,
             "start_time": 0.8, "end_time": 1.2, "start_timecode": "10:00:00:20", "end_timecode": "10:00:01:05",
             "text": "We leave the\nharbour tonight. Don’t wait"},
        )  # fmt: skip
        worded("results/c.json", {"title": "=tonight()\x1b[2J"}, {})
        shotseg("search", "tonight", "results", "-o", "hits.csv")
        with open("hits.csv", newline="") as table:
            rows = list(csv.DictReader(table))
        self.assertEqual((rows[0]["text"], rows[1]["title"][:2]), (hit["text"], "'="))
        table = shotseg("search", "tonight", "results").stdout
        self.assertRegex(table, r"a.mp4\n +shot 3 +10:00:00:20 +0.4 s  harbour tonight")
        self.assertNotIn("\x1b", table)

    def test_only_a_table_is_cut_short_unasked(self):
        worded("results/a.json", *[{"title": "word"}] * 130)
        run = self.assert_says("found 130 shots, and listed the first 100", "search", "word", "results")
        self.assertEqual(run.stdout.count("shot "), 100)
        self.assertEqual(len(found("word")), 130)
        answer = printed_json("search", "word", "results", "-f", "json", "--top", 2)
        self.assertEqual((answer["total"], len(answer["shots"])), (130, 2))

    def test_a_storyboards_copy_counts_once(self):
        for path in ("results/board/shots.json", "results/film.json", "results/film.storyboard/shots.json"):
            worded(path, {"text": "word"}, {}, fingerprint="0" * 32)
        self.assertEqual((found("word"), found("word", "results/board")), (["film1"], ["shots1"]))

    def test_refusals(self):
        archive()
        Path("empty").mkdir()
        self.assert_says("holds no results", "search", "x", "empty", status=1)
        self.assertEqual(list(Path("empty").iterdir()), [])
        self.assert_says("put several words between quotes", "search", "pan", "left", "results", status=2)
        self.assert_says("use --clips", "search", "pan", "results", "-o", "folder", status=2)
        self.assert_says("is a result", "search", "pan", "results", "-o", "results/deep/b.json", status=1)
        self.assert_says("no timeline to write", "search", "nothing", "results", "-o", "a.mlt", "-o", "a.csv", status=1)
        self.assertFalse(Path("a.csv").exists())


class Index(FolderTest):
    def indexed_words(self):
        with closing(sqlite3.connect(INDEX)) as index:
            return "".join(terms for (terms,) in index.execute("SELECT terms FROM words"))

    def test_it_follows_every_change(self):
        chance, truth = random.Random(7), {}
        for _ in range(40):
            name, other = chance.sample("abcd", 2)
            path = Path(f"results/{name}.json")
            action = chance.choice(["write", "write", "remove", "rename"]) if name in truth and len(truth) > 1 else "write"
            if action == "write":  # the size and the time of modification stay as they were
                truth[name] = chance.choices(["red", "tan"], k=4)
                os.utime(worded(path, *({"title": word} for word in truth[name])), (1e9, 1e9))
            elif action == "rename":
                truth[other] = truth.pop(name)
                path.rename(f"results/{other}.json")
            else:
                del truth[name]
                path.unlink()
            wanted = [f"{name}{i}" for name in sorted(truth) for i, word in enumerate(truth[name], 1) if word == "red"]
            self.assertEqual(found("red"), wanted)
        self.assertEqual(self.indexed_words().count("red"), len(wanted))

    def test_a_damaged_one_is_made_again(self):
        archive()
        found("x")
        whole = INDEX.read_bytes()
        for content in (b"", b"no database " * 500, whole[:9000], whole[:8192] + bytes(len(whole) - 8192)):
            INDEX.write_bytes(content)
            self.assertEqual([found("harbour"), found("harbour")], [["a1", "a3", "b1"]] * 2)
            self.assertIn("harbour", self.indexed_words())

    def test_one_that_cannot_be_written_costs_only_time(self):
        archive()
        found("x")
        worded("results/a.json", {}, {"title": "harbour"})
        self.assertEqual(found("harbour", file_limit=1), ["a2", "b1"])
        shutil.rmtree(INDEX.parent)
        INDEX.parent.touch()
        self.assertEqual(found("harbour"), ["a2", "b1"])

    def test_a_broken_result_is_reported_each_time(self):
        archive()
        found("x")
        Path("results/a.json").write_text(Path("results/a.json").read_text()[:200])
        Path("results/other.json").write_text("[1]")
        for _ in range(2):
            run = self.assert_says("results/a.json", "search", "harbour", "results", status=3)
            self.assertEqual((run.stdout.count("shot "), "other" in run.stderr), (1, False))

    def test_searches_at_once_agree(self):
        for number in range(20):
            worded(f"results/{number}.json", *[{"title": "word"}] * 5)
        runs = [subprocess.Popen([SHOTSEG, "search", "word", "results"], stdout=subprocess.PIPE) for _ in range(4)]
        self.assertEqual([run.communicate()[0].count(b"shot ") for run in runs], [100] * 4)

    def test_batch_and_report_keep_it_current(self):
        three_shots(ODD_NAME, size="96x54")
        Path(ODD_NAME).with_suffix(".srt").write_text("00:00:02,500 --> 00:00:03,000\nlighthouse\n")
        shotseg("batch", "-o", "results", "--describe", "text", "--", ODD_NAME)
        self.assertIn("lighthouse", self.indexed_words())
        self.assertIn("video_escaped", printed_json("search", "lighthouse", "results", "-f", "json")["shots"][0])
        path = Path("results", ODD_NAME + ".json")
        path.write_text(path.read_text().replace("lighthouse", "windmill"))
        shotseg("report", "results")
        self.assertEqual(self.indexed_words().split(), ["windmill"])
        Path(ODD_NAME).write_text("broken")
        shotseg("batch", "-o", "results", "--describe", "text", "--", ODD_NAME, status=4)
        self.assert_says("may be out of date", "search", "windmill", "results")


class Reel(FolderTest):
    """The hits are frames 10 to 19 and 30 to 39 of a video with sound, and 20 to 29 of a silent one."""

    def make(self, second_rate):
        hit = {"title": "hit <&>"}
        Path("results/other").mkdir(parents=True)
        numbered_video("results/a.mp4", 40, f"{X264} -shortest", inputs="-f lavfi -i sine")
        numbered_video("results/other/a.mp4", 40, rate=second_rate)
        worded("results/a.json", {}, hit, {}, hit, audio_tracks=1, timecode="10:00:00:00")
        worded("results/other/a.json", {}, {}, hit, {}, rate=f"{second_rate}/1", path="other/a.mp4")

    def melted(self):
        shotseg("search", "hit", "results", "-o", "a.mlt")
        consumer = ["-consumer", "avformat:melted.mkv", "vcodec=ffv1", "acodec=pcm_s16le", "real_time=0"]
        subprocess.run(["melt", "-quiet", "a.mlt", *consumer], check=True, capture_output=True)
        return numbers_in("melted.mkv")[0]

    def test_every_timeline_has_the_hits_back_to_back(self):
        self.make(25)
        self.assertEqual(self.melted(), [*range(10, 20), *range(30, 40), *range(20, 30)])
        shotseg("search", "hit", "results", "-o", "a.edl", "-o", "a.otio", "-o", "a.fcp7.xml", "-o", "a.fcpxml")
        for name, options in [("a.edl", {"rate": 25}), ("a.otio", {}), ("a.fcp7.xml", {"adapter_name": "fcp_xml"})]:
            picture, sound = otio.adapters.read_from_file(name, **options).tracks
            self.assertEqual([clip.source_range.start_time.value for clip in picture], [900010, 900030, 20], name)
            self.assertEqual((picture.duration().value, len(list(sound.find_clips()))), (30, 2), name)
        project = ElementTree.parse("a.fcpxml")
        sources = {asset.get("id"): asset[0].get("src") for asset in project.iter("asset")}
        self.assertEqual(
            [(sources[clip.get("ref")].split("results/")[1], clip.get("offset"), clip.get("start")) for clip in project.iter("asset-clip")],
            [("a.mp4", "3600s", "180002/5s"), ("a.mp4", "18002/5s", "180006/5s"), ("other/a.mp4", "18004/5s", "4/5s")],
        )  # fmt: skip

    def test_another_rate_shows_no_frame_of_another_shot(self):
        for rate in (60, 18):
            shutil.rmtree("results", ignore_errors=True)
            self.make(rate)
            numbers = self.melted()
            self.assertEqual(numbers[:20], [*range(10, 20), *range(30, 40)])
            self.assertLessEqual(set(numbers[20:]), set(range(20, 30)))
            self.assertAlmostEqual(len(numbers[20:]), 10 * 25 / rate, delta=1.9)
        self.assert_says("an EDL has one frame rate", "search", "hit", "results", "-o", "a.edl", status=1)
        shotseg("search", "hit", "results", "-o", "a.otio")
        self.assertEqual(otio.adapters.read_from_file("a.otio").tracks[0][2].source_range.start_time.rate, 18)

    def test_clips(self):
        self.make(25)
        self.assert_says("wrote 3 clips", "search", "hit", "results", "--clips", "clips")
        names = [f"clips/{clip['file']}" for clip in load("clips/manifest.json")["clips"]]
        self.assertEqual(numbers_in(*names), [list(range(first, first + 10)) for first in (10, 30, 20)])


unittest.main()
