#!/usr/bin/env python3
"""Measures the descriptions and `find` on real footage, against the model-labelled samples in labels/.

real.py moves|faces|set-ups|find FOUND WORK [OPTION...]

FOUND holds the videos, WORK keeps excerpts of them between runs, and the options go to `shotseg storyboard`.

shots.tsv gives the moves that are fair for a shot and the middles of its main faces; ? could not be told.
In set-ups.tsv, shots of one angle and size are one set-up. Those of one angle and two sizes may or may not be grouped.
"""

import json
import os
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from csv import DictReader
from itertools import combinations
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from scenes import shotseg

LABELS = Path(__file__).resolve().parent / "labels"
Label = dict[str, str]
Verdicts = Iterator[tuple[str, str]]  # which part of the sample, and the outcome


def labels(name: str) -> list[Label]:
    return list(DictReader((LABELS / name).read_text().splitlines(), delimiter="\t"))


def shots_at_hand(found: Path) -> list[Label]:
    shots = labels("shots.tsv")
    present = [shot for shot in shots if (found / shot["file"]).exists()]
    print(f"{len(present)} of the {len(shots)} labelled shots have their video in {found}", file=sys.stderr)
    return present


def excerpt(found: Path, label: Label) -> Path:
    """At most 480 pixels wide. A transport stream is entered early, since it has no index."""
    clip, start = Path(f"{label['file']}-{label['start']}.mp4"), float(label["start"])
    entry = max(start - 6 * label["file"].endswith(".ts"), 0)
    scale = "scale='min(480,trunc(iw/2)*2)':-2:flags=area,scale=iw:'trunc(iw/dar/2)*2',setsar=1"
    options = f"-ss {start - entry} -t {float(label['end']) - start} -an -vf {scale} -preset ultrafast -crf 16"
    if not clip.exists():
        source = ["-ss", str(entry), "-i", str(found / label["file"])]
        subprocess.run(["ffmpeg", "-v", "quiet", *source, *options.split(), clip], check=True)
    return clip


def describe(video: Path, spans: list[tuple[int, int]], what: str, options: list[str], board: str = "board") -> Any:
    Path("shots.csv").write_text("Start Frame,End Frame\n" + "".join(f"{a + 1},{b}\n" for a, b in spans))
    shotseg("storyboard", video, "--shots", "shots.csv", "--describe", what, "-o", board, "--size", 64, *options)
    return [shot for shot in json.loads(Path(board, "shots.json").read_text())["shots"] if not shot.get("omitted")]


def describe_excerpt(found: Path, label: Label, what: str, options: list[str]) -> Any:
    clip = excerpt(found, label)
    frames = int(cv2.VideoCapture(str(clip)).get(cv2.CAP_PROP_FRAME_COUNT))
    return describe(clip, [(0, frames)], what, options)[0]


def moves(found: Path, options: list[str]) -> Verdicts:
    for label in shots_at_hand(found):
        if label["moves"] != "?":
            camera = describe_excerpt(found, label, "motion", options)["camera"]
            verdict = (
                "silent"
                if camera["move"] == "unknown"
                else "right"
                if camera["move"] in label["moves"].split()
                else "wrong"
            )
            if verdict != "right":
                print(*label.values(), camera, file=sys.stderr)
            yield label["use"], verdict


def is_at(face: Any, middle: str) -> bool:
    """The face may be from another frame than the label, so it may have moved a little."""
    x, y = map(float, middle.split(","))
    return bool(
        abs(face["x"] + face["width"] / 2 - x) < face["width"] / 2 + 0.05
        and abs(face["y"] + face["height"] / 2 - y) < face["height"] / 2 + 0.05
    )


def faces(found: Path, options: list[str]) -> Verdicts:
    for label in shots_at_hand(found):
        if label["faces"] == "?":
            continue
        boxes = describe_excerpt(found, label, "faces", options)["faces"]
        if label["faces"] == "none":
            yield label["use"], "no face: one invented" if boxes else "no face: right"
        elif boxes:
            right = any(is_at(boxes[0], middle) for middle in label["faces"].split())
            yield label["use"], "main face: first" if right else "main face: another is first"
        else:
            yield label["use"], "main face: silent"


def described_scenes(found: Path, options: list[str]) -> Iterator[tuple[list[Label], Any]]:
    scenes = defaultdict(list)
    for label in labels("set-ups.tsv"):
        scenes[label["file"]].append(label)
    for name, shots in scenes.items():
        spans = [(int(shot["start_frame"]), int(shot["end_frame"])) for shot in shots]
        yield shots, describe(found / name, spans, "groups", options, f"boards/{name}")


def set_ups(found: Path, options: list[str]) -> Verdicts:
    for shots, results in described_scenes(found, options):
        for (a, first), (b, second) in combinations(zip(shots, results), 2):
            if (a["angle"], a["size"]) == (b["angle"], b["size"]):
                yield a["use"], "pairs of one set-up: " + ("grouped" if first["group"] == second["group"] else "apart")
            elif a["angle"] != b["angle"] and first["group"] == second["group"]:
                yield a["use"], "other pairs: grouped"


def queries(video: Path, shots: list[Label]) -> Iterator[tuple[Label, str, str]]:
    """A random frame of each shot as a small, coarse JPEG: as it is, gray, and gray with its tones changed."""
    random = np.random.default_rng(1)
    capture, reached = cv2.VideoCapture(str(video)), 0
    for shot in shots:
        frame = int(random.integers(int(shot["start_frame"]), int(shot["end_frame"])))
        paths = {kind: f"{video.name}-{frame}-{kind}.jpg" for kind in ("colour", "gray", "print")}
        if not Path(paths["print"]).exists():
            while reached <= frame:
                reached += capture.grab() or frame
            scale = 320 / capture.get(cv2.CAP_PROP_FRAME_WIDTH)
            small = cv2.resize(capture.retrieve()[1], None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
            gray = cv2.cvtColor(small, cv2.COLOR_BGR2GRAY)
            for path, picture in zip(paths.values(), (small, gray, (255 * (gray / 255) ** 0.7).astype(np.uint8))):
                cv2.imwrite(path, picture, [cv2.IMWRITE_JPEG_QUALITY, 50])
        yield from ((shot, kind, path) for kind, path in paths.items())


def find(found: Path, options: list[str]) -> Verdicts:
    """Each picture is sought among all the videos, and then among all but its own."""
    asking = ["--top", "1", "-f", "json", "--method", "paper" if "paper" in options else "default"]
    for shots, _ in list(described_scenes(found, options)):
        name = shots[0]["file"]
        asked = list(queries(found / name, shots))
        paths = [path for _, _, path in asked]
        present = json.loads(shotseg("find", *paths, "boards", *asking))["images"]
        os.rename(f"boards/{name}", "aside")
        absent = json.loads(shotseg("find", *paths, "boards", *asking))["images"]
        os.rename("aside", f"boards/{name}")
        for (shot, kind, _), answer, other in zip(asked, present, absent):
            best = answer["shots"][0]
            right = best["video"].endswith(name) and best["start_frame"] == int(shot["start_frame"])
            yield shot["use"], f"{kind}: " + ("own shot first" if right else "another first")
            yield shot["use"], "present: " + ("matched" if answer.get("matched") else "said to be absent")
            yield shot["use"], "absent: " + ("matched" if other.get("matched") else "said to be absent")


if __name__ == "__main__":
    commands = {"moves": moves, "faces": faces, "set-ups": set_ups, "find": find}
    if len(sys.argv) < 4 or sys.argv[1] not in commands:
        sys.exit(__doc__)
    folder = Path(sys.argv[2]).resolve()
    Path(sys.argv[3], "boards").mkdir(parents=True, exist_ok=True)
    os.chdir(sys.argv[3])
    for (part, outcome), count in sorted(Counter(commands[sys.argv[1]](folder, sys.argv[4:])).items()):
        print(f"{part:9} {count:4} {outcome}")
