"""--select, and $TITLE in the names of clips."""

import random
import unittest
from pathlib import Path

import opentimelineio as otio
from cases import FolderTest, load, printed_json
from harness import numbered_video, numbers_in, result, save, shots_of, shotseg

CUTS = [10, 25, 50, 75, 100]


def selected(text, *more, value=None):
    value = value or result(CUTS, 150, timecode="10:00:00:00")
    shots = printed_json("export", save(value), "--select", text, "--format", "json", *more)["shots"]
    return [number for number, shot in enumerate(shots, 1) if not shot.get("omitted")]


class Lists(FolderTest):
    def test_numbers_times_and_timecodes(self):
        for text, wanted in {
            "3": [3],
            " 5, 1 – 2,2": [1, 2, 5],
            "5-": [5, 6],
            "2s": [4],
            "0:01-0:03": [3, 4],
            "00:00:01.960-99s": [3, 4, 5, 6],
            "10:00:01:24": [3],
            "10:00:02:00": [4],
            "10:00:01:00-10:00:03:00,6": [3, 4, 6],
            "09:59:00:00-10:00:00:11": [1, 2],
        }.items():
            self.assertEqual(selected(text), wanted, text)
        self.assertEqual(selected("01:00:02:00", "--timecode", "01:00:00:00"), [4])

    def test_drop_frame_and_midnight(self):
        value = result([30, 60], 90, "30000/1001", timecode="00:00:59;00")
        self.assertEqual([selected(text, value=value) for text in ("00:00:59;29", "00:01:00:02")], [[1], [2]])
        self.assertEqual(selected("23:59:59:24-00:00:00:01", value=result(CUTS, 150, timecode="23:59:58:00")), [3, 4])

    def test_a_printed_time_finds_its_own_shot(self):
        cuts = sorted(random.Random(2).sample(range(1, 9000), 40))
        value = result(cuts, 9000, "24000/1001")
        times = ",".join(f"{cut * 1001 / 24000:.3f}s" for cut in cuts[::2])
        self.assertEqual(selected(times, value=value), list(range(2, 42, 2)))

    def test_stars(self):
        value = result(CUTS, 150)
        self.assert_says("no shot is starred", "export", save(value), "--select", "starred", status=2)
        value["shots"][3]["starred"] = True
        self.assertEqual(selected("starred,1", value=value), [1, 4])

    def test_what_names_no_shot_is_refused(self):
        shots = save(result(CUTS, 150, timecode="10:00:00:00"))
        for text, cause in {
            "7": "there is no shot 7; the last is 6",
            "2-9": "there is no shot 9",
            "10:00:05": "in timecode from 10:00:00:00 to 10:00:06:00",
            "01:00:00:00": "there is no shot at 01:00:00:00",
            "10:00:00:25": "there is no timecode 10:00:00:25 at 25 frames",
            "10:00:02:00-10:00:01:00": "is not after",
            **dict.fromkeys(["", "0", "3-2", "1,,2", "1.5", "1-2s", "x", "-3"], "--select takes"),
        }.items():
            self.assert_says(cause, "export", shots, f"--select={text}", "-o", "a.edl", status=2)
        self.assertFalse(Path("a.edl").exists())

    def test_a_timeline_has_no_gaps(self):
        value = result([10, 25, ("dissolve", 46, 54), 75, 100], 150, timecode="10:00:00:00", audio_tracks=1)
        for effects in ([], ["--no-cuts-only"]):
            shotseg("export", save(value), "--select", "1,3-4,6", "-o", "a.edl", "-o", "a.otio", "-o", "a.fcp7.xml", *effects)
            for timeline in (
                otio.adapters.read_from_file("a.edl", rate=25),
                otio.adapters.read_from_file("a.otio"),
                otio.adapters.read_from_file("a.fcp7.xml", "fcp_xml"),
            ):
                self.assertEqual(timeline.duration().value, 110)
                starts = [clip.source_range.start_time.value - 900000 for clip in timeline.tracks[0].find_clips()]
                self.assertEqual(starts[:2] + starts[3:], [0, 25, 100])


class Outputs(FolderTest):
    def setUp(self):
        super().setUp()
        numbered_video("film.mp4")
        self.value = result(CUTS, 150)

    def test_clips_are_named_by_their_titles(self):
        self.value["shots"][1]["title"] = "../Harbour: at\ndawn?"
        shotseg("split", save(self.value), "--select", "2,4", "--name", "$TITLE", "-o", "clips")
        names = [clip["file"] for clip in load("clips/manifest.json")["clips"]]
        self.assertEqual(names, ["_._Harbour_ at dawn_.mp4", "Shot 004.mp4"])
        self.assertEqual(numbers_in(*(f"clips/{name}" for name in names)), [list(range(10, 25)), list(range(50, 75))])

    def test_a_storyboard_shows_the_selection_and_keeps_the_whole_result(self):
        shotseg("storyboard", save(self.value), "--select", "2,5-6", "-o", "board")
        stills = sorted(path.name for path in Path("board/stills").iterdir())
        self.assertEqual(stills, [f"film-Scene-00{number}-01.jpg" for number in (2, 5, 6)])
        self.assertEqual(shots_of(load("board/shots.json")), shots_of(self.value))

    def test_a_range_may_be_given_in_timecode(self):
        numbered_video("tape.mov", 90, "-c:v mpeg4 -timecode '00:00:59;00'", "30000/1001")
        for arguments, wanted in [
            (("--start", "00:00:59;10", "--end", "00:01:00;04"), (10, 32)),
            (("--start", "00:01:00:02", "--duration", "1s"), (30, 60)),
            (("--timecode", "10:00:00:00", "--end", "10:00:01:00"), (0, 30)),
        ]:
            shots = shots_of(printed_json("detect", "tape.mov", "-f", "json", *arguments))
            self.assertEqual((shots[0][0], shots[-1][1]), wanted)
        self.assert_says("starts at timecode 00:00:59;00", "detect", "tape.mov", "--start", "00:00:10:00", status=1)
        for end, frames in [("00:00:59;10", 10), ("00:00:59;20", 20)]:
            shotseg("batch", "tape.mov", "-o", "results", "--end", end)
            self.assertEqual(shots_of(load("results/tape.mov.json"))[-1][1], frames)

    def test_a_selection_as_json_loads_again(self):
        shotseg("export", save(self.value), "--select", "3", "-o", "third.json")
        self.assertEqual(shotseg("export", "third.json", "--format", "scenes").stdout, "25 49\n")


unittest.main()
