"""Every member of an archive is done, skipped or failed, and counted, or the archive itself fails."""

import gzip
import io
import json
import lzma
import os
import random
import re
import subprocess
import sys
import tarfile
import unicodedata
import unittest
import zipfile
from pathlib import Path
from unittest import mock

from harness import ffmpeg, shotseg

sys.path.append(f"{os.environ['SHOTSEG_SOURCE']}/examples")
with mock.patch.dict(
    sys.modules,
    {name: mock.Mock() for name in ("ray", "shotseg", "pyarrow", "pyarrow.fs", "pyarrow.parquet")},
):
    import ray_clips

# Each is known by its number of frames, and is longer than the padding of a tar.
VIDEOS = {
    frames: ffmpeg(f"-f lavfi -i testsrc2=s=96x64 -frames:v {frames} -f yuv4mpegpipe -pix_fmt yuv420p -")
    for frames in (2, 3, 4, 5)
}
THREE = {"a.y4m": 2, "b.y4m": 3, "c.y4m": 4}


def tar_of(*members, form=tarfile.PAX_FORMAT):
    """A member is a name and a number of frames, or a name, a type and a target."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w", format=form) as tar:
        for name, *rest in members:
            header = tarfile.TarInfo(name)
            if len(rest) == 1:
                header.size = len(VIDEOS[rest[0]])
                tar.addfile(header, io.BytesIO(VIDEOS[rest[0]]))
            else:
                header.type, header.linkname = rest
                tar.addfile(header)
    return packed.getvalue()


def zip_of(*members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, frames in members:
            archive.writestr(name, VIDEOS[frames])
    return packed.getvalue()


def overwritten(data, start, patch):
    return data[:start] + patch + data[start + len(patch) :]


def frames_of(path):
    return json.loads(shotseg("detect", path, "-f", "json").stdout)["video"]["frames"]


class Archives(unittest.TestCase):
    runs = 0

    def batch(self, name, data):
        """The status, the frames of each result, and the counts of the summary."""
        Archives.runs += 1
        folder = Path(f"run-{Archives.runs}")
        folder.mkdir()
        (folder / name).write_bytes(data)
        command = [
            os.environ["SHOTSEG"],
            "batch",
            folder / name,
            "-o",
            folder / "out",
            "--jobs",
            "1",
        ]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertIn(run.returncode, (0, 3, 4), run.stderr)
        results = folder / "out" / name
        found = {
            str(path.relative_to(results))[:-5]: json.loads(path.read_text())["video"]["frames"]
            for path in results.rglob("*.json")
        }
        counts = {word: int(count) for count, word in re.findall(r"(\d+) (done|failed|skipped)", run.stderr)}
        return run.returncode, found, counts

    def test_a_spoilt_tar_is_read_whole_or_fails(self):
        for seed in range(int(os.environ.get("SHOTSEG_CASES", "24"))):
            draw = random.Random(seed)
            whole = tar_of(
                *THREE.items(),
                form=draw.choice((tarfile.PAX_FORMAT, tarfile.GNU_FORMAT)),
            )
            with tarfile.open(fileobj=io.BytesIO(whole)) as tar:
                starts = [member.offset for member in tar]
            start = draw.choice(starts[1:])
            flaw, data = [
                ("cut between members", whole[:start]),
                ("cut anywhere", whole[: draw.randrange(starts[-1] + 9000)]),
                ("never filled", whole[:start].ljust(len(whole), b"\0")),
                ("header zeroed", overwritten(whole, draw.choice(starts), bytes(512))),
                (
                    "header garbled",
                    overwritten(whole, draw.choice(starts) + draw.randrange(100), b"X"),
                ),
                (
                    "member zeroed",
                    overwritten(whole, starts[1], bytes(starts[2] - starts[1])),
                ),
            ][seed % 6]
            name, pack = draw.choice(
                (
                    ("s.tar", bytes),
                    ("s.tgz", gzip.compress),
                    ("s.tar.xz", lzma.compress),
                )
            )
            with self.subTest(seed=seed, flaw=flaw, name=name):
                status, found, _ = self.batch(name, pack(data))
                self.assertEqual(status, 4)
                self.assertLessEqual(found.items(), THREE.items())
                if flaw.startswith(("header", "member")):
                    self.assertEqual(len(found), 2, "the members after the damage are read")
                with self.assertRaises(tarfile.TarError):
                    list(ray_clips.members(io.BytesIO(pack(data))))

    def test_healthy_tars_end_in_many_ways(self):
        whole = tar_of(*THREE.items())
        bare = whole.rstrip(b"\0")
        bare += bytes(-len(bare) % 512)
        for ending in (whole, bare + bytes(1024), bare + bytes(-len(bare) % (1 << 20))):
            self.assertEqual(self.batch("s.tar", ending)[:2], (0, THREE))
        self.assertEqual(len(list(ray_clips.members(io.BytesIO(whole)))), 3)

    def test_tars_joined_with_cat_are_read_on(self):
        first, second = tar_of(("a.y4m", 2)), tar_of(("b.y4m", 3), ("c.y4m", 4))
        self.assertEqual(self.batch("s.tar", first + second)[:2], (0, THREE))
        self.assertEqual(
            self.batch("s.tgz", gzip.compress(first) + gzip.compress(second))[:2],
            (0, THREE),
        )
        self.assertEqual(len(list(ray_clips.members(io.BytesIO(first + second)))), 3)
        same_names = first + tar_of(("a.y4m", 3))
        self.assertEqual(self.batch("s.tar", same_names)[:2], (0, {"a.y4m.~1~": 2, "a.y4m": 3}))

    def test_a_compressed_tar_that_is_cut_short_fails(self):
        packed = gzip.compress(tar_of(*THREE.items()))
        self.assertEqual(self.batch("s.tgz", packed[: len(packed) * 2 // 3])[0], 4)

    def test_a_spoilt_zip_fails(self):
        whole = zip_of(*THREE.items())
        second, directory = whole.index(b"PK\3\4", 1), whole.index(b"PK\1\2")
        self.assertEqual(self.batch("s.zip", whole)[:2], (0, THREE))
        for flaw, data in {
            "cut between members": whole[:second],
            "no directory": whole[:directory],
            "header zeroed": overwritten(whole, second, bytes(30)),
            "directory zeroed": overwritten(whole, whole.rindex(b"PK\1\2"), bytes(46)),
            "joined with cat": zip_of(("d.y4m", 5)) + whole,
        }.items():
            with self.subTest(flaw):
                self.assertEqual(self.batch("s.zip", data)[0], 4)

    def test_an_updated_member_is_its_last_copy(self):
        updated = tar_of(("a.y4m", 2), ("old.y4m", tarfile.LNKTYPE, "a.y4m"), ("./a.y4m", 5))
        for name, data in (("s.tar", updated), ("s.tgz", gzip.compress(updated))):
            self.assertEqual(
                self.batch(name, data),
                (0, {"a.y4m": 5, "old.y4m": 2}, {"done": 2, "failed": 0, "skipped": 1}),
            )

    def test_links_and_devices_are_counted(self):
        data = tar_of(
            ("sub/link.y4m", tarfile.SYMTYPE, "../a.y4m"),
            ("a.y4m", 2),
            ("dangling.y4m", tarfile.SYMTYPE, "/elsewhere.y4m"),
            ("loop.y4m", tarfile.SYMTYPE, "loop.y4m"),
            ("pipe", tarfile.FIFOTYPE, ""),
        )
        found = {"a.y4m": 2, "sub/link.y4m": 2}
        self.assertEqual(
            self.batch("s.tar", data),
            (4, found, {"done": 2, "failed": 2, "skipped": 1}),
        )

    def test_accents_may_be_composed_or_not(self):
        names = [unicodedata.normalize(form, "café.y4m") for form in ("NFC", "NFD")]
        for stored in names:
            Path("pax.tar").write_bytes(tar_of((stored, 3)))
            Path("gnu.tar").write_bytes(tar_of((stored, 3), form=tarfile.GNU_FORMAT))
            Path("s.zip").write_bytes(zip_of((stored, 3)))
            for archive in ("pax.tar", "gnu.tar", "s.zip"):
                self.assertEqual([frames_of(f"{archive}/{name}") for name in names], [3, 3])

    def test_members_open_in_any_order(self):
        members = {f"{number}.y4m": 2 + number % 4 for number in range(10)}
        backwards = "\n".join(f"{{0}}/{name}" for name in reversed(members))
        for name, data in (
            ("order.tgz", gzip.compress(tar_of(*members.items()))),
            ("order.zip", zip_of(*members.items())),
        ):
            Path(name).write_bytes(data)
            shotseg(
                "batch",
                "--from",
                "-",
                "-o",
                "order",
                "--jobs",
                1,
                input=backwards.format(name),
            )
            found = {
                path.stem: json.loads(path.read_text())["video"]["frames"]
                for path in Path("order", name).glob("*.json")
            }
            self.assertEqual(found, members)


if __name__ == "__main__":
    unittest.main()
