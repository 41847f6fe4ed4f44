"""A disk that fills at any point leaves only whole results, and the run resumes once there is room."""

import subprocess
import unittest
from contextlib import contextmanager
from pathlib import Path

from batches import archive, contents, outputs, rerun_in_namespaces
from cases import SHOTSEG, FolderTest, load
from harness import shotseg


@contextmanager
def small_disk(kilobytes):
    Path("disk").mkdir(exist_ok=True)
    subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={kilobytes}k", "none", "disk"], check=True)
    try:
        yield
    finally:
        subprocess.run(["umount", "disk"], check=True)


def other_formats(folder):
    return {name: Path(folder, name).read_bytes() for name in outputs(folder) if not name.endswith(".json")}


class FullDisk(FolderTest):
    def setUp(self):
        super().setUp()
        archive("in", 3)

    def test_results_are_whole_and_the_run_resumes(self):
        shotseg("batch", "in", "-o", "calm", "--format", "csv")
        for kilobytes in (4, 12, 16, 28):
            with self.subTest(kilobytes=kilobytes), small_disk(kilobytes):
                command = [SHOTSEG, "batch", "in", "-o", "disk", "--format", "csv"]
                run = subprocess.run(command, capture_output=True, text=True)
                self.assertNotEqual(run.returncode, 0)
                self.assertIn("No space left on device", run.stderr)
                for result in Path("disk").rglob("*.json"):
                    self.assertTrue(load(result)["shots"])
                subprocess.run(["mount", "-o", "remount,size=4m", "disk"], check=True)
                shotseg("batch", "in", "-o", "disk", "--format", "csv")
                self.assertEqual(contents("disk"), contents("calm"))
                self.assertEqual(other_formats("disk"), other_formats("calm"))

    def test_the_run_stops_at_the_first_storyboard_that_does_not_fit(self):
        with small_disk(40):
            self.assert_says(
                "No space left on device", "batch", "in", "-o", "disk", "--storyboard", "--jobs", 1, status=1
            )
            self.assertEqual(len(list(Path("disk").rglob("*.avi.json"))), 1)


if __name__ == "__main__":
    rerun_in_namespaces("--mount")
    unittest.main()
