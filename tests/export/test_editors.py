"""Timelines and annotations, read by melt, OpenTimelineIO, pympi and iiif-prezi3."""

import csv
import json
import random
import re
import subprocess
import tarfile
import unittest
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import opentimelineio as otio
import pympi
from iiif_prezi3 import Manifest
from harness import X264, ffmpeg, numbered_video, numbers_in, probe, result, save, shots_of, shotseg
from test_cut_lists import blends, gradual, random_results, ranges

TRANSITIONS = [7, ("dissolve", 15, 22), ("fade", 28, 34)]
TITLE, NOTE = "=<b>&\"é\"; #1 {{x}}", "Take 101 of a b c d e f g\n--> cut\\"
ONE_LINE = NOTE.replace("\n", " ")


def export(value, *arguments):
    return shotseg("export", save(value), *(word for a in arguments for word in (("-o", a) if a.startswith("a.") else (a,))))


def worded(**video):
    value = result(TRANSITIONS, 40, **video)
    value["shots"][1].update(title=TITLE, note=NOTE, group=2, camera={"move": "pan", "pan": -0.5})
    return value


def melt(path):
    """The numbers that the frames show, and the sound at 48,000 samples a second."""
    subprocess.run(["melt", "-quiet", path, "-consumer", "avformat:melted.mkv", "vcodec=ffv1", "acodec=pcm_s16le",
                    "real_time=0"], check=True, capture_output=True)
    return numbers_in("melted.mkv")[0], np.frombuffer(ffmpeg("-i melted.mkv -ac 1 -f f32le -"), "<f4")


class Timelines(unittest.TestCase):
    def test_melt_renders_the_source_frame_for_frame(self):
        for rate, timecode in [("24000/1001", "01:00:00:00"), ("30000/1001", "00:59:59;20")]:
            with self.subTest(rate):
                video = numbered_video(f"{rate[:2]}.mov", 40, f"{X264} -g 12 -c:a pcm_s16le -shortest -timecode '{timecode}'",
                                       rate, "-f lavfi -i 'aevalsrc=0.5*sin(2*PI*(200+300*t)*t):s=48000:c=stereo'")
                shotseg("export", video, "--shots", save(result(TRANSITIONS, 40, rate)), "-o", "a.mlt")
                numbers, sound = melt("a.mlt")
                self.assertEqual(numbers, list(range(40)))
                own, length = np.frombuffer(ffmpeg(f"-i {video} -ac 1 -f f32le -"), "<f4"), int(39 / Fraction(rate) * 48000)
                np.testing.assert_allclose(sound[:length], own[:length], atol=0.04)
                self.assertEqual([e.text for e in ElementTree.parse("a.mlt").iterfind(".//properties/property[@name='start']")],
                                 ["15", "28"])

    def test_fcp7(self):
        for value, fps, origin in random_results():
            value["video"]["audio_tracks"] = 1
            export(value, "a.fcp7.xml", "--no-cuts-only")
            timeline = otio.adapters.read_from_file("a.fcp7.xml", "fcp_xml")
            picture, sound = timeline.tracks
            self.assertEqual((ranges(picture, origin), ranges(sound, origin)), (shots_of(value), shots_of(value)))
            self.assertEqual(blends(picture), gradual(value))
            self.assertEqual((round(timeline.global_start_time.value), round(timeline.global_start_time.rate, 2)),
                             (origin, round(fps, 2)))

    def test_cuts_only_is_the_default(self):
        value = worded(audio_tracks=1, timecode="10:00:00:00", reel="R1")
        export(value, "a.edl", "a.otio", "a.fcp7.xml", "a.fcpxml")
        edl = otio.adapters.read_from_file("a.edl", rate=25)
        for timeline in (edl, otio.adapters.read_from_file("a.otio"), otio.adapters.read_from_file("a.fcp7.xml", "fcp_xml")):
            self.assertEqual([(ranges(track, 900000), blends(track)) for track in timeline.tracks], [(shots_of(value), [])] * 2)
            marked = [m.marked_range for m in timeline.tracks.markers if "frames" in m.name]
            self.assertEqual([(r.start_time.value, r.end_time_exclusive().value) for r in marked],
                             [] if timeline is edl else gradual(value))
        self.assertEqual([m.name for clip in edl.tracks[0] for m in clip.markers], ["dissolve, 7 frames", "fade, 6 frames"])
        root = ElementTree.parse("a.fcpxml")
        self.assertEqual((root.find(".//transition"), len(root.findall(".//marker"))), (None, 2))
        # OpenShot takes any three digits and seven words for an event, and keeps those of the reel AX.
        events = [m.split() for m in re.findall(r"\d{3}(?: +\S+){7,}", Path("a.edl").read_text())]
        self.assertEqual([event[1:3] for event in events], [["R1", "B"], ["AX", "A"], ["AX", "V"]] * 4)
        self.assertEqual(events[-1][4:], ["00:00:01:06", "00:00:01:15"] * 2)

    def test_edl_record_times_rise_at_any_hour_and_rate(self):
        chance = random.Random(3)
        for rate, labels in [("25/1", 25), ("100/1", 50), ("120/1", 60), ("240000/1001", 60)]:
            second = round(Fraction(rate))
            cuts = sorted(chance.sample(range(0, 9 * second, 4)[1:], 5))
            said = export(result(cuts, 9 * second, rate, timecode="23:59:57:00", reel="Black"), "a.edl").stderr
            events = [line.split() for line in Path("a.edl").read_text().splitlines() if line[:1].isdigit()]
            counts = np.array([[np.dot([int(n) for n in label.split(":")], [3600 * labels, 60 * labels, labels, 1])
                                for label in event[-4:]] for event in events])
            edges = [frame * labels // second for frame in (0, *cuts, 9 * second)]
            self.assertEqual(((counts[:, :2] + 3 * labels) % (86400 * labels)).tolist(), [*map(list, zip(edges, edges[1:]))])
            self.assertEqual((counts[:, 2:] - 3600 * labels).tolist(), [*map(list, zip(edges, edges[1:]))])
            self.assertEqual((events[0][1], "midnight" in said, "cannot count" in said), ("Black_", True, labels != second))


class WhatWasDetected(unittest.TestCase):
    def link(self, *source):
        """Through a saved result, which must hold all that a timeline needs."""
        shotseg("export", *source, "--shots", save(result(TRANSITIONS, 40)), "-o", "linked.json")
        return shotseg("export", "linked.json", "-o", "a.mlt", "-o", "a.fcp7.xml").stderr

    def test_melt_plays_a_second_video_stream_with_its_sound(self):
        inputs = "-f lavfi -i color=s=64x48:d=1.6 -f lavfi -i sine=d=1.6 -map 2 -map 1 -map 0"
        said = self.link(numbered_video("two.mkv", 40, inputs=inputs), "--stream", 1)
        numbers, sound = melt("a.mlt")
        self.assertEqual(numbers, list(range(40)))
        self.assertGreater(np.abs(sound).max(), 0.05)
        self.assertIn("an editor will play stream 0", said)

    def test_melt_plays_each_frame_once_at_another_rate(self):
        video = numbered_video("silent.mp4", 40, inputs="-f lavfi -i sine=d=1.6")
        for rate in ("18", "30000/1001", "50"):
            said = self.link(video, "--frame-rate", rate)
            self.assertEqual(melt("a.mlt")[0], list(range(40)), rate)
            self.assertIn("told to play the video at", said)

    def test_melt_plays_numbered_images(self):
        Path("scan").mkdir()
        ffmpeg(f"-i {numbered_video('film.mp4', 40)} -start_number 86400 scan/r_%06d.png")
        for name in ("scan", "scan/r_086400.png"):
            self.link(name, "--sequence", "--frame-rate", 18)
            self.assertEqual(melt("a.mlt")[0], list(range(40)))

    def test_an_archives_member_draws_a_warning(self):
        with tarfile.open("shard.tar", "w") as shard:
            shard.add(numbered_video("film.mp4", 40))
        self.assertIn("inside an archive", self.link("shard.tar/film.mp4"))

    def test_a_phones_timeline_has_its_usual_rate(self):
        for usual, dipped, slow_frames in [(30, 24, 12), (30, 20, 24), (60, 24, 10), (25, 20, 5)]:
            step, slow_step = 90000 // usual, 90000 // dipped
            times = f"setpts='if(lt(N,{slow_frames}),N*{slow_step},{slow_frames * (slow_step - step)}+N*{step})'"
            flags = f'-vf "settb=1/90000,{times}" -fps_mode passthrough -enc_time_base 1/90000 -video_track_timescale 90000'
            flags += " -use_editlist 0"  # in which FFmpeg 7 would hide the last frame
            self.link(numbered_video(f"phone{usual}-{dipped}.mp4", 40, f"{flags} {X264}"))
            profile = ElementTree.parse("a.mlt").find("profile")
            self.assertEqual((profile.get("frame_rate_num"), profile.get("frame_rate_den")), (str(usual), "1"))

    def test_stereo_rotation_and_groups(self):
        video = numbered_video("stereo.mp4", 40, f"{X264} -ac 2", inputs="-f lavfi -i sine=d=1.6")
        self.link(video)
        fcp7 = ElementTree.parse("a.fcp7.xml")
        self.assertEqual([e.text for e in fcp7.iterfind(".//sourcetrack/trackindex")], ["1"] * 4 + ["2"] * 4)
        self.assertEqual(fcp7.findtext(".//file/media/audio/channelcount"), "2")
        export(worded(rotation=90), "a.fcp7.xml")
        self.assertEqual([e.text for e in ElementTree.parse("a.fcp7.xml").iterfind(".//parameter/value")], ["90"] * 4)
        groups = json.loads(ElementTree.parse("a.mlt").findtext(".//property[@name='kdenlive:docproperties.groups']"))
        self.assertEqual([[clip["data"] for clip in group["children"]] for group in groups],
                         [[f"0:{start}", f"1:{start}"] for start in (0, 7, 18, 31)])


class Annotations(unittest.TestCase):
    def test_words_reach_every_format_and_stay_text(self):
        export(worded(timecode="10:00:00:00"), "--no-cuts-only", *(f"a.{e}" for e in
               ("csv", "txt", "edl", "otio", "fcpxml", "fcp7.xml", "mlt", "eaf", "iiif.json", "ffmeta", "vtt")))
        comment = f"{ONE_LINE}; set-up B, pan left"
        row = list(csv.DictReader(Path("a.csv").read_text().splitlines(keepends=True)[1:]))[1]
        self.assertEqual(list(row.values())[10:], ["10:00:00:07", "10:00:00:18", "'" + TITLE, NOTE, "set-up B, pan left"])
        self.assertIn(f'10:00:00:07  cut (100%)  [set-up B]  [pan left]  "{TITLE}"  {ONE_LINE}', Path("a.txt").read_text())
        clip = otio.adapters.read_from_file("a.edl", rate=25).tracks[0][1]
        self.assertEqual(list(clip.metadata["cmx_3600"]["comments"]), [f"COMMENT: {TITLE}", f"COMMENT: {comment}"])
        clip = otio.adapters.read_from_file("a.otio").tracks[0][1]
        self.assertEqual((clip.name, clip.metadata["shotseg"]["note"]), (TITLE, ONE_LINE))
        clip = otio.adapters.read_from_file("a.fcp7.xml", "fcp_xml").tracks[0][1]
        self.assertEqual((clip.name, clip.metadata["fcp_xml"]["logginginfo"]["lognote"]), (TITLE, ONE_LINE))
        clip = ElementTree.parse("a.fcpxml").findall(".//asset-clip")[1]
        self.assertEqual((clip.get("name"), clip.findtext("note")), (TITLE, comment))
        self.assertEqual([e.text for e in ElementTree.parse("a.mlt").find("producer[@id='shot2']")][-2:], [TITLE, comment])
        self.assertEqual(probe("a.ffmeta", "chapter")["chapters"][1]["tags"], {"title": TITLE, "comment": comment})
        self.assertEqual(len(probe("a.vtt", "packet=pts")["packets"]), 4)
        self.assertIn('\n=&lt;b&gt;&amp;"é"; #1 {{x}}\n', Path("a.vtt").read_text())

    def test_eaf_iiif_and_chapters_follow_the_players_clock(self):
        value = worded(first_pts=125, clock_start=4)
        export(value, "a.eaf", "a.iiif.json", "a.ffmeta", "a.vtt", "--url", "https://example.org/a film.mp4")
        times = [(1000 + 40 * start, 1000 + 40 * end) for start, end in shots_of(value)]
        names = ["Shot 1", TITLE, "Shot 3", "Shot 4"]
        eaf = pympi.Eaf("a.eaf", suppress_version_warning=True)
        self.assertEqual(eaf.get_annotation_data_for_tier("Shots"), [(*pair, name) for pair, name in zip(times, names)])
        self.assertEqual(eaf.get_annotation_data_for_tier("Transitions"), [(1600, 1880, "dissolve"), (2120, 2360, "fade")])
        self.assertEqual(eaf.get_annotation_data_for_tier("Notes"), [(*times[1], ONE_LINE)])

        manifest = json.loads(Manifest(**json.loads(Path("a.iiif.json").read_text())).json())
        canvas, shots = manifest["items"][0], manifest["structures"][0]["items"]
        self.assertEqual((canvas["duration"], canvas["items"][0]["items"][0]["body"]["id"]),
                         (2.6, "https://example.org/a%20film.mp4"))
        self.assertEqual([(shot["label"]["none"][0], shot["items"][0]["id"]) for shot in shots],
                         [(name, f"{canvas['id']}#t={a / 1000:.3f},{b / 1000:.3f}") for (a, b), name in zip(times, names)])
        shotseg("export", "shots.json", "-f", "iiif", "--url", "film.mp4", status=2)

        self.assertEqual([round(1000 * float(c["start_time"])) for c in probe("a.ffmeta", "chapter")["chapters"]],
                         [0, *(start for start, _ in times[1:])])
        self.assertEqual([packet["pts"] for packet in probe("a.vtt", "packet=pts")["packets"]], [start for start, _ in times])
        del value["video"]["clock_start"]
        self.assertIn("00:00:00.280 -->", export(value, "-f", "vtt").stdout)


class Catalogue(unittest.TestCase):
    def record(self):
        return ElementTree.fromstring(re.sub(' xmlns=".*?"', "", Path("a.pbcore.xml").read_text(), count=1))

    def test_pbcore_has_the_programme_and_a_part_for_each_shot(self):
        tags = "-metadata title=Harbour -metadata date=1974 -metadata copyright='A & B' -timecode 10:00:00:00"
        video = numbered_video("tagged.mov", 40, f"{X264} {tags}")
        shotseg("export", video, "--shots", save(worded()), "-o", "tagged.json")
        for options, wanted in [
            ((), ["Harbour", "1974", "A & B"]),
            (("--title", TITLE, "--date", "1975-02-01", "--rights", "<none>"), [TITLE, "1975-02-01", "<none>"]),
        ]:
            shotseg("export", "tagged.json", "-o", "a.pbcore.xml", *options)
            record = self.record()
            self.assertEqual([record.findtext(name) for name in ("pbcoreTitle", "pbcoreAssetDate", ".//rightsSummary")], wanted)
        # The schema fixes the order of the elements.
        self.assertEqual([e.tag.removeprefix("pbcore") for e in record],
                         ["AssetDate", "Identifier", "Title", "Description", "RightsSummary", "Instantiation", *["Part"] * 4])
        part = record.findall("pbcorePart")[1]
        self.assertEqual((part.get("startTime"), part.get("endTime")), ("00:00:00.280", "00:00:00.720"))
        self.assertEqual([e.text for e in part], ["2", TITLE, f"{ONE_LINE}; set-up B, pan left", "10:00:00:07", "10:00:00:18"])


class LeftOut(unittest.TestCase):
    def test_segments_leave_timelines_clips_and_storyboards(self):
        video, value = numbered_video("film.mp4", 40), result([7, 18, 24, 30], 40)
        self.assertIn("--describe segments", shotseg("export", save(value), "--leave-out", "all", status=1).stderr)
        shotseg("export", "shots.json", "--leave-out", "bras", status=2)
        value["segments"] = [{"type": kind, "start_frame": start, "end_frame": end} for kind, start, end in
                             [("bars", 0, 7), ("black", 7, 10), ("snow", 18, 24), ("freeze", 26, 30), ("credits", 35, 40)]]
        kept, source = [(10, 18), (24, 30), (30, 35)], (video, "--shots", save(value), "--leave-out")
        shotseg("export", *source, "all", "-o", "a.otio", "-o", "a.mlt")
        self.assertEqual(ranges(otio.adapters.read_from_file("a.otio").tracks[0]), kept)
        numbers = melt("a.mlt")[0]
        self.assertEqual((numbers[:8], numbers[14:]), (list(range(10, 18)), list(range(24, 35))))
        self.assertEqual(shotseg("export", *source, "bars,freeze", "-f", "scenes").stdout, "7 17\n18 23\n24 25\n30 39\n")

        shotseg("split", *source, "all", "-o", "clips")
        self.assertEqual(numbers_in(*(f"clips/film-Scene-00{n}.mp4" for n in (2, 4, 5))), [list(range(*span)) for span in kept])
        self.assertEqual(len(list(Path("clips").glob("*.mp4"))), 3)
        shotseg("storyboard", *source, "all", "-o", "board", "--stills", 20)
        shown = [int(frame) for frame in re.findall(r'data-frame="(\d+)"', Path("board/index.html").read_text())]
        self.assertEqual(shown, [frame for span in kept for frame in range(*span)])
        self.assertEqual(shots_of(json.loads(Path("board/shots.json").read_text())), shots_of(value))


if __name__ == "__main__":
    unittest.main()
