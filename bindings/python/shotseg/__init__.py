"""Splits video into shots.

>>> for shot in shotseg.detect("film.mp4"):
...     print(shot.start_frame, shot.end_frame)

A source is a path, bytes, a file object, an array of frames or an iterable of frames. Options are those of the command,
with underscores. Other threads run during all calls, and Ctrl-C stops them.
"""

from . import _native
from ._detector import Detector, detect
from ._folders import split, storyboard
from ._keywords import DetectOptions as Options
from ._many import detect_many
from ._result import Result, load
from ._stream import Stream
from ._types import Clip, DamageWarning, Error, NotVideoError, OptionError, Scene, Shot, Span, Still, Transition, Video

__all__ = [
    "Clip", "DamageWarning", "Detector", "Error", "NotVideoError", "OptionError", "Options", "Result", "Scene", "Shot",
    "Span", "Still", "Stream", "Transition", "Video", "detect", "detect_many", "load", "split", "storyboard",
]  # fmt: skip
__version__ = _native.version()
