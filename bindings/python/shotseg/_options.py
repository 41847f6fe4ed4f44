"""Keywords, which are the library's options with underscores, and contexts that hold them."""

import difflib
import enum
import logging
import math
import numbers
import os
import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from . import _native
from ._exit import library_call, stop_if_exiting
from ._types import OptionError

Progress = Callable[[int, int], object]


class Call(enum.IntFlag):
    """shotseg_call"""

    DETECT = 1
    WRITE = 2
    CLIPS = 4
    STILLS = 8
    STORYBOARD = 16
    SPLIT = 32
    FRAMES = 64


class Option(NamedTuple):
    """A row of the library's table."""

    value: str | None
    help: str
    type: int
    calls: int


OPTIONS = {name.replace("-", "_"): Option(*row) for name, *row in _native.options()}  # type: ignore[arg-type]

_CALL_NAMES = {
    Call.DETECT: "detect", Call.WRITE: "save", Call.CLIPS: "clips", Call.STILLS: "stills",
    Call.STORYBOARD: "storyboard", Call.SPLIT: "split", Call.FRAMES: "frames",
}  # fmt: skip

# Values that stand for "not given".
_UNSET: dict[str, tuple[object, ...]] = {
    "end": (0, math.inf), "end_frame": (0,), "stream": (-1,), "model": ("", b""), "frame_rate": (0,),
    "crop": ("0:0:0:0",), "describe": ("",), "max_seconds": (0, math.inf),
}  # fmt: skip

_SEPARATORS = {"crop": ":", "aspect": ":", "size": "x", "keep_size": "x"}  # of the values in a tuple

_PYSCENEDETECTS = {
    "threshold": "sensitivity", "adaptive_threshold": "sensitivity", "min_scene_len": "min_shot_frames",
    "start_time": "start", "end_time": "end", "framerate": "frame_rate", "frame_skip": "fast", "num_images": "stills",
    "image_extension": "image_format", "output_file_template": "name",
}  # fmt: skip


def check_keywords(options: Mapping[str, Any], call: Call) -> None:
    """A call refuses an option that it would not read."""
    taken = [name for name, option in OPTIONS.items() if option.calls & call]
    for name in options.keys() - taken:
        if name in OPTIONS:
            takers = [word for other, word in _CALL_NAMES.items() if OPTIONS[name].calls & other]
            raise TypeError(f"this call does not take {name!r}, which is an option of {' and '.join(takers)}")
        nearest = _PYSCENEDETECTS.get(name) or next(iter(difflib.get_close_matches(name, taken)), None)
        advice = f"did you mean {nearest!r}?" if nearest else f"there are {', '.join(taken)}"
        raise TypeError(f"there is no option {name!r}; {advice}")


def rate(value: Any) -> Fraction:
    try:
        return Fraction(value if isinstance(value, (str, numbers.Rational)) else float(value)).limit_denominator(10_000)
    except (ValueError, ArithmeticError):
        raise OptionError(f"frame_rate takes a rate such as 24 or Fraction(30000, 1001), not {value!r}") from None


def _text(name: str, value: Any) -> bytes | None:
    if not isinstance(value, (str, bytes)) and getattr(value, "ndim", None) != 0 and hasattr(value, "__iter__"):
        value = _SEPARATORS.get(name, ",").join(map(str, value))
    if value is None or value in _UNSET.get(name, ()):
        return None
    if OPTIONS[name].value is None:
        return b"true" if value else b"false"
    if name in ("frame_rate", "fps", "keep_fps"):
        return b"%d/%d" % rate(value).as_integer_ratio()
    if isinstance(value, (str, bytes, os.PathLike)):
        return os.fsencode(value)
    if not hasattr(value, "__float__"):
        raise TypeError(f"{name} takes a number or text, not {value!r}")
    digits = repr(float(value))
    return (f"{float(value):.20f}" if "e" in digits else digits.removesuffix(".0")).encode()


def option_in_seconds(options: Mapping[str, Any]) -> str | None:
    """The name of one that is given as a time, and not in frames."""
    for name, value in options.items():
        text = _text(name, value) if OPTIONS[name].value in ("TIME", "LENGTH") else None
        if text and text != b"0" and not text.endswith(b"f"):
            return name
    return None


def _as_keywords(message: str) -> str:
    return re.sub(r"(?<!\S)--([a-z-]+)", lambda flag: flag[1].replace("-", "_"), message)


def open_context(
    options: Mapping[str, Any],
    call: Call,
    progress: Progress | None = None,
    on_transition: Callable[[Any], object] | None = None,
) -> object:
    check_keywords(options, call)
    texts = [(name.replace("_", "-"), text) for name in options if (text := _text(name, options[name])) is not None]

    def on_progress(done: int, expected: int) -> None:
        stop_if_exiting()
        if progress:
            progress(done, expected)

    try:
        with library_call():
            return _native.open_context(texts, (on_progress, logging.getLogger("shotseg").warning, on_transition))
    except OptionError as error:
        raise OptionError(_as_keywords(str(error))) from None
