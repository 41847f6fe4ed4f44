"""The job array on a real Slurm, which runs in a network and with process numbers of its own."""

import os
import shutil
import signal
import subprocess
import unittest
from pathlib import Path

from batches import archive, contents, long_video, pgrep, rerun_in_namespaces, worker_reading
from cases import SOURCE, skip_module, wait_for
from harness import shotseg


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True).stdout


def job(name):
    return output_of("scontrol", "show", "job", name)


def batch_on_long_video():
    """The process of the batch that is reading the long video, and its index in the job array; or None."""
    for batch in pgrep("-x", "shotseg"):
        if worker_reading(batch, "long.avi"):
            variables = Path(f"/proc/{batch}/environ").read_text().split("\0")
            return batch, dict(pair.partition("=")[::2] for pair in variables)["SLURM_ARRAY_TASK_ID"]
    return None


class Cluster(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        subprocess.run(["bash", SOURCE / "tests/batch/slurm-cluster.sh"], check=True)
        os.environ["SLURM_CONF"] = str(Path("cluster/slurm.conf").absolute())
        wait_for("the node", lambda: output_of("sinfo", "-ho", "%T") == "idle\n")

    def test_slurm_listens_only_on_the_loopback_address(self):
        addresses = sorted(line.split()[3] for line in output_of("ss", "-Hltn").splitlines())
        self.assertEqual(addresses, ["127.0.0.1:6817", "127.0.0.1:6818"])

    def test_tasks_that_are_killed_or_run_out_of_time_are_requeued(self):
        archive("my in", 9)
        long_video("my in/long.avi")
        batch_options = ["my in", "--format", "csv", "--jobs", "1", "--threads", "1"]
        submit = [SOURCE / "packaging/slurm/submit", "3", "my results", "--", *batch_options]
        array, report = subprocess.check_output(submit, text=True).split()
        self.assertIn(f"Dependency=afterany:{array}", job(report))
        self.assertRegex(job(array), "TresPerNode=gres.gpu:1")

        batch, index = wait_for("the long video", batch_on_long_video)
        task = f"{array}_{index}"
        os.kill(batch, signal.SIGKILL)
        wait_for("a requeue after the kill", lambda: "Restarts=1" in job(task))

        wait_for("the long video again", batch_on_long_video)
        os.remove("my in/long.avi")
        shutil.copy("kind0.avi", "my in/long.avi")
        subprocess.run(["scancel", "--batch", "--signal=USR1", task], check=True)  # as Slurm does before the time limit
        wait_for("a requeue before the time limit", lambda: "Restarts=2" in job(task))

        wait_for("the jobs to end", lambda: not subprocess.check_output(["squeue", "-h"]))
        shotseg("batch", "my in", "-o", "whole", "--format", "csv")
        shotseg("report", "whole")
        self.assertEqual(contents("my results"), contents("whole"))
        self.assertEqual(Path("my results/shots.csv").read_bytes(), Path("whole/shots.csv").read_bytes())
        self.assertNotIn("not ended", Path("my results/index.html").read_text())


if __name__ == "__main__":
    if not shutil.which("slurmctld"):
        skip_module("Slurm is not installed")
    rerun_in_namespaces("--net", "--uts", "--pid", "--mount-proc", "--kill-child")
    unittest.main()
