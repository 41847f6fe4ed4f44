"""Videos in tar and zip shards, older results, and lists that repeat themselves."""

import os
import re
import subprocess
import sys
import unittest
from pathlib import Path

from batches import frames_of, outputs, small
from cases import FolderTest, load
from harness import shotseg


class Shards(FolderTest):
    def setUp(self):
        super().setUp()
        small("files/a.avi", 20)
        small("files/sub/é.avi", 30)
        os.link("files/a.avi", "files/linked.avi")
        Path("files/a.txt").write_text("a caption\n")
        Path("in").mkdir()
        subprocess.run(["tar", "cf", "in/0.tar", "-C", "files", "."], check=True)
        subprocess.run(["tar", "czf", "in/1.tgz", "-C", "files", "a.avi", "sub"], check=True)
        subprocess.run([sys.executable, "-m", "zipfile", "-c", "../in/2.zip", "a.avi", "sub"], cwd="files", check=True)

    def test_each_member_gets_a_result_once(self):
        self.assert_says("8 files: 7 done, 0 damaged, 0 failed, 1 skipped", "batch", "in", "-o", "results", "--jobs", 2)
        for shard in ("0.tar", "1.tgz", "2.zip"):
            self.assertEqual(frames_of(f"results/{shard}/a.avi.json", f"results/{shard}/sub/é.avi.json"), [20, 30])
        self.assertEqual(frames_of("results/0.tar/linked.avi.json"), [20])
        self.assert_says("8 needed no work", "batch", "in", "-o", "results")

    def test_the_result_of_a_member_can_be_split(self):
        shotseg("batch", "in", "-o", "results")
        shotseg("split", "results/2.zip/sub/é.avi.json", "-o", "clips", "--copy", "--container", "mkv")
        self.assertEqual(load("clips/manifest.json")["clips"][-1]["end_frame"], 30)

    def test_a_single_member_can_be_named(self):
        self.assert_says("1 done", "batch", "in/0.tar/sub/é.avi", "-o", "one")

    def test_detect_suggests_a_member_when_given_a_whole_shard(self):
        self.assert_says("in/1.tgz/a.avi", "detect", "in/1.tgz", status=1)

    def test_a_missing_member_is_an_error(self):
        self.assert_says("holds no such file", "detect", "in/0.tar/missing.avi", status=1)

    def test_a_truncated_shard_gives_results_for_its_whole_members(self):
        subprocess.run(["tar", "cf", "cut.tar", "-C", "files", "a.avi", "sub/é.avi"], check=True)
        os.truncate("cut.tar", Path("files/a.avi").stat().st_size + 3000)
        self.assert_says("cut.tar: cannot read the archive", "batch", "cut.tar", "-o", "cut", status=4)
        self.assertEqual(outputs("cut"), ["cut.tar/a.avi.json"])


class Lists(FolderTest):
    BATCH = ("batch", "--from", "list", "-o", "listed")

    def setUp(self):
        super().setUp()
        small("files/a.avi", 20)
        Path("list").write_text("files/a.avi\n./files/a.avi\n" * 500)

    def test_a_file_that_is_listed_many_times_is_done_once(self):
        self.assert_says("1 file: 1 done", *self.BATCH)

    def test_a_result_of_an_older_version_is_kept_until_asked(self):
        shotseg(*self.BATCH)
        result = Path("listed/files/a.avi.json")
        result.write_text(re.sub(r'"version": "[^"]*"', '"version": "0.9.0"', result.read_text()))
        for _ in range(2):
            self.assert_says("kept 1 older result", *self.BATCH)
        self.assertNotIn("older", shotseg(*self.BATCH, "--redo-older").stderr)
        self.assertEqual(f"shotseg {load(result)['settings']['version']}\n", shotseg("--version").stdout)


if __name__ == "__main__":
    unittest.main()
