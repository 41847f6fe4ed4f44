#!/usr/bin/env python3
"""Checks the measures of clips against outside ones, on two seconds of each of some real videos.

Each excerpt is also blown up from a third of its size, slowed to 10 frames a second, frozen, captioned, and copied
small and rough between black bars. This Python needs shotseg, NumPy and OpenCV.
"""

import argparse
import random
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import shotseg

SECONDS, FLOW_SECONDS, FLOW_SIDE = 2, 0.2, 320
# The thresholds that the manual suggests.
MAX_BLUR, MIN_MOVEMENT, MAX_OVERLAY, SAME_HASH = 0.5, 0.002, 0.005, 10

Row = dict[str, Any]


def draw_caption(path: Path, width: int, height: int, chance: random.Random) -> float:
    """White lines of text with a dark rim. Returns the share of the picture that their boxes cover."""
    picture = np.zeros((height, width, 4), np.uint8)
    scale = min(width, height) / 720 * chance.uniform(1, 2)
    stroke, covered, baseline = max(round(2 * scale), 1), 0, height * 19 // 20
    for _ in range(chance.randint(1, 4)):
        text = "A quick brown fox jumps over"[: chance.randint(10, 28)]
        (text_width, text_height), descent = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, scale, stroke)
        layer = np.zeros((height, width), np.uint8)
        cv2.putText(layer, text, (width // 20, baseline), cv2.FONT_HERSHEY_SIMPLEX, scale, 255, stroke, cv2.LINE_AA)
        picture[..., :3] |= layer[..., None]
        picture[..., 3] |= cv2.dilate(layer, np.ones((2 * stroke + 1,) * 2, np.uint8))
        covered += min(text_width, width * 19 // 20) * text_height
        baseline -= 2 * text_height + descent
    cv2.imwrite(str(path), picture)
    return covered / (width * height)


def make_variants(video: Path, start: float, size: tuple[int, int], folder: Path) -> None:
    width, height = size
    filters = {
        "plain": "null",
        "blown_up": f"scale=iw/3:ih/3,scale={width}:{height}",
        "slow": "fps=10",
        "frozen": f"trim=end_frame=1,tpad=stop_mode=clone:stop_duration={SECONDS},noise=alls=4:allf=t",
        "copy": f"fps=15,scale={width // 4 * 2}:{height // 4 * 2},pad=iw:ceil(ih*2/3)*2:0:-1",
    }
    graph = f"[0:v]scale={width}:{height},setsar=1,split={len(filters) + 1}[under]"
    graph += "".join(f"[for_{name}]" for name in filters) + ";[under][1]overlay[captioned]"
    graph += "".join(f";[for_{name}]{chain}[{name}]" for name, chain in filters.items())
    command = ["ffmpeg", "-nostdin", "-v", "error", "-y", "-threads", "1", "-ss", str(start), "-t", str(SECONDS)]
    command += ["-i", str(video), "-i", f"{folder}/caption.png", "-filter_complex", graph]
    for name in (*filters, "captioned"):
        quality = "32" if name == "copy" else "20"
        command += ["-map", f"[{name}]", "-t", str(SECONDS), "-pix_fmt", "yuv420p", "-preset", "superfast"]
        command += ["-crf", quality, "-threads", "1", f"{folder}/{name}.mp4"]
    subprocess.run(command, check=True)


def outside_measures(result: shotseg.Result) -> Row:
    """The variance of the Laplacian, and the mean length of OpenCV's dense optical flow, in longer sides a second."""
    step = max(round(FLOW_SECONDS * result.video.frame_rate), 1)
    frames = [cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY) for frame in result.frames(range(0, result.video.frames, step))]
    shrink = FLOW_SIDE / max(frames[0].shape)
    small = [cv2.resize(frame, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA) for frame in frames]
    flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    lengths = [np.linalg.norm(flow.calc(a, b, None), axis=2).mean() for a, b in zip(small, small[1:])]
    return {
        "laplacian": np.mean([cv2.Laplacian(frame, cv2.CV_32F).var() for frame in frames]),
        "flow": np.mean(lengths) / FLOW_SIDE * float(result.video.frame_rate) / step,
    }


def measure(video: Path, folder: Path, detector: shotseg.Detector) -> Row | None:
    result = shotseg.detect(video, end=10, threads=1)
    clips = result.clips(min_seconds=SECONDS + 0.2)
    if not clips:
        return None
    height, width = result.frames([0]).shape[1:3]
    size = (width // 2 * 2, height // 2 * 2)
    row: Row = {"drawn": draw_caption(folder / "caption.png", *size, random.Random(video.name))}
    make_variants(video, (clips[0].start_time + clips[0].end_time - SECONDS) / 2, size, folder)
    for path in folder.glob("*.mp4"):
        variant = detector.detect(path)
        if not variant.clips():
            return None
        row[path.stem] = max(variant.clips(), key=lambda clip: clip.end_frame - clip.start_frame)
        if path.stem == "plain":
            row |= outside_measures(variant)
        if path.stem == "copy":
            row["height_between_bars"] = size[1] // 4 * 2 / variant.video.height
    return row


def rank_correlation(a: Any, b: Any) -> float:
    return float(np.corrcoef(np.argsort(np.argsort(a)), np.argsort(np.argsort(b)))[0, 1])


def bits_apart(a: shotseg.Clip, b: shotseg.Clip) -> int:
    return (int(a.phash, 16) ^ int(b.phash, 16)).bit_count()


def report(rows: list[Row]) -> None:
    def column(variant: str, field: str = "") -> Any:
        return np.array([getattr(row[variant], field) if field else row[variant] for row in rows])

    def share(which: Any) -> str:
        return f"{np.sum(which)} of {np.size(which)}"

    print("blur: rank correlation with the Laplacian's variance", end=" ")
    print(f"{rank_correlation(column('plain', 'blur'), column('laplacian')):.2f}")
    for variant in ("plain", "blown_up"):
        print(f"  {variant}: median {np.median(column(variant, 'blur')):.2f}", end=", ")
        print(f"at least {MAX_BLUR} in {share(column(variant, 'blur') >= MAX_BLUR)}")

    movement, moving = column("plain", "movement"), column("flow") > MIN_MOVEMENT
    print(f"movement: rank correlation with optical flow {rank_correlation(movement, column('flow')):.2f}", end=", ")
    print(f"and {rank_correlation(column('plain', 'motion'), column('flow')):.2f} for motion")
    print(f"  where the flow is above {MIN_MOVEMENT}: above it too in {share(movement[moving] > MIN_MOVEMENT)}", end="")
    print(f", and {np.median(movement[moving] / column('flow')[moving]):.2f} times the flow in the median")
    for field in ("movement", "motion"):
        change = np.median(column("slow", field)[moving] / column("plain", field)[moving])
        print(f"  {field} at 10 frames a second: {change:.2f} times as much in the median")
    print(f"  frozen: at most {MIN_MOVEMENT} in {share(column('frozen', 'movement') <= MIN_MOVEMENT)}")

    gained = column("captioned", "overlay") - column("plain", "overlay")
    print(f"overlay: rank correlation of its gain with the drawn share {rank_correlation(gained, column('drawn')):.2f}")
    print(f"  gain over drawn share: {np.median(gained / column('drawn')):.2f} in the median")
    for variant in ("plain", "captioned"):
        print(f"  {variant}: at least {MAX_OVERLAY} in {share(column(variant, 'overlay') >= MAX_OVERLAY)}")

    apart = np.array([[bits_apart(row["plain"], other["copy"]) for other in rows] for row in rows])
    others = apart[~np.eye(len(rows), dtype=bool)]
    print(f"phash: within {SAME_HASH} bits of its copy in {share(apart.diagonal() <= SAME_HASH)}", end=", ")
    print(f"and of another's in {share(others <= SAME_HASH)}")

    whole = [row for row in rows if row["plain"].content["height"] == 1]
    errors = np.array([row["copy"].content["height"] - row["height_between_bars"] for row in whole])
    print(f"content: its height is within 1% of the picture of the true one in {share(abs(errors) <= 0.01)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("videos", metavar="VIDEO", type=Path, nargs="+")
    parser.add_argument("--count", type=int, default=40, help="of the videos, chosen at random (default 40)")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    detector, rows = shotseg.Detector(threads=1), list[Row]()
    with tempfile.TemporaryDirectory() as folder:
        for video in random.Random(0).sample(sorted(options.videos), len(options.videos)):
            if len(rows) < options.count and (row := measure(video, Path(folder), detector)):
                rows.append(row)
    report(rows)


if __name__ == "__main__":
    main()
