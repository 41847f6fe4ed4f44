"""Folders of clips and storyboards."""

from __future__ import annotations

import json
import math
import os
import urllib.parse
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from . import _native
from ._clips import checked_clips, ranges_text
from ._detector import Detector
from ._exit import library_call
from ._options import Call, Progress, open_context
from ._progress import watching
from ._result import Native, Result, load, load_text, result_of
from ._sources import Source, source_of
from ._types import AnyPath, Clip, OptionError, no_rate_error

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._keywords import SplitOptions, StoryboardOptions

_Made = TypeVar("_Made")


class _FolderDetector(Detector):
    """Takes a folder's options too, so that it can refuse the folder at once and keep what that needs."""

    def __init__(self, call: Call, options: Mapping[str, Any]) -> None:
        self._call = Call.DETECT | call
        super().__init__(**options)

    def plan(self, source: Source, folder: bytes) -> None:
        if source.frames is None:
            with source.opened() as video, library_call():
                _native.plan(self._context(None), video, "split" if Call.SPLIT in self._call else "storyboard", folder)


def _make(
    make: Callable[[object, object, object, bytes], _Made],
    call: Call,
    source: Source | None,
    folder: AnyPath,
    result: Result | None,
    progress: Progress | bool | None,
    options: dict[str, Any],
) -> _Made:
    if result is None:
        assert source
        detector = _FolderDetector(call, options)
        detector.plan(source, os.fsencode(folder))
        result, source, call = detector._detect(source, progress), None, Call.DETECT | call
    has_own_times = source is not None and source.frames is None
    if not result._native.timed and not options.get("frame_rate") and not has_own_times:
        raise no_rate_error("a storyboard" if Call.STORYBOARD in call else "a clip")
    with result._video(source, options) as video, watching(progress) as watcher:
        context = open_context(options, call, watcher)
        with library_call():
            return make(context, video, result._native.handle, os.fsencode(folder))


def _check_result(result: object) -> None:
    if result is not None and not isinstance(result, Result):
        raise TypeError(f"result takes what shotseg.detect or shotseg.load returns, not {type(result).__name__}")


def _source(source: Any, result: Result | None, join: bool, bgr: bool) -> Source | None:
    return None if source is None and result is not None else source_of(source, join, bgr)


def _result_of_clips(clips: list[Clip], result: Result | None) -> Result:
    """A result whose shots are just those clips, so that nothing is detected again."""
    text, knows_video = ranges_text(clips, result.to_dict()["video"] if result else None)
    timed = not clips or (knows_video and not math.isnan(clips[0].start_time))
    source, origin = (result._native.source, result._native.origin) if result else (None, None)
    return result_of(Native(load_text(origin, text), source, origin, timed=timed))


def _path_of(clip: dict[str, Any], manifest: dict[str, Any], folder: AnyPath) -> Path:
    def name(item: dict[str, Any], key: str) -> str:
        escaped = item.get(f"{key}_escaped")
        return os.fsdecode(urllib.parse.unquote_to_bytes(escaped)) if escaped else str(item[key])

    place = Path(os.fsdecode(folder))
    return (place.with_name(name(manifest, "shard")) if "shard" in manifest else place) / name(clip, "file")


def split(
    source: Any,
    folder: AnyPath,
    result: Result | None = None,
    progress: Progress | bool | None = None,
    *,
    clips: Iterable[Clip] | AnyPath | None = None,
    join: bool = False,
    bgr: bool = False,
    **options: Unpack[SplitOptions],
) -> list[Path]:
    """Writes a clip for each shot, or for each of `Result.clips` if its limits are given. Returns their paths.

    With `clips`, it writes just those, and detects nothing. They come from `Result.clips`, or from a file in the format
    "clips". The paths are in the order of the video.
    """
    _check_result(result)
    if isinstance(clips, (str, bytes, os.PathLike)):
        if result is not None:
            raise OptionError("give a result or a file of clips, not both")
        result = load(clips)
    elif clips is not None:
        result = _result_of_clips(checked_clips(clips), result)
    video = _source(source, result, join, bgr)
    manifest = json.loads(_make(_native.split, Call.SPLIT, video, folder, result, progress, dict(options)))
    return [_path_of(clip, manifest, folder) for clip in manifest["clips"]]


def storyboard(
    source: Any,
    folder: AnyPath,
    result: Result | None = None,
    progress: Progress | bool | None = None,
    *,
    join: bool = False,
    bgr: bool = False,
    **options: Unpack[StoryboardOptions],
) -> Path:
    """Makes a page of stills, and returns its path."""
    _check_result(result)
    video = _source(source, result, join, bgr)
    _make(_native.storyboard, Call.STORYBOARD, video, folder, result, progress, dict(options))
    return Path(os.fsdecode(folder), "index.html")
