"""Each format is read back by a program that is not ours, and every frame number is compared."""

import csv
import itertools
import json
import random
import shutil
import subprocess
import unittest
import urllib.parse
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import opentimelineio as otio
from harness import ODD_NAME, SLOWING, X264, ffmpeg, numbered_video, probe, result, save, shots_of, shotseg

TRANSITIONS = [29, ("dissolve", 45, 56), ("wipe", 70, 80), 90, ("fade", 100, 121)]
CLOCKS = [
    ("25/1", None),
    ("24000/1001", "01:00:00:00"),
    ("30000/1001", "00:59:58;02"),
    ("30000/1001", "10:00:00:00"),
    ("60000/1001", "00:09:30;00"),
    ("50/1", "00:00:10:49"),
]


def export(value, name, *options):
    shotseg("export", save(value), "-o", name, *options)
    return name


def random_result(chance, rate, timecode):
    transitions, frame = [], 0
    for _ in range(40):
        frame += chance.choice([1, 2, 30, 1800, 17982]) + chance.randrange(1, 5)
        kind, length = chance.choice(["cut", "cut", "dissolve", "wipe", "fade"]), chance.randrange(2, 60)
        transitions.append(frame if kind == "cut" else (kind, frame, frame + length))
        frame += 0 if kind == "cut" else length
    return result(transitions, frame + 10, rate, timecode=timecode)


def random_results():
    chance = random.Random(7)
    for rate, timecode in CLOCKS:
        fps = float(Fraction(rate))
        yield (
            random_result(chance, rate, timecode),
            fps,
            round(otio.opentime.from_timecode(timecode or "00:00:00:00", fps).value),
        )


def ranges(track, origin=0):
    """Of the clips in the source, having checked that they lie the same way in the timeline."""
    clips = [item for item in track if isinstance(item, otio.schema.Clip)]
    first = round(clips[0].source_range.start_time.value) - round(clips[0].range_in_parent().start_time.value)
    found = [(round(c.source_range.start_time.value), round(c.source_range.end_time_exclusive().value)) for c in clips]
    assert [round(c.range_in_parent().start_time.value) + first for c in clips] == [start for start, _ in found]
    return [(start - origin, end - origin) for start, end in found]


def blends(track):
    """The mixed frames, with the two halves of a fade joined."""
    found = []
    for item in track:
        if isinstance(item, otio.schema.Transition):
            span = item.range_in_parent()
            start, end = round(span.start_time.value), round(span.end_time_exclusive().value)
            found.append((found.pop()[0] if found and found[-1][1] == start else start, end))
    return found


def gradual(value):
    return [(t["start_frame"], t["end_frame"]) for t in value["transitions"] if t["type"] != "cut"]


class Timelines(unittest.TestCase):
    def test_otio(self):
        for value, fps, origin in random_results():
            timeline = otio.adapters.read_from_file(export(value, "a.otio", "--no-cuts-only"))
            (track,) = timeline.tracks
            self.assertEqual((ranges(track, origin), blends(track)), (shots_of(value), gradual(value)))
            self.assertEqual((timeline.global_start_time.value, timeline.global_start_time.rate), (origin, fps))
            self.assertEqual(track[0].available_range().duration.value, value["video"]["frames"])

    def test_edl(self):
        for value, fps, origin in random_results():
            timeline = otio.adapters.read_from_file(export(value, "a.edl", "--no-cuts-only"), rate=fps)
            (track,) = timeline.tracks
            self.assertEqual(blends(track), gradual(value))
            events = [c for c in track if isinstance(c, otio.schema.Clip) and c.duration().value]
            starts = {0} | {t["start_frame"] for t in value["transitions"]}
            starts |= {(t["start_frame"] + t["end_frame"]) // 2 for t in value["transitions"] if t["type"] == "fade"}
            self.assertEqual([round(c.range_in_parent().start_time.value) for c in events], sorted(starts))
            for clip in events:
                if not isinstance(clip.media_reference, otio.schema.GeneratorReference):
                    self.assertEqual(
                        round(clip.source_range.start_time.value),
                        origin + round(clip.range_in_parent().start_time.value),
                    )
            self.assertEqual(round(sum(c.duration().value for c in events)), value["video"]["frames"])

    def test_fcpxml(self):
        for value, _, origin in random_results():
            root = ElementTree.parse(export(value, "a.fcpxml", "--no-cuts-only")).getroot()
            period = Fraction(root.find(".//format").get("frameDuration")[:-1])

            def span(element, key):
                start, length = (Fraction(element.get(name)[:-1]) / period for name in (key, "duration"))
                return start - origin, start - origin + length

            for key in ("offset", "start"):
                self.assertEqual([span(clip, key) for clip in root.iter("asset-clip")], shots_of(value))
            self.assertEqual([span(blend, "offset") for blend in root.iter("transition")], gradual(value))
            self.assertEqual(span(root.find(".//asset"), "start"), (0, value["video"]["frames"]))
            self.assertEqual(
                root.find(".//sequence").get("tcFormat"), "DF" if ";" in (value["video"]["timecode"] or "") else "NDF"
            )

    def test_fcpxml_in_the_adapter(self):
        value = result(TRANSITIONS, 150, "32/1")  # it truncates floating-point seconds, which are exact at this rate
        (timeline,) = otio.adapters.read_from_file(export(value, "a.fcpxml"))
        self.assertEqual(ranges(timeline.video_tracks()[0]), shots_of(value))

    def test_drop_frame_labels_and_overrides(self):
        value = result([1800, 17982], 20000, "30000/1001", reel="Tape 12 of 40")
        text = Path(export(value, "a.edl")).read_text()
        self.assertIn("FCM: DROP FRAME", text)
        self.assertIn("002  Tape_12_ V     C        00:01:00;02 00:10:00;00 00:01:00;02 00:10:00;00", text)
        text = Path(export(value, "a.edl", "--timecode", "01000000", "--reel", "A001")).read_text()
        self.assertIn("002  A001 V     C        01:01:00:00 01:09:59:12", text)
        for impossible in ("00:01:00;00", "00:00:00:30", "25:00:00:00"):
            shotseg("export", "shots.json", "-f", "edl", "--timecode", impossible, status=2)

    def test_the_videos_own_timecode_reel_and_sound(self):
        numbered_video(
            "tape.mov",
            inputs="-f lavfi -i sine=d=6 -map 0 -map 1 -map 1",
            flags=f"{X264} -timecode 10:00:00:05 -metadata:s:v reel_name=R7",
        )
        shotseg(
            "export", "tape.mov", "--shots", save(result([29], 150)), "-o", "a.edl", "-o", "a.otio", "-o", "a.fcpxml"
        )
        self.assertIn("002  R7 AA/V  C        10:00:01:09 10:00:06:05", Path("a.edl").read_text())
        for timeline in (otio.adapters.read_from_file("a.otio"), otio.adapters.read_from_file("a.edl", rate=25)):
            self.assertEqual([ranges(track, 900005) for track in timeline.audio_tracks()], [[(0, 29), (29, 150)]] * 2)
        self.assertEqual(ElementTree.parse("a.fcpxml").find(".//asset").get("audioSources"), "2")

    def test_a_variable_rate_and_lost_frames_shift_nothing(self):
        slowing = numbered_video("vfr.mkv", flags=f"{SLOWING} {X264}")
        holed = numbered_video("holed.mkv", flags=f"-vf \"select='not(between(n,20,29))'\" -fps_mode vfr {X264}")
        for video, cuts, frames, starts in [
            (slowing, [29, 100], 150, [0, 29, 200]),
            (holed, [40, 90], 140, [0, 50, 100]),
        ]:
            shotseg("export", video, "--shots", save(result(cuts, frames)), "-o", "a.otio", "-o", "a.edl")
            for timeline in (otio.adapters.read_from_file("a.otio"), otio.adapters.read_from_file("a.edl", rate=25)):
                self.assertEqual([start for start, _ in ranges(timeline.tracks[0])], starts)

    def test_a_range_and_a_deleted_shot(self):
        value = result([60, 90], 150, start=40)
        del value["shots"][1]
        self.assertEqual(ranges(otio.adapters.read_from_file(export(value, "a.otio")).tracks[0]), [(40, 60), (90, 150)])
        self.assertEqual(
            ranges(otio.adapters.read_from_file(export(value, "a.edl"), rate=25).tracks[0]), [(40, 60), (90, 150)]
        )
        self.assertEqual(Path(export(value, "a.qp")).read_text(), "0 I -1\n50 I -1\n")

    def test_what_an_edl_cannot_hold_is_said(self):
        run = shotseg("export", save(result([*range(1, 1001), ("dissolve", 1100, 2300)], 2400)), "-f", "edl", "--no-cuts-only")
        self.assertIn("1002 events", run.stderr)
        self.assertIn("into shot 1002 is too long", run.stderr)


class Lists(unittest.TestCase):
    value = result(TRANSITIONS, 150, "24000/1001")

    def setUp(self):
        numbered_video("film.mp4", rate="24000/1001")

    def test_csv_comes_back_from_pyscenedetect_unchanged(self):
        for value in (self.value, result([], 150, "24000/1001")):
            subprocess.run(
                [
                    "scenedetect",
                    "-q",
                    "-i",
                    "film.mp4",
                    "-m",
                    "0",
                    "load-scenes",
                    "-i",
                    export(value, "ours.csv"),
                    "list-scenes",
                    "-f",
                    "theirs.csv",
                ],
                check=True,
            )
            self.assertEqual(Path("theirs.csv").read_text(), Path("ours.csv").read_text())
        rows = csv.DictReader(Path(export(self.value, "a.csv")).read_text().splitlines()[1:])
        self.assertEqual([(int(row["Start Frame"]) - 1, int(row["End Frame"])) for row in rows], shots_of(self.value))

    def test_scenes_leave_out_mixed_frames(self):
        self.assertEqual(
            Path(export(self.value, "film.mp4.scenes.txt")).read_text(), "0 28\n29 44\n56 69\n80 89\n90 99\n121 149\n"
        )

    def test_x264_puts_keyframes_at_the_shots(self):
        ffmpeg("-i film.mp4 film.y4m")
        subprocess.run(
            [
                "x264",
                "--quiet",
                "--no-progress",
                "--no-scenecut",
                "--min-keyint",
                "1",
                "--qpfile",
                export(self.value, "a.qp"),
                "-o",
                "a.264",
                "film.y4m",
            ],
            check=True,
            capture_output=True,
        )
        keys = [i for i, frame in enumerate(probe("a.264", "frame=key_frame")["frames"]) if frame["key_frame"]]
        self.assertEqual(keys, [start for start, _ in shots_of(self.value)])

    def test_ffmpeg_reads_chapters_and_vtt(self):
        ffmpeg(f"-i film.mp4 -i {export(self.value, 'chapters.txt')} -map_chapters 1 -c copy chaptered.mkv")
        chapters = [
            (float(c["start_time"]), float(c["end_time"])) for c in probe("chaptered.mkv", "chapter")["chapters"]
        ]
        cues = [
            (float(p["pts_time"]), float(p["pts_time"]) + float(p["duration_time"]))
            for p in probe(export(self.value, "a.vtt"), "packet")["packets"]
        ]
        for times in (chapters, cues):
            self.assertEqual([tuple(round(t * 24000 / 1001) for t in pair) for pair in times], shots_of(self.value))


class ShotChanges(unittest.TestCase):
    """Each list is parsed here by the rules of its program's reader."""

    value = result(TRANSITIONS, 150, "24000/1001")
    starts = [start for start, _ in shots_of(value)]

    def frame_at(self, seconds):
        return int(Fraction(seconds) * 24000 / 1001)

    def test_subtitle_edit_gets_the_first_millisecond_of_each_new_shot(self):
        lines = Path(export(self.value, "a.shotchanges")).read_text().splitlines()
        self.assertEqual([self.frame_at(line) for line in lines], self.starts[1:])
        self.assertEqual([self.frame_at(Fraction(line) - Fraction(1, 1000)) + 1 for line in lines], self.starts[1:])
        late = result([25], 50, first_pts=125, clock_start=4)  # the sound starts a second before the picture
        self.assertEqual(Path(export(late, "a.shotchanges")).read_text(), "2.000\n")

    def test_aegisub_gets_frame_numbers(self):
        header, rate, *frames = Path(export(self.value, "a.keyframes.txt")).read_text().splitlines()
        self.assertEqual((header, rate, [int(frame) for frame in frames]), ("# keyframe format v1", "fps 0", self.starts))

    def test_av1ans_scenes_cover_every_frame(self):
        value = result([60, 90, 120], 150, start=40)
        del value["shots"][1]
        scenes = json.loads(Path(export(value, "a.av1an.json")).read_text())
        edges = [0, 40, 60, 90, 120, 150]
        wanted = [{"start_frame": a, "end_frame": b, "zone_overrides": None} for a, b in zip(edges, edges[1:])]
        self.assertEqual(scenes, {"frames": 150, "scenes": wanted, "split_scenes": wanted})
        value["settings"] = {"end_frame": 150}
        self.assertIn("will stop at frame 150", shotseg("export", save(value), "-f", "av1an").stderr)

    def test_losslesscuts_segments_hold_just_their_frames(self):
        value = result(TRANSITIONS, 150, "24000/1001")
        value["shots"][1]["title"] = 'Hall, "wide"'
        rows = list(csv.reader(Path(export(value, "a.losslesscut.csv")).read_text().splitlines()))
        self.assertEqual([(self.frame_at(start), self.frame_at(end) + 1) for start, end, _ in rows], shots_of(value))
        self.assertEqual([name for _, _, name in rows[:2]], ["Shot 1", 'Hall, "wide"'])


class Files(unittest.TestCase):
    def test_odd_names_stay_text(self):
        shutil.copy(numbered_video("film.mp4", rate="24000/1001"), ODD_NAME)
        shotseg("export", "--shots", save(result([29], 150)), "-o", "odd.json", "--", ODD_NAME)
        shotseg("export", "odd.json", "-o", "a.edl", "-o", "a.otio", "-o", "a.fcpxml")
        title = "=-'a\" <b>&amp;%d #?\ufffd\xe9\ufffd;$x"
        timeline, asset = otio.adapters.read_from_file("a.otio"), ElementTree.parse("a.fcpxml").find(".//asset")
        self.assertEqual([timeline.name, asset.get("name"), otio.adapters.read_from_file("a.edl").name], [title] * 3)
        for url in (timeline.tracks[0][0].media_reference.target_url, asset[0].get("src")):
            self.assertEqual(
                urllib.parse.unquote(urllib.parse.urlparse(url).path, errors="surrogateescape"),
                str(Path(ODD_NAME).absolute()),
            )

    def test_outputs_appear_together_or_not_at_all(self):
        Path("out").mkdir()
        Path("out/a.qp").write_text("before")
        shots = save(result(TRANSITIONS, 150))
        self.assertIn(
            "out/a.otio: cannot write",
            shotseg("export", shots, "-o", "out/a.qp", "-o", "out/a.otio", status=1, file_limit=500).stderr,
        )
        self.assertIn(
            "nowhere/a.edl", shotseg("export", shots, "-o", "out/a.qp", "-o", "nowhere/a.edl", status=1).stderr
        )
        self.assertEqual({path.name: path.read_text() for path in Path("out").iterdir()}, {"a.qp": "before"})
        self.assertIn("would replace the input", shotseg("export", shots, "-o", shots, status=1).stderr)

    def test_json_survives_a_round_trip(self):
        for value, _, _ in itertools.islice(random_results(), 2):
            value["shots"][0]["group"] = {"id": 3}
            first = shotseg("export", save(value), "-f", "json").stdout
            self.assertEqual(shotseg("export", "-", "-f", "json", input=first).stdout, first)
            self.assertEqual(json.loads(first)["shots"][0]["group"], {"id": 3})


if __name__ == "__main__":
    unittest.main()
