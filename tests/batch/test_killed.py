"""Runs that are killed at random moments, or that run side by side, end as an undisturbed run does."""

import random
import re
import shutil
import signal
import time
import unittest
from pathlib import Path

from batches import BatchTest, archive, contents, is_gone, workers_of
from cases import load, wait_for
from harness import shotseg

ARGUMENTS = ("in", "other", "--format", "jsonl", "--jobs", 2)
KILLS = 50


class Disturbed(BatchTest):
    def setUp(self):
        super().setUp()
        archive("in", 24)
        shutil.copytree("in/1", "other/0")
        for video in Path("in/0").iterdir():  # these names collide with those in the first folder
            shutil.copy("kind2.avi", Path("other/0", video.name))
        shotseg("batch", *ARGUMENTS, "-o", "calm")
        self.expected = contents("calm")

    def run_and_kill(self, delay):
        """The delay counts from the workers' start, so that it falls within the work on a machine of any speed."""
        batch = self.start_batch(*ARGUMENTS, "-o", "rough")
        while batch.poll() is None and len(workers_of(batch.pid)) != 2:
            pass
        time.sleep(delay)
        workers = workers_of(batch.pid)
        batch.kill()
        batch.communicate(timeout=120)
        wait_for("the workers to die with their parent", lambda: all(map(is_gone, workers)))
        return batch.returncode

    def assert_no_partial_output(self):
        for result in Path("rough").rglob("*.json"):
            self.assertTrue(load(result))
        for lines in Path("rough").rglob("*.jsonl"):
            self.assertEqual(lines.read_bytes(), Path("calm", lines.relative_to("rough")).read_bytes())

    def test_killed_runs_leave_whole_files_and_resume(self):
        delays = random.Random(7)
        kills = 0
        while kills < KILLS:
            status = self.run_and_kill(delays.uniform(0, 0.1))
            self.assert_no_partial_output()
            if status == -signal.SIGKILL:
                kills += 1
                continue
            self.assertEqual(status, 0)
            self.assertEqual(contents("rough"), self.expected)
            shutil.rmtree("rough")
        shotseg("batch", *ARGUMENTS, "-o", "rough")
        self.assertEqual(contents("rough"), self.expected)

    def test_two_runs_in_one_folder_do_each_file_once(self):
        first = self.start_batch(*ARGUMENTS, "-o", "twice")
        said = shotseg("batch", *ARGUMENTS, "-o", "twice").stderr + self.assert_ends(first, 0)
        self.assertEqual(contents("twice"), self.expected)
        left_to_the_other = sum(map(int, re.findall(r"; (\d+) needed no work", said)))
        self.assertEqual(left_to_the_other, sum(name.endswith(".json") for name in self.expected))


if __name__ == "__main__":
    unittest.main()
