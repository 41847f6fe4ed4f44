"""Finds the clean clips of every video in tar shards, on Ray Data, and writes one Parquet row for each.

    python ray_clips.py OUTPUT SHARD.tar...

Paths may be local or such as s3://bucket/shard.tar. Every video gets at least one row: with its `error` if it cannot be
read, or without frames if it has no clean clip. A shard that is not whole gets a row with an `error` and no video.
Each shard has one file in OUTPUT, which a later run replaces.
"""

from __future__ import annotations  # Ray sends workers no name that only a nested class's annotations use

import argparse
import hashlib
import io
import os
import posixpath
import tarfile
import warnings
from collections.abc import Iterator
from typing import Any

import pyarrow
import pyarrow.fs
import pyarrow.parquet
import ray
import shotseg

Row = dict[str, Any]

FRAMES = ("start_frame", "end_frame")
MEASURES = (
    "start_time",
    "end_time",
    "motion",
    "brightness",
    "sharpness",
    "start_confidence",
    "end_confidence",
)
SCHEMA = pyarrow.schema(
    [(name, pyarrow.string()) for name in ("shard", "video", "error")]
    + [(name, pyarrow.int64()) for name in FRAMES]
    + [(name, pyarrow.float64()) for name in MEASURES]
)
MOST_PADDING_BLOCKS = 21  # a tar ends with two blocks of zeros, and is then padded to a multiple of twenty


def text(value: object) -> str:
    return os.fsencode(str(value)).decode(errors="backslashreplace")


def file_system(path: str) -> tuple[Any, str]:
    if "://" in path:
        system, inner_path = pyarrow.fs.FileSystem.from_uri(path)
        return system, inner_path
    return pyarrow.fs.LocalFileSystem(), path


def members(stream: Any) -> Iterator[tuple[tarfile.TarInfo, bytes]]:
    """Yields a tar's members and their bytes, and then raises TarError if any may be missing.

    Left to itself, tarfile takes a broken header, a block of zeros and the end of the file alike for the end of the tar.
    """
    zero_blocks = 0  # since the last header
    whole = True

    class CheckedHeader(tarfile.TarInfo):
        @classmethod
        def fromtarfile(cls, tar: tarfile.TarFile) -> Any:
            nonlocal zero_blocks, whole
            try:
                header = super().fromtarfile(tar)
            except tarfile.HeaderError as error:
                kind = type(error).__name__
                zero_blocks += kind == "EOFHeaderError"
                whole &= kind in ("EOFHeaderError", "EmptyHeaderError")
                raise
            whole &= zero_blocks != 1 and zero_blocks <= MOST_PADDING_BLOCKS  # more than one is a tar joined with cat
            zero_blocks = 0
            return header

    with tarfile.open(fileobj=stream, mode="r|*", ignore_zeros=True, tarinfo=CheckedHeader) as tar:
        for member in tar:
            file = tar.extractfile(member) if member.isfile() else None
            yield member, file.read() if file else b""
    if not whole or not 1 <= zero_blocks <= MOST_PADDING_BLOCKS:
        raise tarfile.ReadError("it is damaged or cut short, so videos may be missing")


def video_rows(detector: shotseg.Detector, name: str, content: bytes, limits: dict[str, Any]) -> list[Row]:
    """There are none for a file that is no video, such as a caption."""
    video = io.BytesIO(content)
    video.name = name  # a broken file that is named as a video is then an error, and not just another file
    try:
        result = detector.detect(video)
        if not result.complete:
            return [{"error": "; ".join(result.warnings)}]
        if result.video.frames == 1:  # a picture
            return []
        clips = result.clips(**limits)
    except shotseg.NotVideoError:
        return []
    except shotseg.Error as error:
        return [{"error": text(error)}]
    return [{field: getattr(clip, field) for field in FRAMES + MEASURES} for clip in clips] or [{}]


def linked_name(member: tarfile.TarInfo) -> str:
    folder = posixpath.dirname(member.name) if member.issym() else ""
    return posixpath.normpath(posixpath.join(folder, member.linkname))


def shard_rows(shard: str, limits: dict[str, Any]) -> Iterator[Row]:
    detector = shotseg.Detector(threads=1)  # Ray gives each task one core
    rows: dict[str, list[Row]] = {}
    links: dict[str, str] = {}
    try:
        system, path = file_system(shard)
        with system.open_input_stream(path, compression=None) as stream:
            for member, content in members(stream):
                name = posixpath.normpath(member.name)
                if rows.get(name):
                    yield {
                        "video": text(name),
                        "error": "replaced by a later copy in the shard",
                    }
                if member.isfile():
                    rows[name] = video_rows(detector, name, content, limits)
                elif member.islnk() or member.issym():
                    links[name] = linked_name(member)
    except (OSError, EOFError, tarfile.TarError) as error:
        yield {"error": f"cannot read the shard: {text(error)}"}
    for name, target in links.items():
        rows[name] = rows.get(
            target,
            [{"error": f"is a link to {text(target)}, which is no file in the shard"}],
        )
    for name, own_rows in rows.items():
        for row in own_rows:
            yield {"video": text(name)} | row


def write_shard(batch: dict[str, Any], output: str, limits: dict[str, Any]) -> dict[str, Any]:
    warnings.simplefilter("ignore", shotseg.DamageWarning)  # it is in the rows
    system, folder = file_system(output)
    system.create_dir(folder)
    for shard in map(str, batch["item"]):
        table = pyarrow.Table.from_pylist([{"shard": text(shard)} | row for row in shard_rows(shard, limits)], SCHEMA)
        name = hashlib.sha256(os.fsencode(shard)).hexdigest()[:32] + ".parquet"
        unfinished = f"{folder}/.{name}"  # readers of a Parquet folder pass over hidden files
        pyarrow.parquet.write_table(table, unfinished, filesystem=system)
        system.move(unfinished, f"{folder}/{name}")
    return batch


def absolute(path: str) -> str:
    return path if "://" in path else os.path.abspath(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("output", type=absolute)
    parser.add_argument("shards", type=absolute, nargs="+")
    parser.add_argument("--min-seconds", type=float, default=2)
    parser.add_argument("--max-seconds", type=float, default=10)
    parser.add_argument("--margin-frames", type=int, default=2)
    limits = vars(parser.parse_args())
    output = limits.pop("output")
    shards = list(dict.fromkeys(limits.pop("shards")))  # each once
    ray.init(include_dashboard=False)  # joins the cluster that RAY_ADDRESS names, or starts one here
    work = ray.data.from_items(shards, override_num_blocks=len(shards))
    work.map_batches(write_shard, batch_size=1, fn_kwargs={"output": output, "limits": limits}).materialize()


if __name__ == "__main__":
    main()
