"""Clips hold just their shots' frames, at the right times, with their sound in step."""

import csv
import json
import random
import shutil
import unittest
from fractions import Fraction
from pathlib import Path

import numpy as np
from harness import (
    ODD_NAME,
    SLOWING,
    X264,
    ffmpeg,
    numbered_video,
    numbers_in,
    probe,
    result,
    save,
    shots_of,
    shotseg,
    tree,
)

TRANSITIONS = [1, 29, ("dissolve", 45, 61), 77, 78, ("fade", 100, 120)]
SHOTS = shots_of(result(TRANSITIONS, 150))
GROUPS = f"{X264} -g 12 -sc_threshold 0"
# A short beep with every 25th frame from the 10th, for 6 s.
BEEPS = "-f lavfi -i \"aevalsrc='sin(2*PI*1000*t)*between(mod(t,1),0.4,0.45)':s=%d:d=6\""


def split(video, *options, transitions=TRANSITIONS, frames=150):
    shutil.rmtree("clips", ignore_errors=True)
    shotseg("split", "--shots", save(result(transitions, frames)), "-o", "clips", *options, "--", video)
    return json.loads(Path("clips/manifest.json").read_text())["clips"]


def spans(clips):
    return [(clip["start_frame"], clip["end_frame"]) for clip in clips]


def frame_times(path):
    return [
        float(f["pts_time"]) for f in probe(path, "frame=pts_time,media_type")["frames"] if f["media_type"] == "video"
    ]


def first_beep(path, track):
    """In seconds after the first picture."""
    sound = ffmpeg(
        f"-copyts -i {path} -map 0:a:{track} -af aresample=8000:async=1:min_hard_comp=0.001:first_pts=0 -ac 1 -f f32le -"
    )
    return np.argmax(np.abs(np.frombuffer(sound, "<f4")) > 0.3) / 8000 - frame_times(path)[0]


class Clips(unittest.TestCase):
    def assert_hold_their_frames(self, clips):
        self.assertEqual(
            numbers_in(*(f"clips/{clip['file']}" for clip in clips)), [list(range(*span)) for span in spans(clips)]
        )

    def test_no_frame_is_lost_doubled_or_from_a_neighbour(self):
        for name, flags in {
            "a.mp4": GROUPS,
            "late.ts": f"{GROUPS} -output_ts_offset 600",
            "a.h264": GROUPS,
            "a.avi": "-c:v mpeg4 -bf 2 -q:v 3",
            "odd.mkv": "-s 191x95 -c:v ffv1 -pix_fmt bgr0",
        }.items():
            with self.subTest(name):
                clips = split(numbered_video(name, flags=flags))
                self.assertEqual(spans(clips), SHOTS)
                self.assert_hold_their_frames(clips)

    def test_a_variable_rate_keeps_every_frames_time(self):
        clips = split(numbered_video("vfr.mkv", flags=f"{SLOWING} {GROUPS}"))
        self.assert_hold_their_frames(clips)
        times = frame_times("vfr.mkv")
        for clip in clips:
            path, source = f"clips/{clip['file']}", times[clip["start_frame"] : clip["end_frame"]]
            np.testing.assert_allclose(frame_times(path), np.array(source) - source[0], atol=1e-4)
            self.assertAlmostEqual(clip["start_time"], source[0], 4)
        self.assert_last_as_listed(clips)

    def test_copies_at_a_variable_rate_last_as_listed(self):
        self.assert_last_as_listed(split(numbered_video("vfr.mkv", flags=f"{SLOWING} {GROUPS}"), "--copy"))

    def assert_last_as_listed(self, clips):
        """Some readers take a track's length from its header, and others add up its steps in decoding time."""
        for clip in clips:
            found = probe(f"clips/{clip['file']}", "format=duration:stream=avg_frame_rate,nb_frames")
            track = found["streams"][0]
            sum_of_steps = int(track["nb_frames"]) / Fraction(track["avg_frame_rate"])
            for length in (found["format"]["duration"], sum_of_steps):
                self.assertAlmostEqual(float(length), clip["end_time"] - clip["start_time"], 2, clip["file"])

    def test_every_audio_track_stays_in_step(self):
        inputs = f"{BEEPS % 48000} {BEEPS % 37800} -map 0 -map 1 -map 2"
        for name, flags, options in [
            ("s.mp4", "", ()),
            ("s.mp4", "", ("--copy",)),
            ("s.mp4", "", ("--container", "mkv")),
            ("s.ts", "-c:a ac3 -output_ts_offset 60", ()),
            ("s.mov", "-c:a pcm_s16le", ()),
        ]:
            video = numbered_video(name, flags=f"{GROUPS} {flags}", inputs=inputs)
            for clip in split(video, *options, transitions=[77]):
                for track in (0, 1):
                    with self.subTest(name, options=options, clip=clip["file"], track=track):
                        self.assertAlmostEqual(
                            first_beep(f"clips/{clip['file']}", track), (0.4 - clip["start_time"]) % 1, delta=0.003
                        )
        split("s.mp4", "--no-audio", transitions=[])
        self.assertEqual(len(probe("clips/s-Scene-001.mp4", "stream=index")["streams"]), 1)

    def test_copies_hold_the_whole_shot_and_say_what_else(self):
        for name, flags in {
            "a.mp4": GROUPS,
            "open.mkv": f"{GROUPS} -x264-params open-gop=1",
            "late.ts": f"{GROUPS} -output_ts_offset 600",
            "vfr.mkv": f"{SLOWING} {GROUPS}",
        }.items():
            with self.subTest(name):
                clips = split(numbered_video(name, flags=flags), "--copy")
                self.assert_hold_their_frames(clips)
                self.assertEqual(
                    [(c["start_frame"] + c["early_frames"], c["end_frame"] - c["late_frames"]) for c in clips], SHOTS
                )
                self.assertEqual([c["early_frames"] for c in clips], [start % 12 for start, _ in SHOTS])
        run = shotseg("split", "a.mp4", "--shots", "shots.json", "-o", "said", "--copy")
        self.assertIn("a-Scene-003.mp4: starts 5 frames early", run.stderr)

    def test_a_late_range_is_reached_by_seeking(self):
        video = numbered_video("long.mp4", 900, GROUPS)
        shotseg("split", video, "--shots", save(result([890], 900, start=877)), "-o", "late")
        self.assertEqual(numbers_in("late/long-Scene-001.mp4"), [list(range(877, 890))])

    def test_data_set_options(self):
        clips = split(
            numbered_video("a.mp4", flags=GROUPS), "--trim-transitions", "--min-length", "10f", "--max-length", "1s"
        )
        self.assertEqual(spans(clips), [(1, 15), (15, 29), (29, 45), (61, 77), (78, 100), (120, 135), (135, 150)])
        self.assertEqual([clip["file"] for clip in clips[1:3]], ["a-Scene-002-02.mp4", "a-Scene-003.mp4"])
        self.assert_hold_their_frames(clips)

    def test_random_lengths_are_kept_at_a_variable_rate(self):
        chance, video = random.Random(5), numbered_video("vfr.mkv", flags=f"{SLOWING} {GROUPS}")
        for _ in range(4):
            longest = round(chance.uniform(1, 4), 2)
            clips = split(video, "--max-length", longest, transitions=sorted(chance.sample(range(1, 150), 2)))
            self.assertEqual([frame for start, end in spans(clips) for frame in range(start, end)], list(range(150)))
            self.assertLessEqual(max(clip["end_time"] - clip["start_time"] for clip in clips), longest + 0.001)

    def test_interlacing_is_kept(self):
        video = numbered_video("fields.ts", flags="-c:v mpeg2video -flags +ilme+ildct -top 0 -vf setfield=bff")
        frames = probe(f"clips/{split(video, transitions=[])[0]['file']}", "frame=interlaced_frame,top_field_first")[
            "frames"
        ]
        self.assertEqual({(frame["interlaced_frame"], frame["top_field_first"]) for frame in frames}, {(1, 0)})

    def test_aspect_and_other_encoders(self):
        video = numbered_video("wide.mp4", flags=f"-vf setsar=3/2 {X264}")
        for options, codec in [
            ((), "h264"),
            (("--encoder", "prores", "--container", "mov"), "prores"),
            (("--encoder", "ffv1", "--container", "mkv"), "ffv1"),
        ]:
            clips = split(video, *options, transitions=[70])
            stream = probe(f"clips/{clips[1]['file']}", "stream=codec_name,sample_aspect_ratio")["streams"][0]
            self.assertEqual((stream["codec_name"], stream["sample_aspect_ratio"]), (codec, "3:2"))
            self.assert_hold_their_frames(clips)


class Names(unittest.TestCase):
    def setUp(self):
        self.video = numbered_video("a.mp4", flags=GROUPS)

    def test_templates(self):
        clips = split(self.video, "--name", "${VIDEO_NAME}/$START_FRAME-$END_TIME-$END_PTS.mp4", transitions=[29])
        self.assertEqual(clips[0]["file"], "a/0-00;00;01.160-1160.mp4")
        self.assertTrue(Path("clips", clips[1]["file"]).exists())
        for name, cause in [
            ("$SCENE", "no field $SCENE"),
            ("same", "two clips"),
            ("../$SCENE_NUMBER", "inside the folder"),
        ]:
            self.assertIn(cause, shotseg("split", self.video, "shots.json", "-o", "x", "--name", name, status=2).stderr)

    def test_odd_names_stay_text(self):
        shutil.copy(self.video, ODD_NAME)
        clips = split(ODD_NAME, transitions=[])
        self.assertEqual(len(numbers_in(f"clips/{clips[0]['file']}")[0]), 150)
        row = list(csv.DictReader(Path("clips/manifest.csv").read_text().splitlines()))[0]
        self.assertEqual((row["file"], row["source"][:5]), ("'" + clips[0]["file"], "'=-'a"))

    def test_nothing_is_replaced_unasked_or_half_written(self):
        split(self.video, transitions=[70])
        for manifest in Path("clips").glob("manifest.*"):
            manifest.unlink()
        before, again = tree("clips"), ("split", self.video, "--shots", save(result([10], 150)), "-o", "clips")
        self.assertIn("a-Scene-001.mp4: exists already", shotseg(*again, status=1).stderr)
        self.assertIn("a-Scene-002.mp4: cannot write", shotseg(*again, "--force", status=1, file_limit=3000).stderr)
        self.assertEqual(tree("clips"), before)
        shotseg(*again, "--force")
        self.assertEqual(len(numbers_in("clips/a-Scene-001.mp4")[0]), 10)
        run = shotseg("split", self.video, save(result([], 150)), "-o", ".", "--name", "a", "--force", status=1)
        self.assertIn("would replace the input", run.stderr)


if __name__ == "__main__":
    unittest.main()
