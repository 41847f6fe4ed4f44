"""All that the Python package of 1.0 offered. It changes only by an upgrade step of CHANGELOG.md.

Run by packaging/test_python.sh, beside film.mp4, film.json and long.mp4.
"""

import concurrent.futures
import dataclasses
import json
import os
import signal
import threading
import unittest
from fractions import Fraction
from pathlib import Path

import shotseg


def starts(result):
    return [shot.start_frame for shot in result]


class Binding(unittest.TestCase):
    def test_agrees_with_the_command(self):
        result, expected = shotseg.detect("film.mp4"), json.loads(Path("film.json").read_text())
        self.assertEqual(starts(result), [0, 50, 100])
        self.assertEqual((len(result), result[-1].end_time, result.video.frame_rate), (3, 6, Fraction(25)))
        for found, written in zip(result.shots + result.transitions, expected["shots"] + expected["transitions"]):
            for field, value in written.items():
                self.assertAlmostEqual(getattr(found, field), value, places=2)

    def test_is_typed(self):
        self.assertTrue(Path(shotseg.__file__).with_name("py.typed").exists())

    def test_options(self):
        self.assertEqual(starts(shotseg.detect("film.mp4", start=1, end_frame=90)), [25, 50])
        self.assertEqual(shotseg.detect("film.mp4", frame_rate=50).video.duration, 3)
        self.assertRaises(TypeError, shotseg.detect, "film.mp4", threshold=3)
        self.assertRaises(ValueError, shotseg.detect, "film.mp4", backend="metal")
        self.assertRaises(ValueError, shotseg.detect, "film.mp4", sensitivity=2)

    def test_every_keyword_and_field(self):
        options: shotseg.Options = dict(
            profile="default", model="", sensitivity=0.5, min_shot_frames=2, min_shot_seconds=0.1, crop=(320, 180, 0, 0),
            start_frame=0, end_frame=0, start=0, end=4.5, fast=False, stream=-1, sequence=False,
            frame_rate=Fraction(25), backend="omp", decoder="cpu", threads=1, device=0,
        )  # fmt: skip
        result = shotseg.Detector(**options).detect(path="film.mp4", progress=lambda frames, expected: None)
        self.assertEqual(
            (starts(result), result.complete, result.damage, result.warnings), ([0, 50, 100], True, (), ())
        )
        video = dict(
            path="film.mp4", width=320, height=180, frames=113, duration=4.52, frame_rate=25, variable_rate=False,
            time_base=Fraction(1, 25), pixel_aspect=1, rotation=0, codec="h264", timecode=None, reel=None, stream=0,
            audio_tracks=0,
        )  # fmt: skip
        self.assertLessEqual(video.items(), dataclasses.asdict(result)["video"].items())
        self.assertEqual(
            (result[1:][0], hash(result[0])), (shotseg.Shot(50, 100, 2, 4, 50, 100, None), hash(result[0]))
        )
        self.assertIsInstance(result.transitions[0], shotseg.Span)
        self.assertRegex(shotseg.__version__, r"^1\.")

    def test_any_path(self):
        os.link("film.mp4", b"\xff.mp4")
        self.assertEqual(os.fsencode(shotseg.detect(path=b"\xff.mp4").video.path), b"\xff.mp4")
        self.assertEqual(len(shotseg.detect(Path("film.mp4"))), 3)

    def test_errors_name_the_file(self):
        self.assertRaisesRegex(shotseg.Error, "missing.mp4", shotseg.detect, "missing.mp4")
        self.assertRaisesRegex(shotseg.NotVideoError, "film.json", shotseg.detect, "film.json")

    def test_damage_warns(self):
        whole = Path("film.mp4").read_bytes()
        Path("cut.mp4").write_bytes(whole[: len(whole) * 3 // 4])
        with self.assertWarnsRegex(shotseg.DamageWarning, "cut.mp4"):
            self.assertFalse(shotseg.detect("cut.mp4").complete)

    def test_threads_are_independent(self):
        with concurrent.futures.ThreadPoolExecutor(3) as pool:
            self.assertEqual(list(pool.map(shotseg.detect, ["film.mp4"] * 3)), [shotseg.detect("film.mp4")] * 3)

    def test_releases_the_gil(self):
        """Another thread must run for the detection to get any input."""
        os.mkfifo("pipe.mp4")
        video = Path("film.mp4").read_bytes()
        threading.Timer(0.5, Path("pipe.mp4").write_bytes, [video]).start()
        signal.alarm(120)
        self.assertEqual(len(shotseg.detect("pipe.mp4")), 3)
        signal.alarm(0)

    def test_ctrl_c_stops_it_and_leaves_the_detector_usable(self):
        signal.signal(signal.SIGINT, signal.default_int_handler)
        detector = shotseg.Detector()
        threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
        self.assertRaises(KeyboardInterrupt, detector.detect, "long.mp4")
        self.assertEqual(starts(detector.detect("film.mp4")), [0, 50, 100])

    def test_a_callback_can_cancel(self):
        seen = []

        def give_up(frames, expected):
            seen.append((frames, expected))
            raise TimeoutError

        self.assertRaises(TimeoutError, shotseg.detect, "long.mp4", give_up)
        self.assertEqual(len(seen), 1)
        self.assertLess(*seen[0])


unittest.main()
