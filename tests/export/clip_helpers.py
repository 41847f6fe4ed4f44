"""What the tests of clips share."""

import json
import os
import shutil
from pathlib import Path
from unittest import mock

import numpy as np
from harness import ffmpeg, numbered_video, probe, result, save, shotseg

FAST = "-c:v libx264 -preset ultrafast -pix_fmt yuv420p"
GROUPS = f"{FAST} -bf 2 -g 10 -sc_threshold 0"


class Split:
    """Of a video of 30 frames with a cut at 12, unless told otherwise."""

    def __init__(self, video, *options, cuts=(12,), frames=30):
        shutil.rmtree("clips", ignore_errors=True)
        self.said = shotseg("split", video, "--shots", save(result(cuts, frames)), "-o", "clips", *options).stderr
        self.manifest = json.loads(Path("clips/manifest.json").read_text())
        self.clips = self.manifest["clips"]
        self.paths = [f"clips/{clip['file']}" for clip in self.clips]
        self.last = self.paths[-1]
        assert all(warning in self.said for warning in self.manifest["warnings"])

    def streams(self, kind):
        return [stream for stream in probe(self.last, "stream")["streams"] if stream["codec_type"] == kind]


def film():
    return numbered_video("film.mp4", 30, GROUPS)


def ignoring_leaks_of_x265():
    Path("leaks").write_text("leak:libx265\n")  # its own, however it is closed
    return mock.patch.dict(os.environ, LSAN_OPTIONS="suppressions=leaks:print_suppressions=0")


def tones(channels, layout=""):
    waves = "|".join(f"0.25*sin(2*PI*{1000 + 200 * channel}*t)" for channel in range(channels))
    return f"-f lavfi -i 'aevalsrc={waves}:s=16000:d=1.2{layout}'"


def pitches(split):
    """The strongest of each channel of each track of the last clip; 0 for silence."""
    tracks = split.streams("audio")
    ffmpeg(f"-i {split.last} " + " ".join(f"-map 0:a:{i} -f f32le {i}.raw" for i in range(len(tracks))))
    found = []
    for i, track in enumerate(tracks):
        spectrum = np.abs(np.fft.rfft(np.fromfile(f"{i}.raw", "<f4").reshape(-1, track["channels"])[3200:4800], axis=0))
        found.append([int(channel.argmax()) * 10 * bool(channel.max() > 100) for channel in spectrum.T])
    return found
