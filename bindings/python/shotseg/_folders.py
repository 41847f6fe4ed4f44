"""Folders of clips and storyboards."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from . import _native
from ._detector import Detector
from ._exit import library_call
from ._options import Call, Progress, open_context
from ._result import Result
from ._sources import Source, source_of
from ._types import AnyPath, no_rate_error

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
    progress: Progress | None,
    options: dict[str, Any],
) -> _Made:
    if result is None:
        assert source
        detector = _FolderDetector(call, options)
        detector.plan(source, os.fsencode(folder))
        result, source, call = detector._detect(source, progress), None, Call.DETECT | call
    elif not isinstance(result, Result):
        raise TypeError(f"result takes what shotseg.detect or shotseg.load returns, not {type(result).__name__}")
    has_own_times = source is not None and source.frames is None
    if not result._native.timed and not options.get("frame_rate") and not has_own_times:
        raise no_rate_error("a storyboard" if Call.STORYBOARD in call else "a clip")
    with result._video(source, options) as video:
        context = open_context(options, call, progress)
        with library_call():
            return make(context, video, result._native.handle, os.fsencode(folder))


def _source(source: Any, result: Result | None, join: bool, bgr: bool) -> Source | None:
    return None if source is None and result is not None else source_of(source, join, bgr)


def split(
    source: Any,
    folder: AnyPath,
    result: Result | None = None,
    progress: Progress | None = None,
    *,
    join: bool = False,
    bgr: bool = False,
    **options: Unpack[SplitOptions],
) -> list[Path]:
    """Writes a clip for each shot, or for each of `Result.clips` if its limits are given. Returns their paths."""
    video = _source(source, result, join, bgr)
    manifest = json.loads(_make(_native.split, Call.SPLIT, video, folder, result, progress, dict(options)))
    return [Path(os.fsdecode(folder), clip["file"]) for clip in manifest["clips"]]


def storyboard(
    source: Any,
    folder: AnyPath,
    result: Result | None = None,
    progress: Progress | None = None,
    *,
    join: bool = False,
    bgr: bool = False,
    **options: Unpack[StoryboardOptions],
) -> Path:
    """Makes a page of stills, and returns its path."""
    video = _source(source, result, join, bgr)
    _make(_native.storyboard, Call.STORYBOARD, video, folder, result, progress, dict(options))
    return Path(os.fsdecode(folder), "index.html")
