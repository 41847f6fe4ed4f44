"""Uses each part of an installed wheel that leans on a bundled library or file: python check.py VIDEO"""

import ctypes
import json
import subprocess
import sys
import tarfile
from pathlib import Path

import numpy
import shotseg

video = Path(sys.argv[1])
result = shotseg.detect(video.read_bytes(), describe="motion,faces")
assert len(result) > 1 and len(result.scores["cut_score"]) == result.video.frames

clips = shotseg.split(video, "clips", result=result)
assert [shotseg.detect(clip).video.frames for clip in clips] == [shot.end_frame - shot.start_frame for shot in result]
assert shotseg.storyboard(video, "board", result=result, image_format="webp", proxy=True).exists()

frames = numpy.concatenate([[still.image] * 30 for still in result.stills()[:2]])
assert [len(still.image) for still in shotseg.detect(frames).stills()] == [result.video.height] * 2

with tarfile.open("shard.tgz", "w:gz") as shard:
    shard.add(video, "a.mp4")
command = [f"{sys.prefix}/bin/shotseg", "batch", "shard.tgz", "-o", "results", "--storyboard"]
messages = subprocess.run(command, check=True, capture_output=True, text=True).stderr
assert "Fontconfig" not in messages and "Pango" not in messages, messages
assert len(json.loads(Path("results/shard.tgz/a.mp4.json").read_text())["shots"]) == len(result)

# FFmpeg is whole, down to what only cameras, editors and discs write, and is under the LGPL.
[bundled] = Path(shotseg.__file__).parent.parent.glob("shotseg.libs/libavcodec*")
avcodec = ctypes.CDLL(str(bundled))
avcodec.avcodec_find_decoder_by_name.restype = ctypes.c_void_p
for decoder in "cfhd hap magicyuv r210 libdav1d adpcm_ima_wav amrnb s302m dca".split():
    assert avcodec.avcodec_find_decoder_by_name(decoder.encode()), f"there is no decoder {decoder}"
avcodec.avcodec_license.restype = ctypes.c_char_p
assert avcodec.avcodec_license().startswith(b"LGPL version 2.1")
print("The wheel works.")
