"""Clips on their way from the library, and back to it once some have been chosen."""

import dataclasses
import json
import math
from collections.abc import Iterable
from typing import Any

from ._types import Clip, OptionError

_MEANS = ("motion", "brightness", "sharpness")
_DIGITS = {
    "motion": 5, "brightness": 5, "sharpness": 5, "start_confidence": 3, "end_confidence": 3, "risk": 4, "blur": 4,
    "movement": 4, "overlay": 4,
}  # fmt: skip


def _rounded(value: float, digits: int) -> float:
    """Halves go up, as in the command's JSON. round() would take some down."""
    scale = 10.0**digits
    return math.floor(value * scale + 0.5) / scale


def clip_of(fields: dict[str, Any], video: dict[str, Any]) -> Clip:
    """`video` is the result's, as JSON has it. The clip remembers it, so that it is never cut from another."""
    for name, digits in _DIGITS.items():
        unknown = None if name in _MEANS else math.nan
        fields[name] = unknown if math.isnan(fields[name]) else _rounded(fields[name], digits)
    clip = Clip(**fields)
    vars(clip).update(_video=video)  # not a field, so that comparing and asdict() pass it by
    return clip


def _as_json(clip: Clip) -> dict[str, Any]:
    """Without its times, which dataclasses.replace() may have left behind. The library takes them from the video."""
    fields = dataclasses.asdict(clip) | {"shot": int(clip.shot) + 1}
    del fields["start_time"], fields["end_time"], fields["start_pts"], fields["end_pts"]
    return {name: None if value != value else value for name, value in fields.items()}  # JSON has no NaN


def ranges_text(clips: list[Clip], video: dict[str, Any] | None) -> tuple[bytes, bool]:
    """The clips in the format shotseg-ranges/1, and whether that knows their video. `video` may be None."""
    videos = [own for own in (video, *(vars(clip).get("_video") for clip in clips)) if own]
    if len({(own["fingerprint"], own["stream"]) for own in videos}) > 1:
        raise OptionError("the clips are of different videos, or not of the result's")
    stated = videos[0] if videos else {"frame_rate": 1}  # the library then takes the video's own
    ranges = {"format": "shotseg-ranges/1", "video": stated, "clips": list(map(_as_json, clips))}
    return json.dumps(ranges, default=float).encode(), bool(videos)  # NumPy's numbers are unknown to it


def checked_clips(clips: Iterable[Clip]) -> list[Clip]:
    listed = list(clips)
    for clip in listed:
        if not isinstance(clip, Clip):
            raise TypeError(f"clips takes what Result.clips returns, not {type(clip).__name__}")
    return listed
