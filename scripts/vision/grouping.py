#!/usr/bin/env python3
"""Measures `--describe scenes`.

grouping.py programmes|films VIDEOS WORK
grouping.py published DATASETS PROGRAM

`programmes` joins the excerpts in labels/programmes.tsv, so that each join is known to start a scene. `films` uses the
model-labelled starts in labels/scenes.tsv. VIDEOS holds the videos, and WORK keeps small copies of them between runs.

`published` gives the grouping rule alone the hue histograms in a folder with a subfolder for each data set, and in
that one for each video, which holds shots.txt, scenes.txt and featuresHSV.txt. PROGRAM is the built measure-scene-rule.
"""

import json
import os
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from csv import DictReader
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

LABELS = Path(__file__).resolve().parent / "labels"
SHOTSEG = os.environ.get("SHOTSEG", str(Path(__file__).resolve().parents[2] / "build/shotseg"))
CODING = "-c:v libx264 -preset ultrafast -crf 20 -ac 1 -ar 16000 -c:a pcm_s16le".split()
EVEN_SECONDS = range(10, 125, 5)


@dataclass
class Tally:
    right: int = 0
    found: int = 0
    labelled: int = 0

    def add(self, found: set[int], labelled: set[int]) -> None:
        """Both hold shots that start a scene. One is right if it is at most one shot from a label."""
        unmatched = set(labelled)
        for shot in sorted(found):
            unmatched -= set(sorted(unmatched & {shot - 1, shot, shot + 1})[:1])
        self.right += len(labelled) - len(unmatched)
        self.found += len(found)
        self.labelled += len(labelled)

    def f1(self) -> float:
        return 200 * self.right / max(self.found + self.labelled, 1)


def labels(name: str) -> list[dict[str, str]]:
    return list(DictReader((LABELS / name).read_text().splitlines(), delimiter="\t"))


def ffmpeg(*arguments: str | Path) -> None:
    subprocess.run(["ffmpeg", "-nostdin", "-v", "fatal", *arguments], check=True)


def small_copy(video: Path, work: Path) -> Path:
    """All are squeezed to one size and rate, so that only their own bars tell them apart."""
    copy = work / f"{video.stem}.mkv"
    if not copy.exists():
        scaling = "fps=25,scale=256:144:flags=area,setsar=1,format=yuv420p"
        ffmpeg("-i", video, "-map", "0:v:0", "-map", "0:a:0?", "-vf", scaling, *CODING, copy)
    return copy


def join(excerpts: list[dict[str, str]], videos: Path, programme: Path) -> None:
    inputs: list[str | Path] = []
    graph = ""
    for i, excerpt in enumerate(excerpts):
        copy = small_copy(videos / excerpt["file"], programme.parent)
        inputs += ["-ss", excerpt["start"], "-i", copy]
        sound = f"[{i}:a]apad" if excerpt["sound"] == "yes" else "anullsrc=r=16000:cl=mono"
        graph += f"[{i}:v]trim=duration={excerpt['seconds']},setpts=PTS-STARTPTS[v{i}];"
        graph += f"{sound},atrim=duration={excerpt['seconds']},asetpts=PTS-STARTPTS[a{i}];"
    graph += "".join(f"[v{i}][a{i}]" for i in range(len(excerpts))) + f"concat=n={len(excerpts)}:v=1:a=1"
    ffmpeg(*inputs, "-filter_complex", graph, *CODING, programme)


def programmes(videos: Path, work: Path) -> Iterator[tuple[list[str], Path, list[float]]]:
    excerpts = defaultdict(list)
    for label in labels("programmes.tsv"):
        excerpts[label["programme"]].append(label)
    for name, parts in excerpts.items():
        programme = work / f"programme-{name}.mkv"
        if not programme.exists():
            join(parts, videos, programme)
        yield ["all", name], programme, list(np.cumsum([float(part["seconds"]) for part in parts[:-1]]))


def films(videos: Path, work: Path) -> Iterator[tuple[list[str], Path, list[float]]]:
    for label in labels("scenes.tsv"):
        starts = [float(start) for start in label["starts"].split()]
        yield ["all", label["use"]], small_copy(videos / label["file"], work), starts


def detect(video: Path, with_sound: bool) -> Any:
    """The sound of a pipe is not read."""
    command = [SHOTSEG, "detect", "--describe", "scenes", "-f", "json"]
    if with_sound:
        return json.loads(subprocess.check_output([*command, video]))
    return json.loads(subprocess.check_output([*command, "-"], input=video.read_bytes()))


def shots_nearest(result: Any, times: Any) -> set[int]:
    starts = np.array([shot["start_time"] for shot in result["shots"]])
    return {int(np.abs(starts - time).argmin()) for time in times} - {0}


def measure(cases: Iterator[tuple[list[str], Path, list[float]]]) -> None:
    """Even intervals get the length that suits each part best."""
    tallies: dict[str, dict[str | int, Tally]] = defaultdict(lambda: defaultdict(Tally))
    for parts, video, starts in cases:
        found: dict[str | int, set[int]] = {}
        for method in ("with sound", "without"):
            result = detect(video, method == "with sound")
            found[method] = {scene["first_shot"] - 1 for scene in result["scenes"][1:]}
        for seconds in EVEN_SECONDS:
            found[seconds] = shots_nearest(result, np.arange(seconds, result["video"]["duration"], seconds))
        for part in parts:
            for key, shots in found.items():
                tallies[part][key].add(shots, shots_nearest(result, starts))
    for part, tally in tallies.items():
        own, even = tally["with sound"], max(tally[seconds].f1() for seconds in EVEN_SECONDS)
        print(
            f"{part:14} {own.labelled:3} starts, {own.found:3} found, {own.right:3} right: F1 {own.f1():4.1f}, "
            f"without sound {tally['without'].f1():4.1f}, even intervals {even:4.1f}"
        )


def published_starts(folder: Path, shots: Any) -> list[int]:
    """A file lists the first shots with commas between, or has a line of frames for each scene."""
    text = (folder / "scenes.txt").read_text()
    if "," in text:
        return [int(shot) for shot in text.split(",")]
    return [int(np.abs(shots[:, 0] - int(line.split()[0])).argmin()) for line in text.splitlines() if line.strip()]


def average_precision(folder: Path, program: str) -> float:
    """Only the very shot counts. The hues, in OpenCV's 180 steps, are taken three at a time."""
    shots = np.loadtxt(folder / "shots.txt")
    hues = np.loadtxt(folder / "featuresHSV.txt")[:, :180].reshape(len(shots), 60, 3).sum(axis=2).astype(int)
    lines = [f"{a / 25} {(b - a + 1) / 25} {' '.join(map(str, counts))}\n" for (a, b), counts in zip(shots, hues)]
    strengths = np.array(subprocess.check_output([program], input="".join(lines), text=True).split(), float)
    right = np.isin(1 + np.argsort(-strengths[1:]), published_starts(folder, shots))
    return float(100 * (np.cumsum(right) / np.arange(1, len(right) + 1))[right].mean())


def published(data_sets: Path, program: str) -> None:
    for data_set in sorted(data_sets.iterdir()):
        files = [path for path in data_set.glob("*/featuresHSV.txt") if path.stat().st_size]
        distinct = {path.read_bytes(): path.parent for path in files}.values()
        precisions = [average_precision(folder, program) for folder in distinct]
        print(f"{data_set.name:14} {len(precisions):3} videos: average precision {np.mean(precisions):4.1f}")


if __name__ == "__main__":
    if len(sys.argv) != 4 or sys.argv[1] not in ("programmes", "films", "published"):
        sys.exit(__doc__)
    if sys.argv[1] == "published":
        published(Path(sys.argv[2]), sys.argv[3])
    else:
        Path(sys.argv[3]).mkdir(parents=True, exist_ok=True)
        measure((programmes if sys.argv[1] == "programmes" else films)(Path(sys.argv[2]), Path(sys.argv[3])))
