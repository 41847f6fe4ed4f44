"""Random commands run in a folder where a user also drops and edits files.

After every step, nothing that the user wrote is lost, and every output that shotseg vouches for agrees with its result.
`SEEDS=0:200` in the environment runs more sequences.
"""

import json
import os
import random
import shutil
import signal
import subprocess
import time
import unittest
from pathlib import Path

from harness import shots_of, shotseg, three_shots

FIRST_SEED, END_SEED = map(int, os.environ.get("SEEDS", "0:4").split(":"))
STEPS = 30
VIDEOS = ["in/a.mp4", "in/b.mp4"]
FOLDERS = ["work", "work", "out", "in"]  # a storyboard and clips may share one, and batch may write into its archive
SAVED = ["one.json", "two.json", "one.csv"]
# The names that shotseg chooses, and others beside them.
TEMPTING = [
    "index.html", "shots.json", "manifest.json", "manifest.csv", "shots.csv", "a-Scene-002.mp4", "b-Scene-003.mp4",
    "stills/a-Scene-001-01.jpg", "stills/b-Scene-009-01.jpg", "a.mp4.json", "a.mp4.csv", "b.mp4.vtt", "notes.txt",
    "a.mp4.clips/captions.txt", "a.mp4.clips/a-Scene-001.mp4", "b.mp4.storyboard/notes.txt",
]  # fmt: skip


def visible_files(folder="."):
    return sorted(
        path for path in Path(folder).rglob("*") if path.is_file() and not any(p.startswith(".") for p in path.parts)
    )


def read_result(path):
    try:
        value = json.loads(Path(path).read_text())
    except (OSError, ValueError):
        return None
    return value if isinstance(value, dict) and value.get("format") == "shotseg/1" else None


class Session:
    """Whatever the user writes holds a mark of its own, which must stay somewhere in the folder."""

    def __init__(self, test, seed):
        self.test, self.random = test, random.Random(seed)
        self.marks, self.history, self.done = [], [], 0

    def new_mark(self):
        self.marks.append(f"USER-{len(self.marks)}-WROTE")
        return self.marks[-1]

    def is_untouched(self, path):
        return b"USER-" not in path.read_bytes() and not any(f"edit {path}" == step for step in self.history)

    # What the user does

    def drop(self):
        path = Path(self.random.choice(FOLDERS), self.random.choice(TEMPTING))
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(self.new_mark())
            self.history.append(f"drop {path}")

    def edit(self):
        """A name after -o may be replaced, so only files in the folders are edited."""
        outputs = [path for path in visible_files() if len(path.parts) > 1 and str(path) not in VIDEOS]
        if outputs:
            path = self.random.choice(outputs)
            with path.open("a") as file:
                file.write(self.new_mark())
            self.history.append(f"edit {path}")

    def correct(self):
        results = [path for path in visible_files() if path.suffix == ".json" and read_result(path)]
        if not results:
            return
        path = self.random.choice(results)
        value = read_result(path)
        shot, field = self.random.choice(value["shots"]), self.random.choice(["title", "note"])
        shot[field] = f"{shot.get(field, '')} {self.new_mark()}".strip()
        value["edited"] |= self.random.random() < 0.5
        path.write_text(json.dumps(value))
        self.history.append(f"correct {path}")

    # What shotseg does

    def shotseg(self, *words):
        """Whether it was done. It may refuse, or be interrupted, but must not crash."""
        words = [*map(str, words), *(["--force"] if self.random.random() < 0.3 else [])]
        stop = self.random.choice([None] * 6 + [signal.SIGINT, signal.SIGKILL])
        self.history.append(" ".join(words) + (f" [{stop.name}]" if stop else ""))
        process = subprocess.Popen([os.environ["SHOTSEG"], *words], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        if stop:
            time.sleep(self.random.uniform(0.02, 0.25))
            process.send_signal(stop)
        said = process.communicate()[1].decode()
        self.test.assertIn(process.returncode, [0, 1, 4, *([-stop, 128 + stop] if stop else [])], said)
        self.test.assertNotIn("Sanitizer", said)
        self.done += process.returncode == 0
        return process.returncode == 0

    def detection(self):
        return ["--end-frame", self.random.choice([40, 70, 150])]

    def shots(self):
        results = [path for path in visible_files() if path.suffix == ".json" and read_result(path)]
        if results and self.random.random() < 0.5:
            return [self.random.choice(results)]
        return [self.random.choice(VIDEOS), *self.detection()]

    def detect(self):
        self.shotseg("detect", self.random.choice(VIDEOS), *self.detection(), "-o", self.random.choice(SAVED))

    def export(self):
        self.shotseg("export", *self.shots(), "-o", self.random.choice(SAVED))

    def storyboard(self):
        folder = Path(self.random.choice(FOLDERS))
        if self.shotseg("storyboard", *self.shots(), "-o", folder, "--size", 32):
            self.check_storyboard(folder, read_result(folder / "shots.json"))

    def split(self):
        folder = Path(self.random.choice(FOLDERS[:-1]))  # clips in the archive would be videos for batch
        if self.shotseg("split", *self.shots(), "-o", folder, "--copy"):
            self.check_clips(folder)

    def batch(self):
        folder = Path(self.random.choice(["out", "out", "in"]))
        extras = self.random.sample([["--format", "csv"], ["--format", "vtt"], ["--storyboard"], ["--clips"]], 2)
        if self.shotseg("batch", *VIDEOS, "-o", folder, *self.detection(), *sum(extras, [])):
            for video in VIDEOS:
                self.check_batch(folder / Path(video).name)

    # What must hold

    def check_storyboard(self, folder, result):
        page = (folder / "index.html").read_text()
        self.test.assertEqual(page.count('id="shot-'), len(result["shots"]))
        for shot in result["shots"]:
            self.test.assertIn(shot.get("title", ""), page)
        for still in filter(self.is_untouched, visible_files(folder / "stills")):
            self.test.assertTrue(still.suffix != ".jpg" or still.name in page, f"{still} is stale")

    def check_clips(self, folder):
        listed = {clip["file"] for clip in json.loads((folder / "manifest.json").read_text())["clips"]}
        there = {path.name for path in folder.glob("*-Scene-*.mp4")}
        self.test.assertLessEqual(listed, there)
        if any(folder.glob("manifest.json*.bak*")):  # the other video's entries were set aside with a spoilt manifest
            there = {name for name in there if name[0] in {clip[0] for clip in listed}}
        self.test.assertEqual([name for name in there - listed if self.is_untouched(folder / name)], [], "stale clips")

    def check_batch(self, stem):
        result = read_result(f"{stem}.json")
        table, board, clips = (Path(f"{stem}{suffix}") for suffix in (".csv", ".storyboard", ".clips"))
        if table.exists() and self.is_untouched(table):
            ends = [int(row.split(",")[4]) for row in table.read_text().splitlines()[2:]]
            self.test.assertEqual(ends, [end for _, end in shots_of(result)])
        if (board / "index.html").exists() and self.is_untouched(board / "index.html"):
            self.check_storyboard(board, result)
        if (clips / "manifest.json").exists() and self.is_untouched(clips / "manifest.json"):
            made = json.loads((clips / "manifest.json").read_text())["clips"]
            self.test.assertEqual([(clip["start_frame"], clip["end_frame"]) for clip in made], shots_of(result))

    def check_nothing_is_lost(self, video):
        contents = b"".join(path.read_bytes() for path in visible_files())
        self.test.assertEqual([mark for mark in self.marks if mark.encode() not in contents], [], "lost")
        for path in VIDEOS:
            self.test.assertEqual(Path(path).read_bytes(), video)

    def run(self, video):
        users = [self.drop, self.edit, self.correct, self.correct]
        commands = [self.detect, self.export, *[self.storyboard, self.split, self.batch] * 2]
        for _ in range(STEPS):
            try:
                self.random.choice(users + commands)()
                self.check_nothing_is_lost(video)
            except AssertionError as failure:
                raise AssertionError("\n".join([str(failure), "after:", *self.history])) from None


class Sequences(unittest.TestCase):
    def test_a_batch_that_stops_after_its_result_leaves_no_earlier_output(self):
        three_shots("stopped.mp4", "-preset ultrafast -g 25", "64x36")
        batch = ["batch", "stopped.mp4", "-o", "stopped", "--storyboard", "--clips"]
        shotseg(*batch, "--end-frame", 40)
        Path("stopped/stopped.mp4.vtt").write_text("in the way")
        shotseg(*batch, "--format", "vtt", status=4)
        self.assertEqual(len(read_result("stopped/stopped.mp4.json")["shots"]), 3)
        self.assertEqual([path.name for path in visible_files("stopped")], ["stopped.mp4.json", "stopped.mp4.vtt"])

    def test_nothing_is_lost_and_outputs_agree_with_their_results(self):
        video = Path(three_shots("video.mp4", "-preset ultrafast -g 25", "64x36")).read_bytes()
        done = 0
        for seed in range(FIRST_SEED, END_SEED):
            Path("folder/in").mkdir(parents=True)
            os.chdir("folder")
            for path in VIDEOS:
                Path(path).write_bytes(video)
            session = Session(self, seed)
            with self.subTest(seed=seed):
                session.run(video)
            done += session.done
            os.chdir("..")
            shutil.rmtree("folder")
        self.assertGreater(done, (END_SEED - FIRST_SEED) * STEPS / 5, "too many commands were refused to show anything")


if __name__ == "__main__":
    unittest.main()
