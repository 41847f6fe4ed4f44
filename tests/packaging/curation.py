"""From a video to training clips and arrays of frames, in Python. Run by test_python.sh."""

import contextlib
import dataclasses
import io
import json
import pickle
import random
import tarfile
import unittest
from pathlib import Path

import numpy as np
import shotseg
from harness import SLOWING, X264, number_in, numbered_video, numbers_in, three_shots

FILM = three_shots("three.mp4", size="128x72")
NUMBERED = numbered_video("numbered.mkv", 80, f"{SLOWING} {X264} -g 12")


def numbers_of(array):
    return [number_in(frame[..., 1]) for frame in array]


class ChosenClips(unittest.TestCase):
    def test_from_a_video_to_clips_and_an_array(self):
        for source, output in [(FILM, "set"), (Path(FILM).read_bytes(), "set.tar")]:
            found = shotseg.detect(source)
            clips = [c for c in found.clips(min_seconds=1, max_seconds=10) if c.risk < 0.1 and c.blur < 0.9][1:]
            self.assertEqual([clip.shot for clip in clips], [1, 2])
            paths = shotseg.split(source, output, clips=clips, size=(48, 32), fps=16, frames=17)
            self.assertEqual([(path.parent.name, path.stem[-3:]) for path in paths], [(output, "002"), (output, "003")])
            array = found.frames(clips[0], count=8, size=(25, 25))
            self.assertEqual((array.shape, array.dtype), ((8, 25, 25, 3), np.uint8))
        with tarfile.open("set.tar") as shard:
            sample = json.load(shard.extractfile(paths[0].with_suffix(".json").name))
        self.assertEqual((sample["start_frame"], sample["frames"], sample["blur"]), (50, 17, clips[0].blur))

    def test_clips_that_were_pickled_changed_or_all_rejected(self):
        found = shotseg.detect(NUMBERED)
        self.assertEqual(pickle.loads(pickle.dumps(found)).clips()[-1].phash, found.clips()[-1].phash)
        moved = dataclasses.replace(found.clips()[0], start_frame=np.int64(55), end_frame=60)
        for folder, known in [("alone", None), ("with_result", found)]:
            paths = shotseg.split(NUMBERED, folder, known, clips=[pickle.loads(pickle.dumps(moved))])
            self.assertEqual(numbers_in(*paths), [list(range(55, 60))])
        self.assertEqual(shotseg.split(NUMBERED, "none", clips=[]), [])

    def test_clips_are_never_cut_from_another_video(self):
        clips = shotseg.detect(FILM).clips()
        self.assertRaisesRegex(shotseg.Error, "another video", shotseg.split, NUMBERED, "wrong", clips=clips[:1])
        mixed = clips[2:] + shotseg.detect(NUMBERED).clips()[:1]
        self.assertRaisesRegex(shotseg.OptionError, "different videos", shotseg.split, FILM, "wrong", clips=mixed)
        self.assertRaises(TypeError, shotseg.split, FILM, "wrong", clips=[(0, 10)])


class Frames(unittest.TestCase):
    def test_by_number_evenly_and_at_a_rate(self):
        found, chance = shotseg.detect(NUMBERED), random.Random(24)
        numbers = chance.choices(range(80), k=20)
        self.assertEqual(numbers_of(found.frames(numbers)), numbers)
        span = shotseg.Span(40, 61, 0, 0, 0, 0)
        self.assertEqual(numbers_of(found.frames(span)), list(range(40, 61)))
        self.assertEqual(numbers_of(found.frames(span, count=5)), [40, 45, 50, 55, 60])
        self.assertEqual(numbers_of(found.frames(span, fps=5)), [40, 45, 50, 51, 53, 55, 56, 58, 60])
        self.assertEqual(found.frames([3], size=48).shape, (1, 24, 48, 3))

    def test_what_cannot_be_given_is_refused(self):
        found = shotseg.detect(NUMBERED)
        for which, options in [([80], {}), ([-1], {}), ([], {}), ([1], {"count": 2}), (None, {"count": 0}),
                               (None, {"fps": 0}), (None, {"count": 2, "fps": 2})]:  # fmt: skip
            self.assertRaises(shotseg.OptionError, found.frames, which, **options)

    def test_kept_frames_are_the_same_and_need_no_video(self):
        for video in (FILM, NUMBERED):
            for fps in (None, 3):
                expected = shotseg.detect(video).frames(fps=fps, size=(40, 30))
                with io.BytesIO(Path(video).read_bytes()) as file:
                    found = shotseg.detect(file, keep_size=(40, 30), keep_fps=fps)
                    np.testing.assert_array_equal(found.frames(fps=fps, size=(40, 30)), expected)
                if video == FILM or not fps:
                    np.testing.assert_array_equal(found.frames(fps=fps, size=(40, 30)), expected)
                self.assertRaisesRegex(shotseg.Error, "closed", found.frames, [0], size=(20, 20))

    def test_an_iterator_can_keep_frames(self):
        frames = shotseg.detect(NUMBERED).frames()
        found = shotseg.detect(iter(frames), frame_rate=25, keep_size=96, keep_fps=2.5)
        self.assertEqual(numbers_of(found.frames(fps=2.5, size=96)), list(range(0, 80, 10)))


class Progress(unittest.TestCase):
    def test_true_shows_a_bar(self):
        with contextlib.redirect_stderr(io.StringIO()) as shown:
            shotseg.detect(FILM, progress=True)
            shotseg.detect(FILM, progress=False)
        self.assertRegex(shown.getvalue(), r"\r100% \|#+\| 150 frames *\n$")
        self.assertEqual(shown.getvalue().count("\n"), 1)


if __name__ == "__main__":
    unittest.main()
