"""Shards divide the work without overlap, and keep their files when more are added."""

import shutil
import unittest
from pathlib import Path

from batches import BatchTest, archive, contents, outputs
from harness import shotseg

SHARDS = range(3)


def run_apart(shard):
    return shotseg("batch", "in", "-o", f"part{shard}", "--shard", f"{shard}/3")


def outputs_of_all_shards():
    return sorted(name for shard in SHARDS for name in outputs(f"part{shard}"))


class Shards(BatchTest):
    def setUp(self):
        super().setUp()
        archive("in", 18)

    def test_each_file_is_in_exactly_one_shard(self):
        shotseg("batch", "in", "-o", "whole")
        for shard in SHARDS:
            run_apart(shard)
            self.assertTrue(outputs(f"part{shard}"))
        self.assertEqual(outputs_of_all_shards(), outputs("whole"))

    def test_shards_side_by_side_in_one_folder_equal_a_single_run(self):
        shotseg("batch", "in", "-o", "whole")
        batches = [self.start_batch(f"{Path.cwd()}/in/", "-o", "union", "--shard", f"{shard}/3") for shard in SHARDS]
        for batch in batches:
            self.assert_ends(batch, 0)
        self.assertEqual(contents("union"), contents("whole"))

    def test_added_files_move_no_file_to_another_shard(self):
        for shard in SHARDS:
            run_apart(shard)
        for i in range(6):
            shutil.copy("kind0.avi", f"in/0/0-new{i}.avi")
        for shard in SHARDS:
            before = len(outputs(f"part{shard}"))
            self.assertIn(f"; {before} needed no work", run_apart(shard).stderr)
        self.assertEqual(len(outputs_of_all_shards()), 24)


if __name__ == "__main__":
    unittest.main()
