"""Small archives to run batches on, and ways to look at a batch's outputs and processes."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from cases import SHOTSEG, FolderTest, load, skip_module
from harness import ffmpeg


def small(path, frames):
    """A tiny video, with a cut at frame 10 if it is longer than that."""
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    sources = "-f lavfi -i testsrc2=s=96x64 -f lavfi -i smptebars=s=96x64"
    options = f"-frames:v {frames} -filter_complex [0]trim=end_frame=10[a];[a][1]concat -c:v mpeg4 -q:v 4"
    ffmpeg([*sources.split(), *options.split(), f"file:{path}"])


def long_video(path):
    """A video that takes a worker many seconds."""
    small("unit.avi", 250)
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    ffmpeg(["-stream_loop", "999", "-i", "unit.avi", "-c", "copy", path])


def archive(folder, count):
    """Videos of three lengths in three subfolders. They are copies of kind0.avi, kind1.avi and kind2.avi."""
    for kind in range(3):
        small(f"kind{kind}.avi", 20 + 10 * kind)
        Path(folder, str(kind)).mkdir(parents=True)
    for i in range(count):
        shutil.copy(f"kind{i % 3}.avi", f"{folder}/{i // 3 % 3}/{i}.avi")


def outputs(folder):
    """The sorted names of all the files in a batch's folder, except those of its state."""
    files = (path.relative_to(folder) for path in Path(folder).rglob("*") if path.is_file())
    return sorted(str(name) for name in files if name.parts[0] != ".shotseg")


def without_run(result):
    return {key: value for key, value in result.items() if key != "run"}


def contents(folder):
    """The names of the outputs, each result with what it says apart from its run."""
    return {name: without_run(load(Path(folder, name))) if name.endswith(".json") else None for name in outputs(folder)}


def frames_of(*results):
    return [load(path)["video"]["frames"] for path in results]


def pgrep(*options):
    return [int(pid) for pid in subprocess.run(["pgrep", *map(str, options)], capture_output=True).stdout.split()]


def workers_of(batch_pid):
    return pgrep("-P", batch_pid)


def worker_reading(batch_pid, name):
    """The worker that has a file of that name open, or None."""
    for worker in workers_of(batch_pid):
        try:
            if any(link.readlink().name == name for link in Path(f"/proc/{worker}/fd").iterdir()):
                return worker
        except OSError:  # it closed a file, or ended, meanwhile
            continue
    return None


def is_gone(pid):
    try:
        status = Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return True
    return status.rpartition(")")[2].split()[0] == "Z"


def rerun_in_namespaces(*flags):
    """Starts this test again under `unshare`, unless that is done. The shell stays, to reap orphans."""
    if os.environ.get("SHOTSEG_UNSHARED"):
        return
    if subprocess.run(["unshare", *flags, "true"]).returncode:
        skip_module(f"`unshare {' '.join(flags)}` is not allowed here")
    os.environ["SHOTSEG_UNSHARED"] = "1"
    os.execvp("unshare", ["unshare", *flags, "bash", "-c", '"$@"; exit $?', "-", sys.executable, "-B", *sys.argv])


class BatchTest(FolderTest):
    def start_batch(self, *arguments):
        batch = subprocess.Popen([SHOTSEG, "batch", *map(str, arguments)], stderr=subprocess.PIPE, text=True)
        self.addCleanup(batch.__exit__, None, None, None)
        self.addCleanup(batch.kill)
        return batch

    def assert_ends(self, batch, status):
        """Waits for a batch, and returns what it printed on standard error."""
        said = batch.communicate(timeout=300)[1]
        self.assertEqual(batch.returncode, status, said)
        return said
