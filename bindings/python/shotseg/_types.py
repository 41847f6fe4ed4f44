"""Errors and plain values. Frames count from 0, ranges are half-open, and times are seconds from the first frame."""

import math
import os
import sys
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypedDict

AnyPath = str | bytes | os.PathLike[str] | os.PathLike[bytes]


class Error(Exception):
    """Something could not be done. The message names the file and the cause."""


class NotVideoError(Error):
    """The file is readable but holds no video."""


class OptionError(Error, ValueError):
    """An option makes no sense."""


class DamageWarning(UserWarning):
    """The video is damaged or truncated, and the result covers what could be read."""


def no_rate_error(what: str) -> OptionError:
    return OptionError(f"{what} needs times, and the frames came without any: pass frame_rate when detecting")


def _clock(seconds: float) -> str:
    if math.isnan(seconds):
        raise no_rate_error("a timecode")
    ms = int(seconds * 1000 + 0.5)
    return f"{ms // 3600000:02}:{ms // 60000 % 60:02}:{ms // 1000 % 60:02}.{ms % 1000:03}"


@dataclass(frozen=True)
class Span:
    start_frame: int
    end_frame: int
    start_time: float = field(compare=False)
    end_time: float = field(compare=False)
    """The times are NaN for frames that came without timestamps or a rate."""
    start_pts: int
    end_pts: int

    @property
    def start_timecode(self) -> str:
        """HH:MM:SS.mmm, as PySceneDetect and FFmpeg write it."""
        return _clock(self.start_time)

    @property
    def end_timecode(self) -> str:
        return _clock(self.end_time)


class Box(TypedDict):
    """In shares of the picture as a player shows it, from its upper left corner."""

    x: float
    y: float
    width: float
    height: float


class Face(Box):
    frame: int


class Motion(TypedDict):
    amount: float
    regions: list[Box]


class Camera(TypedDict):
    move: str
    pan: float
    tilt: float
    zoom: float


@dataclass(frozen=True)
class Shot(Span):
    blank: Literal["black", "white"] | None
    fields: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)
    """All else that the result says of it. Each is an attribute too, which a shot without it lacks."""

    if TYPE_CHECKING:
        content: Box = field(init=False)
        title: str = field(init=False)
        note: str = field(init=False)
        starred: bool = field(init=False)
        still: dict[str, int] = field(init=False)
        omitted: bool = field(init=False)
        fade_in_frames: int = field(init=False)
        fade_out_frames: int = field(init=False)
        motion: Motion = field(init=False)
        camera: Camera = field(init=False)
        faces: list[Face] = field(init=False)
        group: int = field(init=False)
        signature: dict[str, Any] = field(init=False)
        text: str = field(init=False)
        ocr: str = field(init=False)
    else:  # type checkers would take any name for an attribute

        def __getattr__(self, name: str) -> Any:
            try:
                return vars(self)["fields"][name]
            except KeyError:
                raise AttributeError(f"the shot has no {name!r}; describe= adds motion, faces and the like") from None


@dataclass(frozen=True)
class Scene(Span):
    """Consecutive shots that belong together."""

    shots: range
    """The indices of its shots in the result."""
    confidence: float
    title: str | None = None


@dataclass(frozen=True)
class Clip(Span):
    """A stretch of one shot without mixed frames or fades. Its measures are means, which need the video."""

    shot: int
    """Its index in the result."""
    part: int
    motion: float | None
    brightness: float | None
    sharpness: float | None
    start_confidence: float
    end_confidence: float
    risk: float = math.nan
    """The chance that a transition lies inside. It is NaN only for a list from elsewhere whose video is gone."""
    blur: float = math.nan
    """From 0 to 1, at the video's own resolution. Below 0.5 is sharp. This and the next two are NaN if unknown."""
    movement: float = math.nan
    """In longer sides of the picture a second. Below 0.002 is a still picture."""
    overlay: float = math.nan
    """The share of the picture under lasting text or logos. From 0.005 on, there probably are some."""
    phash: str = ""
    """A perceptual hash of 64 bits, in hexadecimal. Those of copies differ in at most 10 bits."""
    content: Box | None = field(default=None, hash=False)
    """The picture without its bars or still surround."""
    parts: int = 1
    """How many its shot has."""


class _Picture(NamedTuple):
    frame: int
    image: Any
    """Height x width x RGB, as a NumPy array."""


class Still(_Picture):
    """The pair (frame, image), which knows its time and the index of its shot too."""

    time: float
    shot: int

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return self.image.astype(dtype or self.image.dtype, copy=bool(copy))


def still_of(frame: Any, image: Any, time: Any, shot: Any) -> Still:
    still = Still(frame, image)
    still.time, still.shot = time, shot
    return still


def _collate_stills(stills: list[Still], **_: object) -> Still:
    collate = sys.modules["torch.utils.data"].default_collate
    return still_of(*collate([(still.frame, still.image, still.time, still.shot) for still in stills]))


def teach_torch_stills() -> None:
    """PyTorch's default collation would rebuild a Still as a bare pair. This is the table that it offers for types."""
    module = sys.modules.get("torch.utils.data._utils.collate")
    getattr(module, "default_collate_fn_map", {})[Still] = _collate_stills


@dataclass(frozen=True)
class Transition(Span):
    type: str
    """cut, dissolve, fade, wipe or other. More may come."""
    confidence: float


@dataclass(frozen=True)
class Video:
    path: str
    width: int
    height: int
    frames: int
    duration: float = field(compare=False)
    frame_rate: Fraction
    variable_rate: bool
    time_base: Fraction
    pixel_aspect: Fraction
    rotation: int
    codec: str
    timecode: str | None
    reel: str | None
    stream: int
    audio_tracks: int
    first_pts: int = 0
    """The container's timestamp of the first frame: add it to a pts to seek."""


def need_numpy() -> Any:
    """The rest of the package works without it."""
    try:
        import numpy
    except ImportError:
        raise ImportError("scores, stills and frames are NumPy arrays: pip install numpy") from None
    return numpy
