"""What the manual of 1.1 showed of the Python package. It must pass unchanged.

Run beside film.mp4, which has shots at 0, 50 and 100.
"""

import io
import json
import pickle
import tarfile
import tempfile
import unittest
from fractions import Fraction
from pathlib import Path

import numpy
import shotseg


def starts(result):
    return [shot.start_frame for shot in result]


class Manual(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(dir="."))

    def test_the_first_example(self):
        result = shotseg.detect("film.mp4", describe="motion")
        self.assertEqual([shot.start_timecode for shot in result], ["00:00:00.000", "00:00:02.000", "00:00:04.000"])
        self.assertTrue(all(shot.camera for shot in result))
        clips = result.clips(min_seconds=1, max_seconds=10, margin_frames=2)
        self.assertEqual([(clip.start_frame, clip.end_frame) for clip in clips], [(2, 48), (52, 98), (102, 148)])
        for name in ("motion", "brightness", "sharpness", "start_confidence", "end_confidence"):
            self.assertGreater(getattr(clips[0], name), 0)
        result.save(self.folder / "film.json")
        self.assertEqual(shotseg.load(self.folder / "film.json").to_dict()["shots"], result.to_dict()["shots"])
        self.assertEqual(len(shotseg.split("film.mp4", self.folder / "clips", result=result)), 3)
        self.assertEqual(len(json.loads((self.folder / "clips/manifest.json").read_text())["clips"]), 3)
        self.assertIn("<table>", result._repr_html_())

    def test_sources(self):
        video = Path("film.mp4").read_bytes()
        with tarfile.open(self.folder / "0.tar", "w") as shard:
            shard.add("film.mp4")
        for source in (video, io.BytesIO(video), self.folder / "0.tar/film.mp4"):
            self.assertEqual(starts(shotseg.detect(source)), [0, 50, 100])
        self.assertEqual(shotseg.detect(["film.mp4", "film.mp4"], join=True).video.frames, 300)

    def test_frames(self):
        stills = [image for _, image in shotseg.detect("film.mp4").stills(per_shot=1, still_at="first")]
        frames = numpy.repeat(numpy.stack(stills), 20, axis=0)
        for source in (frames, frames.transpose(0, 3, 1, 2), iter(frames), [frames[:30], frames[30:]]):
            self.assertEqual(starts(shotseg.detect(source)), [0, 20, 40])
        result = shotseg.detect(frames[..., ::-1], bgr=True, frame_rate=Fraction(10))
        self.assertEqual((starts(result), result[1].start_time), ([0, 20, 40], 2))

    def test_scores(self):
        for kept in (True, False):
            scores = shotseg.detect("film.mp4", scores=kept).scores
            self.assertEqual(list(numpy.flatnonzero(scores["cut_score"] > 0.5)), [50, 100])
            names = {"frame", "time", "cbm", "lbm", "brightness", "contrast", "sharpness", "cut_score", "gradual_score"}
            self.assertLessEqual(names, scores.keys())

    def test_options(self):
        result = shotseg.detect("film.mp4", start=1, duration=4, min_shot_seconds=0.5, crop=(320, 160, 0, 10))
        self.assertEqual(starts(result), [25, 50, 100])
        self.assertRaises(shotseg.OptionError, shotseg.detect, "film.mp4", sensitivity=2)

    def test_folders_detect_by_themselves(self):
        self.assertTrue(shotseg.storyboard("film.mp4", self.folder / "board", stills=2, sensitivity=0.6).exists())
        self.assertEqual(len(shotseg.split("film.mp4", self.folder / "clips", preset="ultrafast", end_frame=100)), 2)

    def test_detectors_and_results_pickle(self):
        detector = pickle.loads(pickle.dumps(shotseg.Detector(threads=1, end_frame=100)))
        result = pickle.loads(pickle.dumps(detector.detect("film.mp4")))
        self.assertEqual((starts(result), len(result.clips())), ([0, 50], 2))


unittest.main()
