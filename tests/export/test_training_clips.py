"""Clips of one size, rate and length, as files and as WebDataset shards."""

import json
import random
import shutil
import subprocess
import tarfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import numpy as np
from clip_helpers import FAST, Split, film, pitches, tones
from harness import (
    SLOWING,
    ffmpeg,
    numbered_video,
    numbers_in,
    probe,
    result,
    save,
    shotseg,
    tagged_as_turned,
    three_shots,
)

COLOURS = {"red": (255, 0, 0), "green": (0, 255, 0), "blue": (0, 0, 255), "white": (255, 255, 255)}


def first_picture(path):
    """As a loader sees it that ignores rotation and pixel aspect."""
    (stream,) = probe(path, "stream=width,height")["streams"]
    pixels = ffmpeg(f"-noautorotate -i {path} -frames:v 1 -pix_fmt rgb24 -f rawvideo -")
    return np.frombuffer(pixels, np.uint8).reshape(stream["height"], stream["width"], 3).astype(int)


def members(path):
    with tarfile.open(path) as shard:
        return {member.name: shard.extractfile(member).read() for member in shard}


def split_into(shard, video, *options, cuts=(12,), **more):
    shots = save(result(cuts, 30), f"{Path(video).name}.json")
    return shotseg("split", video, "--shots", shots, "-o", shard, *options, **more)


class Rates(unittest.TestCase):
    def test_each_frame_shows_the_source_at_its_moment(self):
        chance = random.Random(24)
        for name, rate, flags in [("a.mp4", "25", ""), ("b.mkv", "30000/1001", ""), ("c.avi", "12", ""), ("d.mkv", "25", SLOWING)]:
            video = numbered_video(name, 70, f"{flags} {FAST}", rate)
            times = sorted(float(packet.get("pts_time", packet["dts_time"])) for packet in probe(video, "packet")["packets"])
            for fps in (chance.choice(["16", "8", "24000/1001", "60"]), rate):
                cuts = sorted(chance.sample(range(1, 69), 2))
                split = Split(video, "--fps", fps, cuts=cuts, frames=70)
                for clip, path, numbers in zip(split.clips, split.paths, numbers_in(*split.paths)):
                    with self.subTest(name, fps=fps, cuts=cuts, clip=clip["file"]):
                        length = (clip["end_time"] - clip["start_time"] + 0.001) * Fraction(fps)
                        self.assertEqual((len(numbers), clip["frames"]), (max(int(length), 1),) * 2)
                        for index, number in enumerate(numbers):
                            moment = times[clip["start_frame"]] + index / Fraction(fps)
                            self.assertIn(number, range(clip["start_frame"], clip["end_frame"]))
                            self.assertLessEqual(times[number], moment + 0.002)
                            self.assertTrue(number + 1 == clip["end_frame"] or times[number + 1] > moment)
                self.assertEqual(Fraction(probe(path, "stream")["streams"][0]["avg_frame_rate"]), Fraction(fps))

    def test_a_fixed_number_of_frames(self):
        ffmpeg(f"-i {film()} {tones(1)} -c:v copy -c:a aac sound.mp4")
        split = Split("sound.mp4", "--frames", 13)
        self.assertEqual((numbers_in(*split.paths), split.manifest["left_out"]), ([list(range(12, 25))], [1]))
        split = Split("sound.mp4", "--frames", 5, "--fps", 10)
        self.assertEqual((numbers_in(*split.paths), split.clips[0]["end_frame"]), ([[12, 14, 17, 19, 22]], 25))
        self.assertEqual(pitches(split), [[1000]])
        self.assertAlmostEqual(float(split.streams("audio")[0]["duration"]), 0.5, 2)
        self.assertEqual(split.manifest["warnings"], [])


class Sizes(unittest.TestCase):
    def shape(self, video, *options):
        split = Split(video, *options, cuts=[], frames=2)
        picture = first_picture(split.last)
        self.assertEqual(picture.shape[:2], (split.clips[0]["height"], split.clips[0]["width"]))
        return picture

    def setUp(self):
        """A white square in the middle of a picture of 320x160 that is red at its left and blue at its right."""
        boxes = "drawbox=0:0:80:160:red:fill,drawbox=240:0:80:160:blue:fill,drawbox=120:40:80:80:white:fill"
        ffmpeg(f"-f lavfi -i color=lime:s=320x160,{boxes} -frames:v 2 {FAST} plain.mp4")

    def assert_square(self, picture, side):
        white = picture.min(axis=2) > 128
        np.testing.assert_allclose([white.sum(axis=0).max(), white.sum(axis=1).max()], side, atol=2)
        np.testing.assert_allclose(np.argwhere(white).mean(axis=0) + 0.5, np.array(white.shape) / 2, atol=1.5)

    def test_the_middle_is_cropped_and_never_stretched(self):
        ffmpeg(f"-i plain.mp4 -vf scale=160:160,setsar=2 {FAST} wide.mp4")
        ffmpeg(f"-i plain.mp4 -vf setfield=tff -flags +ildct {FAST} fields.mp4")
        for video in ("plain.mp4", "wide.mp4", "fields.mp4"):
            picture = self.shape(video, "--size", "64x64")
            self.assert_square(picture, 32)
            np.testing.assert_allclose([picture[32, 4], picture[32, 59]], [COLOURS["green"]] * 2, atol=30)
        for options, size, side in [
            (("--size", "480x160"), (160, 480), 120),
            (("--size", "160"), (80, 160), 40),
            (("--size", "1000"), (160, 320), 80),
            (("--size", "40p"), (40, 80), 20),
            (("--aspect", "3:4"), (160, 120), 80),
            (("--aspect", "1", "--size", "80p"), (80, 80), 40),
        ]:
            picture = self.shape("plain.mp4", *options)
            self.assertEqual(picture.shape[:2], size)
            self.assert_square(picture, side)

    def test_a_turned_video_is_stored_upright(self):
        tagged_as_turned("plain.mp4", "turned.mp4", 90)
        picture = self.shape("turned.mp4", "--size", "48x96")
        self.assert_square(picture, 24)
        np.testing.assert_allclose([picture[4, 24], picture[91, 24]], [COLOURS["blue"], COLOURS["red"]], atol=30)
        self.assertNotIn("rotation", json.dumps(probe("clips/turned-Scene-001.mp4", "stream_side_data")))

    def test_what_cannot_be_done_is_refused(self):
        for options in ["--size 63x64", "--size 64x", "--size 64x64 --aspect 1", "--size 64 --copy", "--fps 8 --copy", "--fps 0",
                        "--fps 5000", "--frames 0", "--aspect 0:1", "--pixel-format nonsense"]:
            shotseg("split", "plain.mp4", "-o", "refused", *options.split(), status=2)
        self.assertFalse(Path("refused").exists())


class Shards(unittest.TestCase):
    def setUp(self):
        shutil.rmtree("out", ignore_errors=True)
        for name, flags in [("v1.2.mp4", "-crf 20"), ("b.mp4", "-crf 21"), ("c.mp4", "-crf 22"), ("d.mp4", "-crf 23")]:
            numbered_video(name, 30, f"{FAST} {flags}")

    def test_videos_share_a_shard_even_at_the_same_time(self):
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda video: split_into("out/set.tar", video, "--frames", 10), ["v1.2.mp4", "b.mp4", "c.mp4"]))
        found = members("out/set.tar")
        keys = [f"{name}-Scene-00{shot}" for name in ("b", "c", "v1_2") for shot in (1, 2)]
        self.assertEqual(sorted(found), [f"{key}.{extension}" for key in keys for extension in ("json", "mp4")])
        self.assertEqual([name.split(".")[0] for name in found][::2], [name.split(".")[0] for name in found][1::2])
        sample = json.loads(found["v1_2-Scene-002.json"])
        self.assertEqual((sample["source"], sample["start_frame"], sample["frames"]), ("v1.2.mp4", 12, 10))
        Path("sample.mp4").write_bytes(found[sample["file"]])
        self.assertEqual(numbers_in("sample.mp4"), [list(range(12, 22))])
        self.assertEqual([path.name for path in Path("out").iterdir()], ["set.tar"])
        self.assertEqual(subprocess.run(["tar", "tf", "out/set.tar"], capture_output=True, check=True).stderr, b"")

    def test_a_video_is_replaced_only_by_force_and_alone(self):
        for video in ("b.mp4", "c.mp4", "d.mp4"):
            split_into("out/set.tar", video)
        before = members("out/set.tar")
        self.assertIn("--force", split_into("out/set.tar", "c.mp4", status=1).stderr)
        Path("other").mkdir(exist_ok=True)
        shutil.copy("d.mp4", "other/c.mp4")
        self.assertIn("another video", split_into("out/set.tar", "other/c.mp4", "--force", status=1).stderr)
        self.assertEqual(members("out/set.tar"), before)
        split_into("out/set.tar", "c.mp4", "--force", cuts=[])
        after = members("out/set.tar")
        self.assertEqual([name for name in after if name.startswith("c-")], ["c-Scene-001.json", "c-Scene-001.mp4"])
        self.assertEqual(*({name: data for name, data in found.items() if name[0] != "c"} for found in (before, after)))

    def test_a_failed_addition_and_a_foreign_tar_change_nothing(self):
        for video in ("b.mp4", "c.mp4"):
            split_into("out/set.tar", video)
        before = Path("out/set.tar").read_bytes()
        run = split_into("out/set.tar", "d.mp4", status=1, file_limit=len(before) + 1000)
        self.assertIn("set.tar: cannot write", run.stderr)
        self.assertEqual(Path("out/set.tar").read_bytes(), before)
        with tarfile.open("out/mine.tar", "w") as mine:
            mine.add("b.mp4")
        Path("out/cut.tar").write_bytes(before[: len(before) - 1500])
        for name in ("out/mine.tar", "out/cut.tar"):
            kept = Path(name).read_bytes()
            self.assertIn("not a whole shard", split_into(name, "d.mp4", "--force", status=1).stderr)
            self.assertEqual(Path(name).read_bytes(), kept)

    def test_batch_fills_a_shard_and_resumes(self):
        for folder in ("out/a", "out/b"):
            Path(folder).mkdir(parents=True)
            three_shots(f"{folder}/v.mp4", size="96x64")
        command = ("batch", "out", "-o", "out/set.tar", "--size", "32x32", "--fps", 8, "--frames", 9)
        shotseg(*command)
        first = members("out/set.tar")
        self.assertEqual(sorted(first)[::2], [f"{folder}/v_mp4-Scene-00{shot}.json" for folder in "ab" for shot in (1, 2, 3)])
        written = Path("out/set.tar").stat().st_mtime_ns
        shotseg(*command)
        self.assertEqual(Path("out/set.tar").stat().st_mtime_ns, written)
        Path("out/set.tar").unlink()
        shotseg(*command)
        self.assertEqual(sorted(members("out/set.tar")), sorted(first))
        shotseg(*command[:-1], 4)
        samples = [json.loads(data) for name, data in members("out/set.tar").items() if name.endswith(".json")]
        self.assertEqual([(sample["frames"], sample["width"]) for sample in samples], [(4, 32)] * 6)

    def test_full_shards_roll_over_and_each_video_stays_in_one(self):
        def videos_by_shard():
            shards = sorted(Path("out").glob("*.tar"))
            return {shard.name: "".join(sorted({name[0] for name in members(shard)})) for shard in shards}

        split_into("out/probe.tar", "b.mp4")
        limit = 2.5 * Path("out/probe.tar").stat().st_size
        Path("out/probe.tar").unlink()
        size = ("--max-shard-size", limit / 1e6)
        for video in ("b.mp4", "c.mp4", "d.mp4", "v1.2.mp4"):
            split_into("out/set.tar", video, *size)
        self.assertEqual(videos_by_shard(), {"set-000000.tar": "bc", "set-000001.tar": "dv"})
        self.assertLessEqual(Path("out/set-000000.tar").stat().st_size, limit)
        self.assertIn("set-000000.tar: has clips", split_into("out/set.tar", "b.mp4", *size, status=1).stderr)
        split_into("out/set.tar", "b.mp4", *size, "--force", cuts=[])
        self.assertEqual(videos_by_shard(), {"set-000000.tar": "bc", "set-000001.tar": "dv"})
        self.assertNotIn("b-Scene-002.mp4", members("out/set-000000.tar"))
        split_into("out/folder", "b.mp4", *size, status=2)

    def test_batch_rolls_over_and_makes_up_a_lost_shard(self):
        def samples():
            return sorted(name for shard in Path("out").glob("*.tar") for name in members(shard))

        Path("out").mkdir()
        three_shots("out/0.mp4", size="96x64")
        for number in range(1, 7):
            shutil.copy("out/0.mp4", f"out/{number}.mp4")
        command = ("batch", "out", "-o", "out/set.tar", "--jobs", 3, "--size", "32x32", "--max-shard-size", 0.04)
        shotseg(*command, "--frames", 4)
        first = samples()
        self.assertEqual((len(first), len(set(first))), (42, 42))
        self.assertIn(len(list(Path("out").glob("*.tar"))), range(3, 7))
        Path("out/set-000001.tar").unlink()
        shotseg(*command, "--frames", 4)
        self.assertEqual(samples(), first)
        shotseg(*command, "--frames", 3)
        self.assertEqual(samples(), first)


if __name__ == "__main__":
    unittest.main()
