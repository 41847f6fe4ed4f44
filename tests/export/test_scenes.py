"""Finding scenes, and the outputs that follow them."""

import json
import re
import unittest
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from harness import X264, ffmpeg, numbered_video, numbers_in, result, save, shotseg

SHOT_FRAMES = 30


def two_places(path, tints, inputs=""):
    """Twelve shots of coarse patterns at 10 frames a second: six with each tint."""
    random = np.random.default_rng(4)
    patterns = [random.uniform(0.2, 1, (9, 16, 1)).repeat(8, 0).repeat(8, 1) * tints[i // 6] for i in range(12)]
    frames = np.repeat(patterns, SHOT_FRAMES, axis=0).astype(np.uint8)
    ffmpeg(f"-f rawvideo -pix_fmt rgb24 -s 128x72 -r 10 -i - {inputs} {X264} -c:a flac {path}", frames.tobytes())
    return path


def scenes_of(*arguments, **options):
    scenes = json.loads(shotseg(*arguments, "-f", "json", **options).stdout)["scenes"]
    return [(scene["first_shot"], scene["last_shot"], scene["start_frame"], scene["end_frame"]) for scene in scenes]


class Finding(unittest.TestCase):
    TWO = [(1, 6, 0, 180), (7, 12, 180, 360)]

    def test_a_change_of_colours_starts_a_scene_in_a_file_a_pipe_and_a_saved_result(self):
        video = two_places("places.mkv", [(250, 170, 90), (70, 140, 250)])
        self.assertEqual(scenes_of("detect", video, "--describe", "scenes"), self.TWO)
        with open(video) as pipe:
            self.assertEqual(scenes_of("detect", "-", "--describe", "scenes", stdin=pipe), self.TWO)
        shotseg("detect", video, "-o", "plain.json")
        shotseg("storyboard", "plain.json", "--describe", "scenes", "-o", "places", "--size", 32)
        self.assertEqual(scenes_of("export", "places/shots.json"), self.TWO)
        clips = json.loads(shotseg("split", video, "--by", "scene", "--dry-run", "-o", "none").stdout)["clips"]
        self.assertEqual([clip["start_frame"] for clip in clips], [0, 180])

    def test_a_break_in_the_sound_starts_a_scene_where_the_colours_stay(self):
        tints = [(200, 200, 200)] * 2
        sound = "-f lavfi -i \"aevalsrc='if(lt(t,17.8),sin(1000*t)/3,gt(t,18.1)*(random(0)-0.5))':s=16000:d=36\""
        self.assertEqual(scenes_of("detect", two_places("heard.mkv", tints, sound), "--describe", "scenes"), self.TWO)
        self.assertEqual(scenes_of("detect", two_places("mute.mkv", tints), "--describe", "scenes"), [(1, 12, 0, 360)])

    def test_colour_bars_are_a_scene_of_their_own(self):
        video = two_places("gray.mkv", [(200, 200, 200)] * 2)
        ffmpeg(f"-f lavfi -i smptebars=s=128x72:r=10:d=3 -i {video} -filter_complex concat {X264} tape.mkv")
        scenes = json.loads(shotseg("detect", "tape.mkv", "--describe", "segments,scenes", "-f", "json").stdout)[
            "scenes"
        ]
        self.assertEqual((scenes[1]["start_frame"], scenes[1]["confidence"]), (30, 1))


class Following(unittest.TestCase):
    def setUp(self):
        numbered_video("film.mp4")
        self.shots = result([20, 40, ("dissolve", 56, 64), 100], 150)
        self.shots["scenes"] = [{"start_frame": 0, "first_shot": 1}, {"start_frame": 58, "first_shot": 4}]
        self.shots["scenes"][1]["title"] = "<Quay>"
        save(self.shots)

    def exported(self, *options):
        return shotseg("export", "shots.json", *options).stdout

    def test_chapters_are_scenes_unless_shots_are_asked_for(self):
        self.assertEqual(re.findall("title=(.*)", self.exported("-f", "chapters")), ["Scene 1", "<Quay>"])
        self.assertIn("00:00:02.400 --> 00:00:06.000\n&lt;Quay&gt;", self.exported("-f", "vtt"))
        self.assertEqual(self.exported("-f", "chapters", "--by", "shot").count("[CHAPTER]"), 5)
        self.assertEqual(re.findall("title=(.*)", self.exported("-f", "chapters", "--select", 2)), ["Shot 2"])
        self.assertEqual(self.exported("-f", "scenes", "--by", "scene"), "0 55\n64 149\n")

    def test_iiif_and_elan_have_both_levels(self):
        scenes, shots = json.loads(self.exported("-f", "iiif", "--url", "https://example.org/f.mp4"))["structures"]
        self.assertEqual(
            [scene["items"][0]["id"].split("=")[1] for scene in scenes["items"]], ["0.000,2.400", "2.400,6.000"]
        )
        self.assertEqual(len(shots["items"]), 5)
        tier = ElementTree.fromstring(self.exported("-f", "eaf")).find("TIER[@TIER_ID='Scenes']")
        self.assertEqual([value.text for value in tier.iter("ANNOTATION_VALUE")], ["Scene 1", "<Quay>"])

    def test_split_makes_a_clip_of_each_scene(self):
        shotseg("split", "shots.json", "--by", "scene", "-o", "clips")
        self.assertEqual(numbers_in(*sorted(Path("clips").glob("*.mp4"))), [list(range(60)), list(range(60, 150))])
        save(result([20], 150))
        self.assertIn("no scenes", shotseg("split", "shots.json", "--by", "scene", "-o", "other", status=1).stderr)

    def test_the_storyboard_has_headings_and_the_chosen_stills(self):
        self.shots["shots"][4]["still"] = {"frame": 101}
        shotseg("storyboard", save(self.shots), "-o", "board", "--size", 32, "--stills", 2)
        page = Path("board/index.html").read_text()
        order = re.findall(r'<(?:h2|figure) id="(\w+-\d)', page)
        self.assertEqual(order, ["scene-1", "shot-1", "shot-2", "shot-3", "scene-2", "shot-4", "shot-5"])
        self.assertIn("&lt;Quay&gt;</a>", page)
        self.assertEqual(re.findall(r'data-frame="(\d+)"', page)[-2], "101")

    def test_a_scene_that_a_person_has_named_is_not_replaced(self):
        self.assertIn("holds corrections", shotseg("detect", "film.mp4", "-o", "shots.json", status=1).stderr)
        shotseg("storyboard", "shots.json", "--describe", "scenes", "-o", "kept", "--size", 32)
        self.assertEqual(scenes_of("export", "kept/shots.json"), [(1, 3, 0, 60), (4, 5, 60, 150)])


if __name__ == "__main__":
    unittest.main()
