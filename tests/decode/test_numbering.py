"""A frame has one number and one time, by whatever route it is read, or the status says that something is wrong.

Each case draws a stream and reads it by every route. SHOTSEG_SEEDS=FIRST:END tries other cases than the usual ones.
"""

import csv
import functools
import os
import random
import subprocess
import tarfile
import unittest
import zipfile
from pathlib import Path

from harness import ffmpeg, probe

FRAMES = 460  # a range starts decoding 272 frames early, so shorter videos would skip nothing
X264 = "-c:v libx264 -preset ultrafast -sc_threshold 0 -g 30"
X265 = "-c:v libx265 -preset ultrafast -x265-params log-level=none:pools=1:frame-threads=1:keyint=30"
ANY = ("mp4", "mkv", "ts")
ENCODINGS = {
    "h264": (f"{X264} -bf 3", (*ANY, "flv", "avi")),
    "h264-open": (f"{X264} -bf 3 -x264-params open-gop=1:b-adapt=0", ANY),
    "h264-refresh": (f"{X264} -bf 1 -x264-params intra-refresh=1", ANY),
    "h264-interlaced": (f"{X264} -bf 2 -flags +ildct", ANY),
    "hevc": (f"{X265}:open-gop=0", ANY),
    "hevc-open": (X265, ANY),
    "mpeg2": ("-c:v mpeg2video -bf 2 -g 15 -q:v 6", (*ANY, "mpg")),
    "mpeg4": ("-c:v mpeg4 -bf 2 -g 20 -q:v 6", ("mp4", "mkv")),
    "vp9": ("-c:v libvpx-vp9 -deadline realtime -cpu-used 8 -g 30", ("mp4", "mkv")),
    "av1": ("-c:v libaom-av1 -usage realtime -cpu-used 8 -g 30", ("mp4", "mkv")),
    "mjpeg": ("-c:v mjpeg -q:v 8", ("mov", "mkv", "avi")),
    "prores": ("-c:v prores -profile:v 0", ("mov", "mkv")),
    "ffv1": ("-c:v ffv1 -level 3 -g 1", ("mkv",)),
}
SEEDS = (*range(6), 10, 18, 21, 31, 69, 73, 119, 125, 202)  # the later ones draw the rarer hard cases
FLAWS = (
    "none",
    "edit list",
    "cut-off start",
    "noise",
    "lost packets",
    "hole",
    "cut-off end",
)


@functools.cache
def encoded(name, variable_rate):
    """Calm shots, in which --fast leaves frames out."""
    shots = "smptebars=s=96x64:d=1.8[a];testsrc2=s=96x64:d=1.4,setpts=PTS[b];[a][b]concat,format=yuv420p,loop=9:80"
    timing = "N+2*floor(N/70)" if variable_rate else "N"
    graph = f"{shots},trim=end_frame={FRAMES},settb=1/25,setpts={timing}"
    path = f"{name}-{variable_rate}.mp4" if name != "ffv1" else f"{name}-{variable_rate}.nut"
    container = "-f mov" if name in ("prores", "mjpeg") else ""
    ffmpeg(f"-filter_complex '{graph}' -fps_mode passthrough -enc_time_base 1:25 {ENCODINGS[name][0]} {container} {path}")
    return path


def draw_stream(draw, stem):
    """Returns the file, and its description."""
    name = draw.choice(list(ENCODINGS))
    container = draw.choice(ENCODINGS[name][1])
    variable_rate = draw.random() < 0.3 and container not in ("avi", "mpg")
    flaw = draw.choice(FLAWS)
    first = draw.randrange(5, 120)
    packets = f"between(n\\,{first}\\,{first + draw.choice((0, 2, 30))})"
    before, after = "", ""
    if flaw == "edit list":
        before, after = (
            f"-ss {draw.uniform(0.1, 1):.2f}",
            f"-t {draw.uniform(16.5, 17):.2f}",
        )
    elif flaw == "cut-off start":
        after = f"-copyinkf -bsf:v 'noise=amount=0:drop=lt(n\\,{draw.randrange(1, 40)})'"
    elif flaw == "noise":
        after = f"-bsf:v 'noise=amount={packets}*{draw.choice((2, 3, 5))}'"
    elif flaw == "lost packets":
        after = f"-bsf:v 'noise=amount=0:drop={packets}'"
    path = Path(f"{stem}.{container}")
    source = encoded(name, variable_rate)
    if flaw == "noise" and container in (
        "ts",
        "avi",
    ):  # their muxers would refuse broken packets
        flaw, after = "hole", ""
    ffmpeg(f"{before} -i {source} -c copy {after} {path}")

    data = bytearray(path.read_bytes())
    if flaw == "hole":
        start, length = (
            int(len(data) * draw.uniform(0.1, 0.3)),
            len(data) // draw.choice((20, 60)),
        )
        data[start : start + length] = draw.choice((bytes, draw.randbytes))(length)
    elif flaw == "cut-off end" and container not in ("mp4", "mov"):
        del data[int(len(data) * draw.uniform(0.9, 0.99)) :]
    path.write_bytes(data)
    return (
        path,
        f"{name} in {container}, variable rate {variable_rate}, {flaw} {before} {after}",
    )


def read(*arguments, **options):
    """The status, and the number and time of each frame."""
    stats = Path("stats.csv")
    stats.unlink(missing_ok=True)
    command = [os.environ["SHOTSEG"], "detect", *map(str, arguments), "--stats", stats]
    run = subprocess.run(command, capture_output=True, check=False, **options)
    assert run.returncode in (0, 1, 3) and b"Sanitizer" not in run.stderr, (
        arguments,
        run.returncode,
        run.stderr,
    )
    rows = list(csv.reader(stats.read_text().splitlines()))[1:] if run.returncode != 1 else []
    return run.returncode, [(int(row[0]), row[1]) for row in rows]


def frames_by_ffprobe(path):
    """An older FFmpeg gives some codecs' frames although an edit list hides them."""
    listed = probe(path, "frame=pts:packet=pts,flags")["packets_and_frames"]
    hidden = {entry.get("pts") for entry in listed if "D" in entry.get("flags", "")}
    return sum(entry["type"] == "frame" and entry.get("pts", "none") not in hidden for entry in listed)


def routes(draw, path, frames):
    """Yields a name, what that route reads, and the first frame that it should give."""
    yield "threads", read(path, "--threads", draw.randrange(2, 7)), 0
    yield "--fast", read(path, "--fast", "--threads", draw.randrange(1, 5)), 0
    first = len(frames) - draw.randrange(5, 40)
    if first > 0:
        yield f"range from frame {first}", read(path, "--start-frame", first), first
        yield (
            f"--fast range from {frames[first][1]}",
            read(path, "--fast", "--start", frames[first][1]),
            first,
        )
    if path.suffix not in (".mp4", ".mov", ".avi"):  # which need their index
        yield "pipe", read("-", input=path.read_bytes()), 0

    archive = f"{path.stem}.{draw.choice(('tar', 'tgz', 'zip'))}"
    if archive.endswith("zip"):
        with zipfile.ZipFile(archive, "w") as packed:
            packed.write(path)
    else:
        with tarfile.open(archive, "w:gz" if archive.endswith("gz") else "w") as packed:
            packed.add(path)
    yield "member", read(f"{archive}/{path}"), 0

    if path.suffix in (".ts", ".mpg"):
        data = path.read_bytes()
        cut = draw.randrange(len(data) // 2, len(data))
        parts = [Path(f"part-{number}{path.suffix}") for number in (1, 2)]
        parts[0].write_bytes(data[:cut])
        parts[1].write_bytes(data[cut:])
        yield f"parts cut at byte {cut}", read("--join", *parts), 0


class Numbering(unittest.TestCase):
    def test_every_route_gives_the_frames_of_a_straight_decode(self):
        first, end = map(int, os.environ.get("SHOTSEG_SEEDS", "0:0").split(":"))
        seeds = range(first, end) or SEEDS
        compared = 0
        for seed in seeds:
            draw = random.Random(seed)
            path, description = draw_stream(draw, f"case-{seed}")
            straight_status, straight = read(path, "--threads", 1)
            spoilt = any(flaw in description for flaw in ("lost packets", "hole", "noise  ", "cut-off end"))
            with self.subTest(seed=seed, stream=description, route="ffprobe"):
                if straight_status == 0:
                    self.assertEqual(len(straight), frames_by_ffprobe(path))
                if ", none" in description:
                    self.assertEqual((straight_status, len(straight)), (0, FRAMES))
            for route, (status, frames), start in routes(draw, path, straight):
                with self.subTest(seed=seed, stream=description, route=route):
                    if straight_status == 0 and not spoilt:
                        self.assertEqual(status, 0)
                    if status == 0:
                        self.assertEqual(
                            (len(frames), frames[:1]),
                            (len(straight) - start, straight[start:][:1]),
                        )
                        self.assertTrue(
                            frames == straight[start:],
                            "some frame between has another time",
                        )
                        compared += 1
        self.assertGreater(compared, len(seeds))


if __name__ == "__main__":
    unittest.main()
