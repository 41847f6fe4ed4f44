"""`split` reads a list in the format "clips" back, and writes just the clips that are left in it."""

import json
import random
import unittest
from pathlib import Path

from cases import FolderTest, load, printed_json
from clip_helpers import GROUPS
from harness import SLOWING, numbered_video, numbers_in, result, save, shotseg, three_shots


def listed(video, *options):
    shots = save(result([20, 44], 70))
    return printed_json("export", video, "--shots", shots, "--format", "clips", "--max-length", "12f", *options)


def written(folder="set"):
    return load(f"{folder}/manifest.json")["clips"]


def frames_of(clip):
    return list(range(clip["start_frame"], clip["end_frame"]))


class ChosenClips(FolderTest):
    def test_any_choice_in_any_order_keeps_its_frames_names_and_measures(self):
        chance = random.Random(24)
        for name, flags in [("even.mp4", GROUPS), ("uneven.mkv", f"{SLOWING} {GROUPS}")]:
            video = numbered_video(name, 70, flags)
            ranges = listed(video)
            chosen = chance.sample(ranges["clips"], 3)
            shotseg("split", video, "--clips", save(ranges | {"clips": chosen}, "chosen.json"), "-o", f"{name}.set")
            chosen.sort(key=frames_of)
            clips = written(f"{name}.set")
            paths = [f"{name}.set/{clip['file']}" for clip in clips]
            self.assertEqual(numbers_in(*paths), list(map(frames_of, chosen)))
            for clip, asked in zip(clips, chosen):
                self.assertEqual(clip["file"], f"{Path(name).stem}-Scene-{asked['shot']:03}-{asked['part']:02}.mp4")
                for field in ("start_time", "blur", "movement", "phash"):
                    self.assertEqual(clip[field], asked[field])

    def test_the_frames_count_where_a_script_changed_only_those(self):
        ranges = listed(numbered_video("uneven.mkv", 70, f"{SLOWING} {GROUPS}"))
        ranges["clips"] = [ranges["clips"][0] | {"start_frame": 52, "end_frame": 58}]
        shotseg("split", save(ranges, "chosen.json"), "-o", "set")
        self.assertEqual(numbers_in(f"set/{written()[0]['file']}"), [list(range(52, 58))])

    def test_an_empty_choice_writes_no_clip(self):
        ranges = listed(numbered_video("even.mp4", 70, GROUPS)) | {"clips": []}
        self.assert_says("wrote 0 clips", "split", save(ranges, "chosen.json"), "-o", "set")
        self.assertEqual(written(), [])

    def test_what_cannot_be_meant_is_refused(self):
        ranges = listed(numbered_video("even.mp4", 70, GROUPS))
        first = ranges["clips"][0]
        for clips, message in [
            ([first, first], "overlap"),
            ([first | {"end_frame": 0}], "clips[0]"),
            ([7], "clips[0]"),
            ([{"start_frame": 60, "end_frame": 90}], "fewer frames"),
            ({}, "must be a list"),
        ]:
            Path("chosen.json").write_text(json.dumps(ranges | {"clips": clips}))
            self.assert_says(message, "split", "chosen.json", "-o", "set", status=1)
        save(ranges, "chosen.json")
        self.assert_says("chosen already", "split", "chosen.json", "-o", "set", "--max-seconds", 1, status=2)
        other = three_shots("other.mp4", size="64x48")
        self.assert_says("another video", "split", other, "--clips", "chosen.json", "-o", "set", status=1)
        self.assertFalse(Path("set").exists())


if __name__ == "__main__":
    unittest.main()
