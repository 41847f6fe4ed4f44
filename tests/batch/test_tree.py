"""Which files a batch takes, what it names their outputs, and how it ends."""

import os
import shutil
import unittest
from pathlib import Path

from batches import frames_of, outputs, small, without_run
from cases import FolderTest, detected, load
from harness import ffmpeg, shotseg, three_shots

ODD_NAME = os.fsdecode(b'in/-\xc3\xa9 %d:"\n\xff.avi')


class MixedTree(FolderTest):
    """Seven videos, most with awkward names, and seven files that are no videos."""

    def setUp(self):
        super().setUp()
        small("in/a/x.mp4", 30)
        small("in/a/x.avi", 20)
        Path("in/a/x.mp4.json").mkdir()
        longest = "in/" + "n" * 250
        for name in (ODD_NAME, f"{longest}1.avi", f"{longest}2.avi", "in/a/x.mp4.json/inner.avi", "in/shots"):
            shutil.copy("in/a/x.avi", name)
        ffmpeg("-i in/a/x.mp4 -frames:v 1 in/still.jpg")
        shutil.copy("in/still.jpg", "in/still-without-extension")
        ffmpeg("-f lavfi -i sine=d=1 in/sound.wav")
        Path("in/notes.txt").write_text("".join(f"{number}\n" for number in range(1, 2001)))
        Path("in/.keep").touch()
        Path("in/a/._x.mp4").write_bytes(b"\0\5\26\7\0\2\0\0Mac OS X        \0\2")
        os.mkfifo("in/pipe.mp4")
        os.symlink("..", "in/a/loop")

    def test_videos_are_done_and_the_rest_skipped(self):
        self.assert_says("14 files: 7 done, 0 damaged, 0 failed, 7 skipped", "batch", "in", "-o", "in/out")
        self.assertEqual(sum(path.is_file() for path in Path("in/out").rglob("*.json")), 7)
        self.assertEqual(without_run(load("in/out/a/x.mp4.json")), without_run(detected(Path("in/a/x.mp4").resolve())))
        self.assert_says("14 needed no work", "batch", "in", "-o", "in/out")

    def test_damaged_and_failed_files_decide_the_status_also_when_resuming(self):
        whole = Path(three_shots("whole.mp4", "-c:v mpeg4 -movflags +faststart")).read_bytes()
        Path("in/cut.mp4").write_bytes(whole[: len(whole) * 3 // 4])
        for _ in range(2):
            self.assert_says("cut.mp4", "batch", "in", "-o", "results", status=3)
        Path("in/no-index.mp4").write_bytes(Path("in/a/x.mp4").read_bytes()[:2000])
        os.symlink("nowhere", "in/dangling.mp4")
        run = self.assert_says("3 failed", "batch", "in", "missing", "-o", "results", status=4)
        self.assertIn("dangling.mp4: No such file", run.stderr)
        self.assertFalse(Path("results/no-index.mp4.json").exists())


class TwoFolders(FolderTest):
    def setUp(self):
        super().setUp()
        small("one/v.avi", 20)
        small("two/v.avi", 30)

    def test_equal_names_stay_apart_in_any_order(self):
        shotseg("batch", "one", "two", "-o", "both")
        self.assertEqual(sorted(frames_of(*Path("both").glob("*.json"))), [20, 30])
        self.assert_says("2 needed no work", "batch", "two/v.avi", "./one/", "-o", "both")

    def test_the_result_of_a_disk_that_is_away_keeps_its_name(self):
        shotseg("batch", "one", "-o", "apart")
        os.rename("one", "unmounted")
        shotseg("batch", "two", "-o", "apart")
        self.assertEqual(frames_of("apart/v.avi.json"), [20])

    def test_a_list_from_a_spreadsheet_keeps_its_paths(self):
        Path("list.txt").write_bytes(b'\xef\xbb\xbfone/v.avi\r\n\r\n"two/v.avi" \r\n')
        shotseg("batch", "--from", "list.txt", "-o", "listed")
        self.assertEqual(outputs("listed"), ["one/v.avi.json", "two/v.avi.json"])

    def test_a_piped_list_stays_inside_the_output_folder(self):
        Path("in").mkdir()
        shutil.copy("one/v.avi", ODD_NAME)
        Path("list").write_bytes(os.fsencode(f"../two/v.avi\0../{ODD_NAME}\0"))
        with open("list", "rb") as paths:
            shotseg("batch", "-", "-o", "../piped", stdin=paths, cwd="one")
        self.assertEqual(outputs("piped"), [f"{ODD_NAME}.json", "two/v.avi.json"])

    def test_results_may_lie_beside_their_videos(self):
        arguments = ("batch", "one", "-o", "one", "--clips", "--storyboard", "--format", "csv")
        shotseg(*arguments)
        self.assert_says("1 file: 1 done, 0 damaged, 0 failed, 0 skipped; 1 needed no work", *arguments)
        for name in ("v.avi.csv", "v.avi.storyboard/index.html", "v.avi.clips/manifest.json"):
            self.assertGreater(Path("one", name).stat().st_size, 0)

    def test_each_folder_of_scans_is_one_video(self):
        Path("scans/reel1").mkdir(parents=True)
        Path("scans/reel2").mkdir()
        ffmpeg("-i two/v.avi scans/reel1/%06d.dpx")
        ffmpeg("-i one/v.avi scans/reel2/f%d.tif")
        shotseg("batch", "scans", "-o", "reels", "--sequence", "--frame-rate", 24)
        self.assertEqual(frames_of("reels/reel1.json", "reels/reel2.json"), [30, 20])

    def test_wrong_usage_has_status_2(self):
        shotseg("batch", "one", status=2)
        shotseg("batch", "one", "-o", "x", "--shard", "2/2", status=2)

    def test_a_run_that_cannot_start_has_status_1(self):
        Path("notes.txt").write_text("one/v.avi\n")
        shotseg("batch", "--from", "absent.txt", "-o", "x", status=1)
        shotseg("batch", "two", "-o", "notes.txt", status=1)
        self.assert_says("notes.txt", "batch", "two", "-o", "x", "--model", "notes.txt", status=1)


if __name__ == "__main__":
    unittest.main()
