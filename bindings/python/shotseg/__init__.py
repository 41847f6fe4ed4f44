"""Splits video into shots.

>>> for shot in shotseg.detect("film.mp4"):
...     print(shot.start_frame, shot.end_frame)
"""

import logging
import os
import threading
import warnings
from collections.abc import Callable
from fractions import Fraction
from typing import TYPE_CHECKING, Literal, TypedDict

from . import _native
from ._types import DamageWarning, Error, NotVideoError, OptionError, Result, Shot, Span, Transition, Video

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = [
    "DamageWarning", "Detector", "Error", "NotVideoError", "OptionError", "Options", "Result", "Shot", "Span",
    "Transition", "Video", "detect",
]  # fmt: skip
__version__ = _native.version()

_Path = str | bytes | os.PathLike[str] | os.PathLike[bytes]
_Progress = Callable[[int, int], object]


class Options(TypedDict, total=False):
    """The options of `shotseg detect`, under the same names."""

    profile: Literal["default", "paper"]
    model: _Path
    sensitivity: float
    min_shot_frames: int
    min_shot_seconds: float
    crop: tuple[int, int, int, int]
    """Width, height, x, y."""
    start_frame: int
    end_frame: int
    start: float
    end: float
    fast: bool
    stream: int
    sequence: bool
    frame_rate: Fraction | float
    backend: Literal["auto", "cuda", "omp"]
    decoder: Literal["auto", "nvdec", "cpu"]
    threads: int
    device: int


def _choice(options: Options, name: str, *choices: str) -> int:
    value = options.get(name, choices[0])
    if value not in choices:
        raise OptionError(f"{name} is one of {', '.join(choices)}, not {value!r}")
    return choices.index(value)


class Detector:
    """Keeps the model and the GPU for many videos. It does one at a time: give each thread its own."""

    def __init__(self, **options: "Unpack[Options]") -> None:
        if unknown := options.keys() - Options.__annotations__.keys():
            raise TypeError(f"there is no option {min(unknown)!r}")
        rate = Fraction(options.get("frame_rate", 0)).limit_denominator(10_000)
        self._lock = threading.Lock()
        self._context = _native.open_context(
            _choice(options, "profile", "default", "paper"),
            os.fsencode(options.get("model", "")),
            options.get("sensitivity", 0.5),
            options.get("min_shot_frames", 0),
            options.get("min_shot_seconds", 0),
            options.get("crop", (0, 0, 0, 0)),
            options.get("start_frame", 0),
            options.get("end_frame", 0),
            options.get("start", 0),
            options.get("end", 0),
            options.get("fast", False),
            options.get("stream", -1),
            options.get("sequence", False),
            rate.as_integer_ratio() if rate else (0, 0),
            _choice(options, "backend", "auto", "cuda", "omp"),
            _choice(options, "decoder", "auto", "nvdec", "cpu"),
            options.get("threads", 0),
            options.get("device", 0),
        )

    def detect(self, path: _Path, progress: _Progress | None = None) -> Result:
        """Segments a video. `progress` gets the frames read and expected; an exception from it ends the detection."""
        with self._lock:
            found = _native.detect(self._context, os.fsencode(path), progress, logging.getLogger(__name__).warning)
        result = Result(
            video=Video(**found["video"]),
            shots=tuple(Shot(**shot) for shot in found["shots"]),
            transitions=tuple(Transition(**transition) for transition in found["transitions"]),
            complete=found["complete"],
            damage=tuple(Span(**span) for span in found["damage"]),
            warnings=tuple(found["warnings"]),
        )
        if not result.complete:
            warnings.warn(f"{result.video.path}: {'; '.join(result.warnings)}", DamageWarning, stacklevel=2)
        return result


def detect(path: _Path, progress: _Progress | None = None, **options: "Unpack[Options]") -> Result:
    """Returns the shots of a video. Other threads run meanwhile, and Ctrl-C stops it."""
    return Detector(**options).detect(path, progress)
