"""A worker that crashes or hangs costs one file, and signals stop the run."""

import os
import signal
import unittest

from batches import BatchTest, archive, is_gone, long_video, outputs, worker_reading
from cases import wait_for


class Faults(BatchTest):
    def start(self, *options):
        """Returns a batch, and its worker once that is reading the long video."""
        long_video("in/a-long.avi")
        archive("in/b", 3)
        batch = self.start_batch("in", "-o", "results", "--jobs", 1, "--threads", 1, *options)
        return batch, wait_for("a worker", lambda: worker_reading(batch.pid, "a-long.avi"))

    def test_a_crash_costs_only_its_file(self):
        batch, worker = self.start()
        os.kill(worker, signal.SIGABRT)
        self.assertIn("a-long.avi: the worker died reading it: Aborted", self.assert_ends(batch, 4))
        self.assertEqual(len(outputs("results")), 3)

    def test_a_hang_costs_only_its_file(self):
        batch, worker = self.start("--timeout", 4)
        os.kill(worker, signal.SIGSTOP)
        self.assertIn("a-long.avi: no progress for 4 s", self.assert_ends(batch, 4))
        self.assertEqual(len(outputs("results")), 3)
        self.assertTrue(is_gone(worker))

    def assert_stopped_by(self, number):
        batch, worker = self.start()
        os.kill(worker, number)  # a terminal signals every process
        batch.send_signal(number)
        self.assertIn("stopped with 4 left", self.assert_ends(batch, 128 + number))
        self.assertTrue(is_gone(worker))
        self.assertEqual(outputs("results"), [])

    def test_sigint_stops_the_run_and_leaves_nothing(self):
        self.assert_stopped_by(signal.SIGINT)

    def test_sigterm_stops_the_run_and_leaves_nothing(self):
        self.assert_stopped_by(signal.SIGTERM)


if __name__ == "__main__":
    unittest.main()
