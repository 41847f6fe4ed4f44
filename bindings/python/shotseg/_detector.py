"""Detecting the shots of any source."""

from __future__ import annotations

import contextlib
import functools
import itertools
import os
import threading
import warnings
from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from . import _native
from ._exit import library_call
from ._frames import FrameRun, frames_of, stated_rate
from ._options import Call, Progress, check_keywords, open_context, option_in_seconds, rate
from ._progress import watching
from ._result import Native, Result, result_of
from ._sources import Source, source_of
from ._stream import NativeStream
from ._types import AnyPath, DamageWarning, Error, no_rate_error

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._keywords import DetectOptions

# The detector needs some rate to set its pace by. No time that follows from this one is ever given out.
_PACE_OF_UNTIMED_FRAMES = Fraction(25)
_FRAMES_THAT_TELL_THE_RATE = 17


def _rate_of_timestamps(times: list[float]) -> Fraction:
    if times[-1] <= times[0]:
        return _PACE_OF_UNTIMED_FRAMES
    measured = (len(times) - 1) / (times[-1] - times[0])
    whole = max(round(measured), 1)
    usual = min(Fraction(whole), Fraction(whole * 1000, 1001), key=lambda other: abs(other - measured))
    return usual if abs(usual / measured - 1) < 0.005 else rate(measured)


class Detector:
    """Keeps the model and the GPU for many videos. It does one at a time: give each thread its own.

    With `join`, a list of paths is one video. With `bgr`, frames are in OpenCV's order.
    """

    _call = Call.DETECT

    def __init__(self, *, join: bool = False, bgr: bool = False, **options: Unpack[DetectOptions]) -> None:
        check_keywords(options, self._call)
        self._join, self._bgr = join, bgr
        self._options: dict[str, Any] = {"scores": True, **options}
        self._progress: list[Progress | None] = [None]
        self._contexts: dict[int | None, object] = {}
        self._lock, self._process = threading.Lock(), os.getpid()
        self._context(None)

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(Detector, join=self._join, bgr=self._bgr, **self._options), ()

    def _context(self, gpu: int | None) -> object:
        """Frames on a GPU are analysed there."""
        if gpu not in self._contexts:
            current = self._progress  # not self, which the context would then keep alive

            def progress(done: int, expected: int) -> None:
                if current[0]:
                    current[0](done, expected)

            options = self._options | ({} if gpu is None else {"backend": "cuda", "device": gpu})
            self._contexts[gpu] = open_context(options, self._call, progress)
        return self._contexts[gpu]

    def _push(self, first: FrameRun, frames: Iterator[FrameRun], frame_rate: Fraction, stamped: bool) -> object:
        stream = NativeStream(self._context(first.gpu), frame_rate, stamped)
        with contextlib.closing(stream):
            for run in itertools.chain([first], frames):
                stream.push(run)
            return stream.finish()

    def _run_frames(self, source: Source) -> Native:
        frames = frames_of(source.frames, source.bgr)
        first = next(frames, None)
        if not first:
            raise Error("there are no frames")
        given_rate = self._options.get("frame_rate") or stated_rate(source.frames)
        if given_rate:
            return Native(self._push(first, frames, rate(given_rate), False), source)
        if first.times:
            ahead, times = [], list(first.times)
            while len(times) < _FRAMES_THAT_TELL_THE_RATE and (run := next(frames, None)):
                ahead.append(run)
                times += run.times
                if not run.times:
                    break
            frame_rate = _rate_of_timestamps(times[:_FRAMES_THAT_TELL_THE_RATE])
            return Native(self._push(first, itertools.chain(ahead, frames), frame_rate, True), source)
        if name := option_in_seconds(self._options):
            raise no_rate_error(name)
        return Native(self._push(first, frames, _PACE_OF_UNTIMED_FRAMES, False), source, timed=False)

    def _run(self, source: Source) -> Native:
        if source.frames is not None:
            return self._run_frames(source)
        with source.opened() as video, library_call():
            handle = _native.run(self._context(None), video)
        return Native(handle, None if source.paths else source)

    def _detect(self, source: Source, progress: Progress | bool | None) -> Result:
        if self._process != os.getpid():  # another of the parent's threads may have been using these
            self._contexts, self._lock, self._process = {}, threading.Lock(), os.getpid()
        with self._lock, watching(progress) as watcher:
            self._progress[0] = watcher
            try:
                native = self._run(source)
            finally:
                self._progress[0] = None
        native.measured = bool(self._options["scores"])
        native.keeps_frames = self._options.get("keep_size") is not None
        result = result_of(native)
        if not result.complete:
            warnings.warn(f"{result.video.path}: {'; '.join(result.warnings)}", DamageWarning, stacklevel=3)
        return result

    def _source(self, source: Any, path: AnyPath | None) -> Source:
        return source_of(source, self._join, self._bgr) if path is None else Source((os.fsencode(path),))

    def detect(
        self, source: Any = None, progress: Progress | bool | None = None, *, path: AnyPath | None = None
    ) -> Result:
        """Segments a video. With `progress=True` it shows a bar.

        A function in its place gets the frames read and expected; an exception from it ends the detection.
        """
        return self._detect(self._source(source, path), progress)


def detect(
    source: Any = None,
    progress: Progress | bool | None = None,
    *,
    path: AnyPath | None = None,
    join: bool = False,
    bgr: bool = False,
    **options: Unpack[DetectOptions],
) -> Result:
    """Returns the shots of a video. `path` may stand for `source`, and is a path even if it is bytes."""
    detector = Detector(join=join, bgr=bgr, **options)
    return detector._detect(detector._source(source, path), progress)
