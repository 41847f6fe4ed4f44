"""Pushing frames into the library."""

from __future__ import annotations

import struct
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from . import _native
from ._exit import library_call
from ._frames import FrameRun, frames_of
from ._options import Call, check_keywords, open_context, rate
from ._result import Native, Result, result_of
from ._types import Error, OptionError, Transition

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._keywords import DetectOptions

_TICKS_PER_SECOND = 90_000


class NativeStream:
    """The library's stream. If it is `stamped`, the frames' own times count, and otherwise the rate."""

    def __init__(self, context: object, frame_rate: Fraction, stamped: bool) -> None:
        self._stamped = stamped
        time_base = Fraction(1, _TICKS_PER_SECOND) if stamped else 1 / frame_rate
        with library_call():
            self._handle = _native.stream_open(context, frame_rate.as_integer_ratio(), time_base.as_integer_ratio())

    def push(self, run: FrameRun) -> None:
        stamps = None
        if self._stamped and run.times:
            if len(run.times) != run.length:
                raise ValueError(f"{run.length} frames came with {len(run.times)} times")
            stamps = struct.pack(f"{run.length}q", *(round(time * _TICKS_PER_SECOND) for time in run.times))
        layout = run.format, run.width, run.height, run.planes, run.stride, run.length, run.spacing
        with library_call():
            _native.stream_push(self._handle, *layout, run.gpu is not None, stamps)

    def close(self) -> None:
        """Frees the context for other work, though a traceback may keep this object."""
        self._handle = None

    def finish(self) -> object:
        with library_call():
            return _native.stream_finish(self._handle)


class Stream:
    """Finds the transitions of a live video, each as soon as it is certain. It serves one thread at a time.

    `frame_rate` is required. With timestamps, it is the rate that they usually keep.
    """

    def __init__(self, *, bgr: bool = False, **options: Unpack[DetectOptions]) -> None:
        check_keywords(options, Call.DETECT)
        if not options.get("frame_rate"):
            raise OptionError("a stream needs frame_rate")
        self._bgr = bgr
        self._options: dict[str, Any] = {"scores": False, **options}  # a live video may go on for days
        self._certain: list[tuple[Any, ...]] = []
        self._native: NativeStream | None = None

    def _open(self, first: FrameRun) -> NativeStream:
        options = self._options | ({} if first.gpu is None else {"backend": "cuda", "device": first.gpu})
        context = open_context(options, Call.DETECT, on_transition=self._certain.append)
        return NativeStream(context, rate(options["frame_rate"]), bool(first.times))

    def push(self, frame: Any, time: float | None = None) -> list[Transition]:
        """Takes the next frame, with its time in seconds if there is one. Its pixels may be reused on return.

        Returns the transitions that have become certain. Their times count from the first frame.
        """
        for each in frames_of([frame], self._bgr):
            timed = each if time is None else each._replace(times=[time])
            self._native = self._native or self._open(timed)
            self._native.push(timed)
        transitions = [Transition(*row) for row in self._certain]
        self._certain.clear()
        return transitions

    def finish(self) -> Result:
        """Ends the video. The result has all the transitions, also the last ones, which `push` has not returned."""
        if not self._native:
            raise Error("there are no frames")
        return result_of(Native(self._native.finish(), measured=bool(self._options["scores"])))
