"""With a GPU, one worker reads many files at once. Its crash still costs only the file that caused it."""

import os
import signal
import unittest

from batches import BatchTest, archive, frames_of, outputs, small, worker_reading, workers_of
from cases import wait_for
from harness import ffmpeg


class SharedWorker(BatchTest):
    def start(self):
        """Returns a batch, and its worker once that is reading two long videos."""
        archive("in/c", 3)
        small("unit.avi", 250)
        for name in "ab":
            ffmpeg(["-stream_loop", "39", "-i", "unit.avi", "-c", "copy", f"in/{name}.avi"])
        batch = self.start_batch("in", "-o", "results", "--jobs", 2, "--threads", 1)
        worker = wait_for("a worker", lambda: worker_reading(batch.pid, "b.avi"))
        wait_for("both videos in one worker", lambda: worker_reading(batch.pid, "a.avi") == worker)
        self.assertEqual(workers_of(batch.pid), [worker])
        return batch, worker

    def test_a_crash_that_does_not_come_again_costs_nothing(self):
        batch, worker = self.start()
        os.kill(worker, signal.SIGKILL)
        self.assert_ends(batch, 0)
        self.assertEqual(len(outputs("results")), 5)
        self.assertEqual(frames_of("results/a.avi.json", "results/b.avi.json"), [10000, 10000])

    def test_a_file_that_crashes_again_fails_alone(self):
        batch, worker = self.start()
        os.kill(worker, signal.SIGKILL)
        second = wait_for("a second try", lambda: {worker_reading(batch.pid, "a.avi")} - {worker, None}).pop()
        os.kill(second, signal.SIGKILL)
        self.assertIn("a.avi: the worker died reading it: Killed", self.assert_ends(batch, 4))
        self.assertEqual(len(outputs("results")), 4)
        self.assertEqual(frames_of("results/b.avi.json"), [10000])


if __name__ == "__main__":
    unittest.main()
