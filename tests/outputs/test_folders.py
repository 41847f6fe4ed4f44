"""Which files a command replaces, removes and refuses, case by case."""

import json
import os
import shutil
import subprocess
import tarfile
import tempfile
import unittest
from pathlib import Path

from harness import shots_of, shotseg, three_shots, tree

VIDEO = Path(three_shots("video.mp4", "-preset ultrafast -g 25", "64x36")).resolve()


def read(path):
    return json.loads(Path(path).read_text())


def give_title(path, title, edited=True):
    value = read(path)
    value["shots"][0]["title"], value["edited"] = title, edited
    Path(path).write_text(json.dumps(value))


def clips_in(folder):
    listed = sorted(clip["file"] for clip in read(f"{folder}/manifest.json")["clips"])
    assert listed == sorted(path.name for path in Path(folder).glob("*.mp4")), listed
    assert len(Path(folder, "manifest.csv").read_text().splitlines()) == len(listed) + 1
    return listed


class InNewFolder(unittest.TestCase):
    def setUp(self):
        os.chdir(tempfile.mkdtemp(dir=VIDEO.parent))
        Path("in").mkdir()
        shutil.copy(VIDEO, "in/v.mp4")

    def refuses(self, cause, *words, status=1):
        before = {name: content for name, content in tree(".").items() if ".shotseg/" not in name}
        self.assertIn(cause, shotseg(*words, status=status).stderr)
        self.assertEqual({name: content for name, content in tree(".").items() if ".shotseg/" not in name}, before)


class TypedNames(InNewFolder):
    def test_no_input_is_replaced(self):
        with tarfile.open("s.tar", "w") as shard:
            shard.add("in/v.mp4")
        shutil.copy(Path(os.environ["SHOTSEG_SOURCE"], "models/open.model"), "m")
        for words in (["s.tar/in/v.mp4", "-o", "s.tar"], ["in/v.mp4", "--model", "m", "-o", "m"]):
            self.refuses("would replace the input", "detect", *words, "-f", "json", "--force")

    def test_titles_are_replaced_only_by_what_has_them(self):
        shotseg("detect", "in/v.mp4", "-o", "r.json")
        give_title("r.json", "Harbour", edited=False)
        for _ in range(2):
            shotseg("export", "r.json", "-o", "copy.json", "-o", "copy.csv")
        for name in ("r.json", "copy.csv"):
            self.refuses("holds corrections", "detect", "in/v.mp4", "-o", name)
        self.refuses("holds corrections", "export", "r.json", "-f", "edl", "-o", "copy.json")
        self.assertIn("copy.csv.bak", shotseg("detect", "in/v.mp4", "-o", "copy.csv", "--force").stderr)
        self.assertIn("Harbour", Path("copy.csv.bak").read_text())

    def test_a_result_finds_its_video_from_anywhere(self):
        Path("out/deep").mkdir(parents=True)
        shutil.copy(VIDEO, "in/w.mp4")
        shotseg("detect", "--join", "v.mp4", "w.mp4", "-o", "../out/deep/r.json", cwd="in")
        self.assertEqual(len(json.loads(shotseg("split", "deep/r.json", "--dry-run", cwd="out").stdout)["clips"]), 6)


class Clips(InNewFolder):
    def split(self, video, *options):
        return shotseg("split", video, "-o", "c", "--copy", *options)

    def test_videos_share_a_folder_and_each_replaces_only_its_own(self):
        shutil.copy(VIDEO, "in/w.mp4")
        self.split("in/v.mp4")
        self.split("in/w.mp4")
        self.refuses("--force replaces the clips of this video", "split", "in/v.mp4", "-o", "c")
        self.split("in/v.mp4", "--end-frame", 40, "--force")
        self.assertEqual(clips_in("c"), ["v-Scene-001.mp4", *(f"w-Scene-00{i}.mp4" for i in (1, 2, 3))])
        self.assertEqual([each["video"]["frames"] for each in read("c/manifest.json")["videos"]], [150, 40])

    def test_videos_that_pass_through_one_path_keep_their_clips(self):
        self.split("in/v.mp4", "--name", "first-$SCENE_NUMBER")
        three_shots("in/v.mp4", "-preset ultrafast -g 25 -frames:v 70", "64x36")
        self.split("in/v.mp4", "--name", "second-$SCENE_NUMBER", "--force")
        self.assertEqual(len(clips_in("c")), 5)

    def test_a_new_version_of_a_video_replaces_all_its_clips(self):
        self.split("in/v.mp4")
        three_shots("in/v.mp4", "-preset ultrafast -g 25 -frames:v 70", "64x36")
        self.split("in/v.mp4", "--force")
        self.assertEqual(len(clips_in("c")), 2)

    def test_splits_at_once_are_all_in_the_manifest(self):
        videos = [shutil.copy(VIDEO, f"in/{i}.mp4") for i in range(4)]
        runs = [subprocess.Popen([os.environ["SHOTSEG"], "split", video, "-o", "c", "--copy"]) for video in videos]
        self.assertEqual(([run.wait() for run in runs], len(clips_in("c"))), ([0] * 4, 12))

    def test_a_manifest_cannot_name_files_outside_its_folder(self):
        Path("c").mkdir()
        Path("mine.txt").write_text("mine")
        clip = {"file": "../mine.txt", "source": "in/v.mp4"}
        Path("c/manifest.json").write_text(json.dumps({"format": "shotseg-clips/1", "clips": [clip]}))
        self.split("in/v.mp4", "--force")
        self.assertEqual(Path("mine.txt").read_text(), "mine")


class Storyboards(InNewFolder):
    def test_a_copy_of_corrections_gives_way_only_to_its_own_result(self):
        shotseg("detect", "in/v.mp4", "-o", "a.json", "-o", "b.json")
        give_title("b.json", "Other")
        for title in ("First", "Second"):
            give_title("a.json", title)
            shotseg("storyboard", "a.json", "-o", "board")
        self.assertIn("Second", Path("board/index.html").read_text())
        self.refuses("shots.json: holds corrections", "storyboard", "b.json", "-o", "board")

    def test_it_holds_no_absolute_path_and_finds_its_video(self):
        model = Path(os.environ["SHOTSEG_SOURCE"], "models/open.model")
        shotseg("storyboard", Path("in/v.mp4").resolve(), "-o", "board", "--model", model)
        for name, content in tree("board").items():
            self.assertFalse(os.getcwdb() in content or bytes(model) in content, name)
        shotseg("storyboard", "shots.json", "-o", "../again", cwd="board")


class Batches(InNewFolder):
    def test_sidecars_stay(self):
        for name in ("v.mp4.json", "v.mp4.vtt"):
            Path("in/v.mp4.json").unlink(missing_ok=True)
            Path("in", name).write_text('{"title": "mine"}')
            said = shotseg("batch", "in", "-o", "in", "-f", "vtt", status=4).stderr
            self.assertIn(f"{name}: exists already, and shotseg did not write it", said)
            self.assertEqual(Path("in", name).read_text(), '{"title": "mine"}')

    def test_a_new_result_takes_away_what_was_made_of_the_old(self):
        shotseg("batch", "in", "-o", "o", "-f", "csv,edl", "--clips", "--storyboard")
        Path("o/v.mp4.clips/captions.txt").write_text("mine")
        with open("o/v.mp4.edl", "a") as edl:
            edl.write("* mine")
        self.assertIn("v.mp4.edl: is of an earlier run", shotseg("batch", "in", "-o", "o", "--end-frame", 40).stderr)
        left = sorted(name for name in tree("o") if ".shotseg" not in name)
        self.assertEqual(left, ["o/v.mp4.clips/captions.txt", "o/v.mp4.edl", "o/v.mp4.json"])
        self.assertEqual(shots_of(read("o/v.mp4.json")), [(0, 40)])

    def test_a_result_keeps_its_absolute_path_when_its_video_is_named_otherwise(self):
        shotseg("batch", "in", "-o", "o")
        shotseg("export", "in/v.mp4", "--shots", "o/v.mp4.json", "-o", "again.json")
        self.assertEqual(read("again.json")["video"]["path"], str(Path("in/v.mp4").resolve()))

    def test_a_repaired_shard_has_not_failed(self):
        with tarfile.open("whole.tar", "w") as shard:
            shard.add("in/v.mp4", "0.mp4")
            shard.add("in/v.mp4", "1.mp4")
        whole = Path("whole.tar").read_bytes()
        Path("s.tar").write_bytes(whole[: VIDEO.stat().st_size * 3 // 2])
        shotseg("batch", "s.tar", "-o", "o", status=4)
        self.assertNotIn("failed 0", shotseg("report", "o").stderr)
        Path("s.tar").write_bytes(whole)
        shotseg("batch", "s.tar", "-o", "o")
        self.assertIn("failed 0", shotseg("report", "o").stderr)


if __name__ == "__main__":
    unittest.main()
