"""The numbers of the frames that Result.frames is asked for."""

import bisect
import math
import operator
from collections.abc import Callable

from ._types import OptionError

_TIMESTAMP_ROUNDING = 0.001  # in seconds, as in Matroska


def evenly_spaced(frames: range, count: int) -> list[int]:
    """From the first frame to the last, and just the middle one for a count of 1. A short range repeats frames."""
    if operator.index(count) < 1:
        raise OptionError(f"count must be at least 1, not {count}")
    if count == 1:
        return [frames[len(frames) // 2]]
    return [frames[(2 * i * (len(frames) - 1) + count - 1) // (2 * (count - 1))] for i in range(count)]


def at_rate(frames: range, fps: float, time_of: Callable[[int], float]) -> list[int]:
    """The frame that is shown at each multiple of 1 / fps seconds of the video; or else the first frame."""
    if not 0 < fps <= 1000:
        raise OptionError(f"fps must be above 0 and at most 1000, not {fps:g}")

    def first_beat(frame: int) -> int:
        return math.ceil((time_of(frame) - _TIMESTAMP_ROUNDING) * fps)

    beats = range(first_beat(frames.start), first_beat(frames.stop))
    return [frames[bisect.bisect_right(frames, beat, key=first_beat) - 1] for beat in beats] or [frames.start]
