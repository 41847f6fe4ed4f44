"""Results and errors. Frames count from 0, ranges are half-open, and times are seconds from the first frame."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, overload


class Error(Exception):
    """A detection failed. The message names the file and the cause."""


class NotVideoError(Error):
    """The file is readable but holds no video."""


class OptionError(Error, ValueError):
    """An option makes no sense."""


class DamageWarning(UserWarning):
    """The video is damaged or truncated, and the result covers what could be read."""


@dataclass(frozen=True)
class Span:
    start_frame: int
    end_frame: int
    start_time: float
    end_time: float
    start_pts: int
    end_pts: int


@dataclass(frozen=True)
class Shot(Span):
    blank: Literal["black", "white"] | None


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
    duration: float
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


@dataclass(frozen=True)
class Result(Sequence[Shot]):
    """The shots of a video, as a sequence, with what else is known of it."""

    video: Video
    shots: tuple[Shot, ...]
    transitions: tuple[Transition, ...]
    complete: bool
    damage: tuple[Span, ...]
    warnings: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.shots)

    def __iter__(self) -> Iterator[Shot]:
        return iter(self.shots)

    @overload
    def __getitem__(self, index: int) -> Shot: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Shot]: ...
    def __getitem__(self, index: int | slice) -> Shot | Sequence[Shot]:
        return self.shots[index]
