"""Videos whose frames show their own numbers, results written by hand, and running shotseg."""

import json
import os
import resource
import shlex
import signal
import subprocess
from fractions import Fraction
from pathlib import Path

import numpy as np

BITS = 12
WIDTH, HEIGHT = 16 * BITS, 96
X264 = "-c:v libx264 -preset veryfast -pix_fmt yuv420p"
SLOWING = "-vf \"setpts='if(lt(N,50),N,3*N-100)'\" -fps_mode vfr"  # a third of the rate from frame 50
ODD_NAME = os.fsdecode(b"=-'a\" <b>&amp;%d #?\xff\xc3\xa9\n;$x.mp4")


def shotseg(*arguments, status=0, file_limit=None, **options):
    """`file_limit`, in bytes, stands for a full disk."""

    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (file_limit, file_limit))

    run = subprocess.run(
        [os.environ["SHOTSEG"], *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        preexec_fn=limit if file_limit else None,
        **options,
    )
    assert run.returncode == status, f"status {run.returncode} from {arguments}: {run.stderr}"
    assert "Sanitizer" not in run.stderr and "runtime error" not in run.stderr, run.stderr
    return run


def ffmpeg(arguments, data=None):
    words = shlex.split(arguments) if isinstance(arguments, str) else arguments
    return subprocess.run(
        ["ffmpeg", "-v", "error", "-y", *words], input=data or b"", stdout=subprocess.PIPE, check=True
    ).stdout


def probe(path, entries):
    return json.loads(
        subprocess.check_output(["ffprobe", "-v", "error", "-of", "json", "-show_entries", entries, f"file:{path}"])
    )


def numbered_video(path, frames=150, flags=X264, rate=25, inputs=""):
    """Each frame has a light or dark stripe for each bit of its number."""
    if not Path(path).exists():
        bits = np.arange(frames)[:, None] >> np.arange(BITS) & 1
        pixels = np.repeat(40 + 170 * bits, WIDTH // BITS, axis=1)[:, None, :].repeat(HEIGHT, axis=1)
        ffmpeg(
            f"-f rawvideo -pix_fmt gray -s {WIDTH}x{HEIGHT} -r {rate} -i - {inputs} {flags} {path}",
            pixels.astype(np.uint8).tobytes(),
        )
    return path


def three_shots(path, flags="-preset ultrafast", size="320x180"):
    """150 frames at 25 a second, with cuts at 50 and 100."""
    sources = " ".join(f"-f lavfi -i {name}=s={size}:r=25" for name in ("testsrc2", "mandelbrot", "smptebars"))
    first = "trim=end_frame=50,format=yuv420p"
    graph = f"[0]{first}[a];[1]{first}[b];[2]scroll=h=0.002,{first}[c];[a][b][c]concat=n=3"
    ffmpeg([*sources.split(), "-filter_complex", graph, *shlex.split(flags), f"file:{path}"])
    return path


def tagged_as_turned(source, path, degrees):
    """A copy that players turn anticlockwise. FFmpeg 6 has a new option for that, and 7 ignores the old one."""
    if "-display_rotation" in subprocess.check_output(["ffmpeg", "-v", "error", "-h", "full"], text=True):
        ffmpeg(f"-display_rotation {degrees} -i {source} -c copy {path}")
    else:
        ffmpeg(f"-i {source} -c copy -metadata:s:v rotate={degrees} {path}")
    return path


def number_in(gray):
    height, width = gray.shape
    return sum(int(gray[height // 2, int((bit + 0.5) * width / BITS)] > 125) << bit for bit in range(BITS))


def numbers_in(*paths):
    """For each video, the numbers that its frames show. One ffmpeg reads all, as it is slow to start."""
    inputs = [word for path in paths for word in ("-threads", "1", "-i", f"file:{path}")]
    outputs = " ".join(
        f"-map {i}:v -fps_mode passthrough -s {WIDTH}x2 -f rawvideo -pix_fmt gray {i}.gray" for i in range(len(paths))
    )
    ffmpeg(inputs + outputs.split())
    return [
        [number_in(frame) for frame in np.fromfile(f"{i}.gray", np.uint8).reshape(-1, 2, WIDTH)]
        for i in range(len(paths))
    ]


def result(transitions, frames, rate="25/1", start=0, **video):
    """A transition is a frame for a cut, or (type, start, end)."""
    spans = [("cut", t, t) if isinstance(t, int) else t for t in transitions]
    edges = [start, *((first + end) // 2 for _, first, end in spans), frames]

    def span(first, end):
        return {"start_frame": first, "end_frame": end, "start_pts": first, "end_pts": end}

    tick = 1 / Fraction(rate)
    return {
        "format": "shotseg/1",
        "video": {
            "path": "film.mp4",
            "width": WIDTH,
            "height": HEIGHT,
            "frames": frames,
            "frame_rate": rate,
            "duration": float(frames * tick),
            "time_base": f"{tick.numerator}/{tick.denominator}",
            **video,
        },
        "shots": [span(first, end) for first, end in zip(edges, edges[1:])],
        "transitions": [{"type": kind, **span(first, end)} for kind, first, end in spans],
    }


def save(value, path="shots.json"):
    Path(path).write_text(json.dumps(value))
    return path


def shots_of(value):
    return [(shot["start_frame"], shot["end_frame"]) for shot in value["shots"] if not shot.get("omitted")]


def tree(folder):
    return {str(path): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}
