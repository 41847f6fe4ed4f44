"""Sources, outputs, pickling and forking in the Python package. Run by test_python.sh."""

import gc
import io
import itertools
import json
import math
import multiprocessing
import os
import pickle
import subprocess
import sys
import tarfile
import threading
import unittest
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import shotseg


def ffmpeg(words):
    return subprocess.check_output(["ffmpeg", "-nostdin", "-v", "error", "-y", *words.split()])


def command(words):
    return subprocess.check_output([os.environ["SHOTSEG"], *words.split()], text=True)


def starts(result):
    return [shot.start_frame for shot in result]


def spans(clips):
    return [(clip.start_frame, clip.end_frame) for clip in clips]


ffmpeg("-i film.mp4 -vf scale=128:72,fade=in:0:15,fade=out:135:15 -preset ultrafast -g 25 small.mp4")
DATA = Path("small.mp4").read_bytes()
FRAMES = np.frombuffer(ffmpeg("-i small.mp4 -pix_fmt rgb24 -f rawvideo -"), "uint8").reshape(-1, 72, 128, 3)
RESULT = shotseg.detect("small.mp4", scores=True, describe="motion")
CUTS = [0, 50, 100]


class Tensor:
    """Offers nothing but DLPack."""

    def __init__(self, array, device=(1, 0)):
        self.array, self.device = array, device

    def __dlpack__(self, stream=None):
        return self.array.__dlpack__()

    def __dlpack_device__(self):
        return self.device


class Pipe:
    def __init__(self, data):
        self.read = io.BytesIO(data).read


class Sources(unittest.TestCase):
    def test_bytes_and_file_objects_give_what_the_path_gives(self):
        with tarfile.open("shard.tar", "w") as shard:
            shard.add("small.mp4")
        with tarfile.open("shard.tar") as shard:
            for source in (
                DATA,
                bytearray(DATA),
                io.BytesIO(DATA),
                shard.extractfile("small.mp4"),
                "shard.tar/small.mp4",
            ):
                result = shotseg.detect(source, describe="motion", threads=2)
                self.assertEqual(result.to_dict()["shots"], RESULT.to_dict()["shots"])
                self.assertGreater(result.to_dict()["run"]["chunks"], 1)
                np.testing.assert_array_equal(result.stills()[1].image, RESULT.stills()[1].image)
        self.assertEqual(starts(shotseg.detect(Pipe(Path("film.mp4").read_bytes()), describe="motion")), CUTS)

    def test_frames_in_any_layout_give_the_same_scores(self):
        expected = shotseg.detect(FRAMES, describe="motion", frame_rate=50)
        self.assertEqual((starts(expected), expected.video.duration), (CUTS, 3))
        self.assertIn("amount", expected[0].motion)
        bgr, planar = FRAMES[..., ::-1].copy(), FRAMES.transpose(0, 3, 1, 2).copy()
        for name, source in {
            "iterator": iter(FRAMES),
            "batches": np.array_split(FRAMES, 7),
            "flipped view": bgr[..., ::-1],
            "channels first": planar,
            "permuted view": FRAMES.transpose(0, 3, 1, 2),
            "alpha": np.dstack([FRAMES.reshape(-1, 128, 3), np.zeros((150 * 72, 128), "uint8")]).reshape(
                -1, 72, 128, 4
            ),
            "scattered": FRAMES.repeat(2, axis=2)[:, :, ::2],
            "dlpack": Tensor(planar),
            "floats": FRAMES / 255,
        }.items():
            with self.subTest(name):
                scores = shotseg.detect(source, frame_rate=50).scores
                np.testing.assert_allclose(scores["brightness"], expected.scores["brightness"], atol=2e-3)
        scores = shotseg.detect(bgr, bgr=True).scores
        np.testing.assert_allclose(scores["brightness"], expected.scores["brightness"], atol=2e-3)
        self.assertEqual(starts(shotseg.detect(FRAMES[..., 1].copy())), CUTS)

    def test_stills_and_clips_of_an_array_are_its_frames(self):
        result = shotseg.detect(FRAMES, frame_rate=Fraction(30000, 1001))
        for frame, image in result.stills(per_shot=2):
            np.testing.assert_array_equal(image, FRAMES[frame])
        clips = shotseg.split(FRAMES, "from-array", result=result, preset="ultrafast")
        video = shotseg.detect(clips[1]).video
        self.assertEqual(
            (clips[1].name, video.frames, video.frame_rate), ("video-Scene-002.mp4", 50, Fraction(30000, 1001))
        )

    def test_black_frames_are_listed_as_blanks(self):
        frames = FRAMES[20:130].copy()  # without the fades
        self.assertEqual(shotseg.detect(frames, frame_rate=25).blanks, ())
        frames[30:50] = 0
        blanks = shotseg.detect(frames, frame_rate=25).blanks
        self.assertEqual([(blank.start_frame, blank.end_frame) for blank in blanks], [(30, 50)])

    def test_joined_files(self):
        self.assertEqual(starts(shotseg.detect(["film.mp4", Path("film.mp4")], join=True)), list(range(0, 300, 50)))

    def test_wrong_sources_say_what_to_do(self):
        class Failing(io.BytesIO):
            def read(self, size):
                raise OSError("the bucket is gone")

        with open("film.json") as text:
            for kind, advice, source in [
                (TypeError, "a path, bytes, a file object", None),
                (TypeError, "'rb'", text),
                (TypeError, "join=True", ["a.mp4", "b.mp4"]),
                (TypeError, "uint8", FRAMES[:2].astype("int32")),
                (ValueError, "from 0 to 1", FRAMES[:2] * 1.0),
                (TypeError, "NumPy array or a tensor", [1, 2]),
                (ValueError, "is one picture", FRAMES[0]),
                (shotseg.Error, "no frames", iter([])),
                (shotseg.Error, "file object", "s3://bucket/a.mp4"),
                (
                    shotseg.Error,
                    "faststart",
                    Pipe(ffmpeg("-i film.mp4 -c copy late.mp4") + Path("late.mp4").read_bytes()),
                ),
                (shotseg.Error, "empty", b""),
                (shotseg.Error, "the bucket is gone", Failing(DATA)),
                (shotseg.Error, "GPU", Tensor(FRAMES[:2].copy(), (2, 200))),
            ]:
                with self.subTest(advice):
                    self.assertRaisesRegex(kind, advice, shotseg.detect, source)
        self.assertRaisesRegex(shotseg.Error, "gone once", shotseg.detect(iter(FRAMES[:3])).stills)
        self.assertRaisesRegex(shotseg.OptionError, "^min_shot needs a unit", shotseg.Detector, min_shot=15)
        self.assertRaisesRegex(
            shotseg.OptionError, "pushed frames", shotseg.detect, FRAMES, describe="motion", fast=True
        )


class Outputs(unittest.TestCase):
    def test_scores_are_the_columns_of_stats(self):
        command("detect small.mp4 --stats stats.csv")
        table = np.genfromtxt("stats.csv", delimiter=",", names=True)
        self.assertEqual(tuple(RESULT.scores), table.dtype.names)
        for name, values in RESULT.scores.items():
            np.testing.assert_allclose(values, table[name], atol=1e-4)

    def test_scenes_name_their_shots_by_index(self):
        self.assertEqual(RESULT.scenes, ())
        saved = RESULT.to_dict()
        saved["scenes"] = [{"start_frame": shot.start_frame, "first_shot": 1, "title": "Hall"} for shot in RESULT[:2]]
        Path("scenes.json").write_text(json.dumps(saved))
        first, second = shotseg.load("scenes.json").scenes
        self.assertEqual((first.shots, second.shots, second.title), (range(1), range(1, len(RESULT)), "Hall"))
        self.assertEqual((second.start_frame, second.end_frame), (RESULT[1].start_frame, RESULT[-1].end_frame))

    def test_clips_are_those_of_the_command_and_of_a_loaded_result(self):
        limits = dict(min_seconds=0.5, max_seconds=1.5, margin_frames=2)
        clips = RESULT.clips(**limits)
        printed = json.loads(command("detect small.mp4 -f clips --min-seconds .5 --max-seconds 1.5 --margin-frames 2"))
        self.assertEqual(spans(clips)[1:3], [(52, 75), (75, 98)])
        beside_fades = RESULT.clips(**limits, max_doubt=1)  # a fade may also be taken for a doubtful dissolve
        np.testing.assert_allclose([beside_fades[0].start_frame, beside_fades[-1].end_frame], [17, 134], atol=2)
        for clip, row in zip(clips, printed["clips"], strict=True):
            for name, value in (row | {"shot": row["shot"] - 1}).items():
                self.assertAlmostEqual(getattr(clip, name), value, places=4)
        RESULT.save("clips.json")
        self.assertEqual(shotseg.load("clips.json").clips(**limits), clips)
        shotseg.detect(DATA).save("bytes.json")
        alone = shotseg.load("bytes.json").clips(**limits)
        self.assertEqual((spans(alone), alone[0].motion), (spans(clips), None))
        files = shotseg.split(DATA, "set", result=RESULT, preset="ultrafast", **limits)
        self.assertEqual(
            [shotseg.detect(file).video.frames for file in files], [end - start for start, end in spans(clips)]
        )
        self.assertEqual(
            (len(shotseg.split(DATA, "none", dry_run=True, **limits)), Path("none").exists()), (len(clips), False)
        )

    def test_select_counts_from_one(self):
        self.assertEqual([clip.shot for clip in RESULT.clips(select=[1, "3-"])], [0, 2])
        self.assertEqual([still.shot for still in RESULT.stills(select=2)], [1])

    def test_clips_take_a_size_a_rate_and_a_length(self):
        files = shotseg.split(DATA, "shaped", size=(64, 48), fps=16, frames=17, preset="ultrafast")
        video = shotseg.detect(files[1]).video
        self.assertEqual((len(files), video.width, video.height, video.frame_rate, video.frames), (3, 64, 48, 16, 17))

    def test_saving_and_loading(self):
        RESULT.save("small.json")
        RESULT.save(Path("small.edl"), reel="A1")
        loaded = shotseg.load("small.json")
        self.assertEqual((loaded, loaded.to_dict()), (RESULT, json.loads(Path("small.json").read_text())))
        self.assertEqual(Path("small.edl").read_text(), command("export small.json -f edl --reel A1"))
        np.testing.assert_array_equal(loaded.scores["cut_score"], RESULT.scores["cut_score"])
        self.assertEqual((loaded[1].start_timecode, loaded.video.first_pts), ("00:00:02.000", 0))
        Path("edited.json").write_text(json.dumps(RESULT.to_dict() | {"edited": True}))
        self.assertRaisesRegex(shotseg.Error, "holds corrections", RESULT.save, "edited.json")
        self.assertRaisesRegex(shotseg.Error, "replace the input", RESULT.save, "small.mp4", "json")

    def test_stills_and_storyboards(self):
        stills = RESULT.stills(still_at="first")
        self.assertEqual([(still.shot, still.frame) for still in stills], list(enumerate(CUTS)))
        self.assertLess(np.abs(np.asarray(stills[1], float) - FRAMES[50]).mean(), 6)
        page = shotseg.storyboard("small.mp4", "board", stills=2)
        command("storyboard small.mp4 -o theirs --stills 2")
        for theirs in Path("theirs/stills").iterdir():
            self.assertEqual((page.parent / "stills" / theirs.name).read_bytes(), theirs.read_bytes())
        self.assertTrue(shotseg.storyboard(io.BytesIO(DATA), "again", result=RESULT, image_format="webp").exists())

    def test_a_notebook_shows_pictures_and_keeps_names_text(self):
        os.link("small.mp4", "<b>.mp4")
        view = shotseg.detect("./<b>.mp4")._repr_html_()
        self.assertEqual((view.count("<img"), "<b>" in view), (3, False))


class Live(unittest.TestCase):
    def test_a_stream_returns_transitions_before_it_ends(self):
        stream, live = shotseg.Stream(frame_rate=25), []
        for index, frame in enumerate([*FRAMES[15:135]] * 4):
            live += stream.push(frame, 100 + index / 25)
        result = stream.finish()
        self.assertEqual((starts(result)[:4], result[1].start_time), ([0, 35, 85, 120], 1.4))
        self.assertGreater(len(live), 5)
        self.assertEqual(tuple(live), result.transitions[: len(live)])

    def test_pyscenedetect_runs_our_detector(self):
        import scenedetect
        from shotseg.pyscenedetect import Detector

        sample, detector = str(Path(os.environ["SHOTSEG_SOURCE"], "tests/released/1.0/sample.mp4")), Detector()
        for video in (sample, "film.mp4"):
            scenes = scenedetect.detect(video, detector)
            np.testing.assert_allclose([start.frame_num for start, _ in scenes], starts(shotseg.detect(video)), atol=1)


class Guest(unittest.TestCase):
    def test_python_exits_while_daemon_threads_detect(self):
        program = """
import shotseg, threading, time
for source in ("long.mp4", open("long.mp4", "rb")):
    threading.Thread(target=shotseg.detect, args=[source], daemon=True).start()
time.sleep(0.3)
"""
        for _ in range(4):
            run = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60)
            self.assertEqual((run.returncode, run.stderr), (0, b""))

    def test_bytes_are_never_a_path(self):
        self.assertRaises(shotseg.NotVideoError, shotseg.detect, b"small.mp4")
        self.assertEqual(starts(shotseg.detect(path=b"small.mp4")), CUTS)

    def test_a_member_does_not_take_its_archives_name(self):
        with tarfile.open("named.tar", "w") as shard:
            shard.add("small.mp4")
        with tarfile.open("named.tar") as shard:
            self.assertNotIn("named", shotseg.detect(shard.extractfile("small.mp4")).video.path)

    def test_a_call_refuses_the_options_of_another(self):
        for call, options in [
            (RESULT.stills, {"encoder": "ffv1"}),
            (RESULT.clips, {"sensitivity": 0.9}),
            (shotseg.Detector, {"min_seconds": 2}),
            (lambda **options: RESULT.save("refused.csv", **options), {"stills": 2}),
            (lambda **options: shotseg.split(None, "refused", RESULT, **options), {"end_frame": 60}),
        ]:
            self.assertRaisesRegex(TypeError, f"does not take '{min(options)}'", call, **options)
        self.assertRaisesRegex(TypeError, "did you mean 'sensitivity'", shotseg.Detector, sensitivty=0.7)
        self.assertRaisesRegex(TypeError, "did you mean 'min_shot_frames'", shotseg.Detector, min_scene_len=15)

    def test_late_scores_are_of_the_results_own_model_and_options(self):
        model = Path(os.environ["SHOTSEG_SOURCE"], "tests/released/1.0/default.model")
        for options in ({"model": "open"}, {"model": model}, {"crop": (64, 36, 9, 9)}):
            early = shotseg.detect("small.mp4", **options)
            early.save("own.json")
            np.testing.assert_array_equal(
                shotseg.load("own.json").scores["gradual_score"], early.scores["gradual_score"]
            )
            self.assertTrue((early.scores["gradual_score"] != RESULT.scores["gradual_score"]).any())

    def test_a_short_last_batch_of_gray_frames_stays_a_batch(self):
        gray = FRAMES[..., 1].copy()
        for size in (49, 73, 149):
            self.assertEqual(shotseg.detect(gray[i : i + size] for i in range(0, 150, size)).video.frames, 150)
        self.assertRaisesRegex(ValueError, "last axis of 1", shotseg.detect, [gray[:3], gray[3:]])

    def test_frames_are_timed_by_their_timestamps(self):
        times = [5 + frame / 30 if frame < 75 else frame / 10 for frame in range(150)]
        result = shotseg.detect(SimpleNamespace(data=frame, pts_seconds=time) for frame, time in zip(FRAMES, times))
        self.assertEqual((result.video.frame_rate, result.video.variable_rate), (30, True))
        np.testing.assert_allclose([shot.start_time for shot in result], [0, 50 / 30, 5], atol=1e-4)

    def test_frames_without_times_give_frames_and_ask_for_a_rate(self):
        result = shotseg.detect(FRAMES)
        self.assertEqual((starts(result), len(result.clips()), math.isnan(result[1].start_time)), (CUTS, 3, True))
        result.save("untimed.scenes.txt")
        for needs_seconds in (
            lambda: result.clips(min_seconds=1),
            lambda: result[1].start_timecode,
            lambda: pickle.loads(pickle.dumps(result)).save("untimed.edl"),
            lambda: shotseg.split(FRAMES, "untimed", result),
            lambda: shotseg.detect(FRAMES, start=1),
        ):
            self.assertRaisesRegex(shotseg.OptionError, "frame_rate", needs_seconds)
        result.save("timed.json", frame_rate=10)
        self.assertEqual(shotseg.load("timed.json")[1].start_time, 5)

    def test_a_result_finds_its_video_after_a_change_of_folder(self):
        Path("elsewhere").mkdir()
        os.chdir("elsewhere")
        self.addCleanup(os.chdir, "..")
        self.assertEqual(len(RESULT.stills()), 3)


def in_child(detector):
    return detector.detect(FRAMES[40:60]), shotseg.detect(DATA, threads=2, profile="paper", end_frame=4)


class Many(unittest.TestCase):
    def test_each_source_comes_once_with_its_result_or_its_error(self):
        sources = ["small.mp4", "missing.mp4", DATA, b"no video"] * 3
        outcomes = list(shotseg.detect_many(iter(sources), jobs=3))
        self.assertCountEqual([source for source, _ in outcomes], sources)
        for source, outcome in outcomes:
            if source in ("small.mp4", DATA):
                self.assertEqual(starts(outcome), CUTS)
            else:
                self.assertIsInstance(outcome, shotseg.Error)

    def test_members_of_a_streamed_tar_file(self):
        with tarfile.open("many.tar", "w") as archive:
            for number in range(4):
                archive.add("small.mp4", f"{number}.mp4")
        with tarfile.open("many.tar", "r|") as archive:
            outcomes = shotseg.detect_many(archive.extractfile(member) for member in archive)
            self.assertEqual([starts(result) for _, result in outcomes], [CUTS] * 4)

    def test_leaving_early_takes_few_sources_and_ends_the_threads(self):
        endless = itertools.count()
        outcomes = shotseg.detect_many((DATA for _ in endless), jobs=2)
        next(outcomes)
        outcomes.close()
        self.assertLessEqual(next(endless), 4)
        self.assertEqual([thread for thread in threading.enumerate() if thread.name.startswith("shotseg")], [])

    def test_mistakes_are_raised_at_once(self):
        self.assertRaises(TypeError, shotseg.detect_many, "small.mp4")
        self.assertRaises(TypeError, shotseg.detect_many, [], sensitivty=1)
        self.assertRaises(shotseg.OptionError, shotseg.detect_many, [], jobs=0)


class Machines(unittest.TestCase):
    def test_pickles_keep_the_scores_but_not_the_video(self):
        pickled = pickle.dumps(shotseg.detect(DATA))
        self.assertNotIn(DATA[-64:], pickled)
        result = pickle.loads(pickled)
        self.assertEqual(result.clips(), RESULT.clips())
        np.testing.assert_array_equal(result.scores["cbm"], RESULT.scores["cbm"])
        self.assertRaisesRegex(shotseg.Error, "pass it as source", result.stills)
        self.assertEqual(len(result.stills(source=DATA)), 3)

    def test_a_child_forked_after_a_detection_works(self):
        detector = shotseg.Detector(threads=2, sensitivity=0.6)
        expected = in_child(detector)
        with multiprocessing.get_context("fork").Pool(1) as pool:
            self.assertEqual(pool.apply_async(in_child, [detector]).get(120), expected)
        self.assertEqual(in_child(detector), expected)

    def test_detectors_leave_no_files_open(self):
        before = len(os.listdir("/proc/self/fd"))
        for _ in range(3):
            shotseg.storyboard("small.mp4", "closed", end_frame=10)
        gc.collect()
        self.assertEqual(len(os.listdir("/proc/self/fd")), before)


unittest.main()
