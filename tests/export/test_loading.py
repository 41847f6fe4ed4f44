"""Saved results as people and spreadsheets leave them give the same shots, or a message that says why not."""

import json
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from harness import SLOWING, X264, numbered_video, result, save, shots_of, shotseg

SHOTS = [(0, 1250), (1250, 2000), (2000, 2151)]
CLEAN = """Timecode List:,00:00:50.000,00:01:20.000
Scene Number,Start Frame,Start Time (seconds),End Frame,End Time (seconds)
1,1,0.000,1250,50.000
2,1251,50.000,2000,80.000
3,2001,80.000,2151,86.040
"""
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
LINES = CLEAN.splitlines()
SAME = {
    "excel": b"\xef\xbb\xbf" + CLEAN.replace("\n", ",,\r\n").replace(".000", "").encode() + b",,,\r\n",
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "old mac": CLEAN.replace("\n", "\r").encode(),
    "german": re.sub(r";(\d)(\d{3});", r";\1.\2;", GERMAN).encode(),
    "french": re.sub(r";(\d)(\d{3});", ";\\1\u202f\\2;", GERMAN).encode(),
    "french on windows": re.sub(r";(\d)(\d{3});", ";\\1\xa0\\2;", GERMAN).encode("cp1252"),
    "thousands": re.sub(r",(\d)(\d{3}),", r',"\1,\2",', CLEAN).encode(),
    "three decimals": re.sub(r",(\d+),", r",\1.000,", CLEAN).encode(),
    "title, notes and total": (
        "Caf\xe9 scenes\n\n" + CLEAN.upper().replace("\n", ",\xe9\n") + "Total,3253,130,5401,216\n"
    ).encode("cp1252"),
    "sorted": "\n".join([LINES[1], *reversed(LINES[2:])]).encode(),
    "reordered": "\n".join(", ".join(reversed(line.split(","))) for line in LINES).encode(),
    "a lost time": CLEAN.replace("2,1251,50.000", "2,1251,#REF!").encode(),
}
REFUSED = {
    "row 4: Start Frame is 'n/a'": CLEAN.replace("1251", "n/a"),
    "row 4: End Frame is '2000.5'": CLEAN.replace("2000", "2000.5").replace("\n", "\r\n"),
    "row 4: Start Frame is ''": CLEAN.replace("1251,50.000,2000", ",50.000,"),
    "row 3: Start Frame is '0'": CLEAN.replace("1,1,", "1,0,"),
    "rows 3 and 4 overlap": CLEAN.replace("1251", "1240"),
    "row 5: End Frame is before": CLEAN.replace("2151", "2000"),
    "lists no shots": "\n".join(LINES[:2]),
    "'End Frame'": CLEAN.replace("End Frame", "Ende"),
    "the ends seem to be included": "start_frame,end_frame\n1,50\n51,100\n",
    "are of different videos": "source,start_frame,end_frame\na.mp4,0,50\nb.mp4,60,90\n",
    "is empty": "\n",
    "add --frame-rate": "Start Frame,End Frame\n1,50\n",
    "line 1: not valid JSON": '{"format": "shotseg/1",',
    "this version reads shotseg/1": '{"format": "shotseg/2"}',
    "shots[1] overlaps": json.dumps({**result([], 9), "shots": [{"start_frame": 0, "end_frame": 5}] * 2}),
    "transitions[0] is not where": json.dumps({**result([5], 9), "transitions": result([6], 9)["transitions"]}),
    "video.frame_rate must be": json.dumps(result([], 9, frame_rate="fast")),
}


def load(content, *options):
    Path("list.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return json.loads(shotseg("export", "list.csv", "-f", "json", *options).stdout)


class Loading(unittest.TestCase):
    def test_spreadsheets_change_nothing(self):
        for name, content in SAME.items():
            with self.subTest(name):
                value = load(content)
                self.assertEqual(
                    (shots_of(value), value["video"]["frame_rate"], value["warnings"]), (SHOTS, "25/1", [])
                )

    def test_faults_are_named(self):
        for cause, content in REFUSED.items():
            Path("list.csv").write_bytes(content.encode())
            said = shotseg("export", "list.csv", status=1).stderr
            self.assertIn("list.csv: ", said)
            self.assertIn(cause, said)

    def test_a_huge_file_is_refused_unread(self):
        with open("huge.json", "wb") as huge:
            huge.truncate(1 << 32)
        self.assertIn("past the limit", shotseg("export", "huge.json", status=1).stderr)

    def test_rows_that_were_deleted_or_changed(self):
        self.assertEqual(shots_of(load("\n".join(LINES[:3] + LINES[4:]))), [SHOTS[0], SHOTS[2]])
        moved = load(CLEAN.replace("1250", "1260").replace("1251", "1261"))
        self.assertEqual((moved["shots"][1]["start_frame"], moved["shots"][1]["start_time"]), (1260, 50.4))
        self.assertIn("row 3: its seconds do not match", moved["warnings"][0])
        longer = load(CLEAN.replace("2151", "2100"))
        self.assertEqual((longer["video"]["frame_rate"], longer["shots"][2]["end_time"]), ("25/1", 84))

    def test_columns_named_as_in_json_count_as_json_does(self):
        own = "shot,start_frame,end_frame,start_time,end_time\n1,0,50,0,2\n2,50,100,2,4\n"
        self.assertEqual(shots_of(load(own)), [(0, 50), (50, 100)])
        renamed = "scene_number,start_frame,end_frame\n1,1,50\n2,51,100\n"
        self.assertEqual(shots_of(load(renamed, "--frame-rate", 25)), [(0, 50), (50, 100)])

    def test_frames_that_were_edited_without_their_times_count(self):
        value = result([50], 150)
        value["shots"][0]["end_frame"] = value["shots"][1]["start_frame"] = 51
        value["transitions"][0].update(start_frame=51, end_frame=51)
        run = shotseg("export", save(value), "-f", "json")
        self.assertEqual(json.loads(run.stdout)["shots"][1]["start_time"], 2.04)
        self.assertIn("shots[0]: its times do not match its frames", run.stderr)

    def test_at_a_variable_rate_such_an_edit_is_refused(self):
        value = json.loads(shotseg("export", save(result([50], 150, variable_rate=True)), "-f", "json").stdout)
        value["shots"][0]["end_frame"] = value["shots"][1]["start_frame"] = 51
        value["transitions"][0].update(start_frame=51, end_frame=51)
        self.assertIn("changed without their times", shotseg("export", save(value), status=1).stderr)

    def test_rates_are_recovered_from_the_times(self):
        for rate in ("24000/1001", "24/1", "30000/1001", "60/1", "18/1", "25/2"):
            self.assertEqual(
                load(shotseg("export", save(result([70], 200, rate)), "-f", "csv").stdout)["video"]["frame_rate"], rate
            )
        self.assertEqual(load("Start Frame,End Frame\n1,50\n", "--frame-rate", 50)["video"]["duration"], 1)

    def test_lists_of_a_variable_rate_video_land_on_its_frames(self):
        video = numbered_video("vfr.mkv", flags=f"{SLOWING} {X264}")  # in MP4, FFmpeg 7 would hide the last frame
        ours = shotseg("export", video, "--shots", save(result([29, 100], 150)), "-f", "csv").stdout
        theirs = "Start Frame,Start Time (seconds),End Frame,End Time (seconds)\n1,0,12,1.160\n13,1.160,86,8.000\n87,8.000,150,13.920\n"
        for content in (ours, theirs):
            self.assertEqual(shots_of(load(content, video)), [(0, 29), (29, 100), (100, 150)])

    def test_pyscenedetects_own_list(self):
        numbered_video("film.mp4")
        subprocess.run(
            "scenedetect -q -i film.mp4 -m 0 time -s 11 detect-content -t 15 --filter-mode suppress list-scenes".split(),
            check=True,
        )
        rows = [line.split(",") for line in Path("film-Scenes.csv").read_text().splitlines()[2:]]
        self.assertGreater(len(rows), 2)
        self.assertEqual(
            shots_of(load(Path("film-Scenes.csv").read_text(), "film.mp4")), [(int(r[1]) - 1, int(r[4])) for r in rows]
        )

    def test_a_result_finds_its_video_and_refuses_another(self):
        shotseg("export", numbered_video("film.mp4"), "--shots", save(result([29], 150)), "-o", "film.json")
        Path("moved").mkdir()
        for name in ("film.mp4", "film.json"):
            shutil.move(name, "moved")
        shotseg("storyboard", "--shots", "moved/film.json", "-o", "board")
        self.assertIn(
            "another video", shotseg("export", numbered_video("short.mp4", 100), "moved/film.json", status=1).stderr
        )
        self.assertIn("another file", shotseg("export", numbered_video("proxy.mkv"), "moved/film.json").stderr)


if __name__ == "__main__":
    unittest.main()
