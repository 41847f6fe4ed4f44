"""Turns tar shards of videos into WebDataset shards of training clips, with a Parquet table, on Ray Data.

    python ray_clips.py OUTPUT SHARD.tar...

Paths may be local or such as s3://bucket/shard.tar. Each shard gives one file in OUTPUT/clips and one in OUTPUT/table,
which a later run replaces. The table has a row for each clip. Every video gets at least one: with its `error` if it
cannot be read, or without a `key` if no clip of it is kept. A shard that is not whole gets a row with an `error` and no
video.
"""

from __future__ import annotations  # Ray sends workers no name that only a nested class's annotations use

import argparse
import hashlib
import io
import os
import posixpath
import shutil
import tarfile
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow
import pyarrow.fs
import pyarrow.parquet
import ray
import shotseg

Row = dict[str, Any]

LIMITS = ("min_seconds", "max_seconds", "margin_frames", "max_risk", "max_blur")
FRAMES = ("start_frame", "end_frame")
MEASURES = ("start_time", "end_time", "risk", "blur", "movement", "overlay", "brightness")
SCHEMA = pyarrow.schema(
    [(name, pyarrow.string()) for name in ("shard", "video", "error", "clips", "key", "phash")]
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


class ClipWriter:
    """Adds the clips of one video after another to a local tar."""

    def __init__(self, tar: Path, size: str, fps: str) -> None:
        self.tar = tar
        self.shape: dict[str, Any] = {"size": size, "fps": fps, "no_audio": True}
        self.videos = 0

    def write(self, video: io.BytesIO, clips: list[shotseg.Clip]) -> list[str]:
        """Returns the clips' keys."""
        self.videos += 1
        name = f"{self.videos:06}-$START_FRAME"
        return [path.stem for path in shotseg.split(video, self.tar, clips=clips, name=name, threads=1, **self.shape)]


def clip_rows(video: io.BytesIO, result: shotseg.Result, limits: dict[str, Any], writer: ClipWriter | None) -> list[Row]:
    clips = result.clips(**limits)  # your own rules go here
    rows = [{name: getattr(clip, name) for name in ("phash", *FRAMES, *MEASURES)} for clip in clips]
    if not writer:
        return rows
    return [row | {"key": key} for row, key in zip(rows, writer.write(video, clips))]


def video_rows(name: str, content: bytes, limits: dict[str, Any], writer: ClipWriter | None) -> list[Row]:
    """There are none for a file that is no video, such as a caption."""
    video = io.BytesIO(content)
    video.name = name  # a broken file that is named as a video is then an error, and not just another file
    try:
        result = shotseg.detect(video, threads=1)  # Ray gives each task one core
        if not result.complete:
            return [{"error": "; ".join(result.warnings)}]
        if result.video.frames == 1:  # a picture
            return []
        return clip_rows(video, result, limits, writer) or [{}]
    except shotseg.NotVideoError:
        return []
    except shotseg.Error as error:
        return [{"error": text(error)}]


def linked_name(member: tarfile.TarInfo) -> str:
    folder = posixpath.dirname(member.name) if member.issym() else ""
    return posixpath.normpath(posixpath.join(folder, member.linkname))


def shard_rows(shard: str, limits: dict[str, Any], writer: ClipWriter | None = None) -> Iterator[Row]:
    """Without a writer, the clips are only listed. A link gets the rows of its target, whose clips are written once."""
    rows: dict[str, list[Row]] = {}
    links: dict[str, str] = {}
    try:
        system, path = file_system(shard)
        with system.open_input_stream(path, compression=None) as stream:
            for member, content in members(stream):
                name = posixpath.normpath(member.name)
                if member.isfile():
                    rows[name] = video_rows(name, content, limits, writer)
                    yield from ({"video": text(name)} | row for row in rows[name])
                elif member.islnk() or member.issym():
                    links[name] = linked_name(member)
    except (OSError, EOFError, tarfile.TarError) as error:
        yield {"error": f"cannot read the shard: {text(error)}"}
    for name, target in links.items():
        missing = {"error": f"is a link to {text(target)}, which is no file in the shard"}
        yield from ({"video": text(name)} | row for row in rows.get(target, [missing]))


def publish(local: Path, folder: str) -> None:
    """The file appears whole, or not at all."""
    system, inner_folder = file_system(folder)
    system.create_dir(inner_folder)
    unfinished = f"{inner_folder}/.{local.name}"  # readers of a Parquet folder pass over hidden files
    with local.open("rb") as source, system.open_output_stream(unfinished) as target:
        shutil.copyfileobj(source, target)
    system.move(unfinished, f"{inner_folder}/{local.name}")


def write_shard(shard: str, options: argparse.Namespace) -> None:
    warnings.simplefilter("ignore", shotseg.DamageWarning)  # it is in the rows
    name = hashlib.sha256(os.fsencode(shard)).hexdigest()[:32]
    with tempfile.TemporaryDirectory() as scratch:
        tar, table = Path(scratch, f"{name}.tar"), Path(scratch, f"{name}.parquet")
        tarfile.open(tar, "w").close()  # also a shard without clips replaces what an earlier run made of it
        limits = {name: getattr(options, name) for name in LIMITS}
        writer = ClipWriter(tar, options.size, options.fps)
        rows = [{"shard": text(shard), "clips": tar.name} | row for row in shard_rows(shard, limits, writer)]
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows, SCHEMA), table)
        publish(tar, f"{options.output}/clips")
        publish(table, f"{options.output}/table")


def write_shards(batch: dict[str, Any], options: argparse.Namespace) -> dict[str, Any]:
    for shard in batch["item"]:
        write_shard(str(shard), options)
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
    parser.add_argument("--max-risk", type=float, default=0.1)
    parser.add_argument("--max-blur", type=float, default=0.5)
    parser.add_argument("--size", default="480p")
    parser.add_argument("--fps", default="16")
    options = parser.parse_args()
    shards = list(dict.fromkeys(vars(options).pop("shards")))  # each once
    ray.init(include_dashboard=False)  # joins the cluster that RAY_ADDRESS names, or starts one here
    work = ray.data.from_items(shards, override_num_blocks=len(shards))
    work.map_batches(write_shards, batch_size=1, fn_kwargs={"options": options}).materialize()


if __name__ == "__main__":
    main()
