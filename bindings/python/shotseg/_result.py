"""A result, and what can be made of it."""

from __future__ import annotations

import base64
import contextlib
import dataclasses
import functools
import html
import json
import math
import operator
import os
import threading
import urllib.parse
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, overload

from . import _native
from ._clips import clip_of
from ._exit import library_call
from ._numbers import at_rate, evenly_spaced
from ._options import Call, check_keywords, open_context, option_in_seconds, rate
from ._sources import Source, source_of
from ._types import (
    AnyPath,
    Clip,
    Error,
    OptionError,
    Scene,
    Shot,
    Span,
    Still,
    Transition,
    Video,
    need_numpy,
    no_rate_error,
    still_of,
    teach_torch_stills,
)

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._keywords import ClipsOptions, FramesOptions, SaveOptions, StillsOptions

_SPAN = [field.name for field in dataclasses.fields(Span)]
_SCORES = ("time", "cbm", "lbm", "brightness", "contrast", "sharpness", "cut_score", "gradual_score")
_SHOWN_SHOTS = 200
_FORMATS_WITHOUT_TIMES = ("scenes", "qp")


@dataclasses.dataclass
class Native:
    """The library's result, and where its video is."""

    handle: object
    source: Source | None = None  # None if its path tells
    origin: bytes | None = None  # the file that it was loaded from
    measured: bool = False  # it has its scores
    timed: bool = True  # false for frames that came without timestamps or a rate
    keeps_frames: bool = False  # its detection was asked to
    lock: threading.Lock = dataclasses.field(default_factory=threading.Lock)
    process: int = dataclasses.field(default_factory=os.getpid)

    def held(self) -> threading.Lock:
        if self.process != os.getpid():  # another of the parent's threads may have held it
            self.lock, self.process = threading.Lock(), os.getpid()
        return self.lock

    def seconds(self, time: float) -> float:
        return time if self.timed else math.nan


@dataclasses.dataclass(frozen=True)
class Result(Sequence[Shot]):
    """The shots of a video, as a sequence, with what else is known of it."""

    video: Video
    shots: tuple[Shot, ...]
    transitions: tuple[Transition, ...]
    complete: bool
    damage: tuple[Span, ...]
    warnings: tuple[str, ...]
    blanks: tuple[Span, ...] = ()
    """The frames that show nothing but black or white."""
    scenes: tuple[Scene, ...] = ()
    """They tile the shots. There are none unless describe= named "scenes", or a person has marked some."""
    near_misses: tuple[Transition, ...] = ()
    """Where a transition may lie though none is reported. Each confidence is the chance that one does."""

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

    @property
    def _native(self) -> Native:
        if "native" not in vars(self):
            raise Error("this result was built by hand; save its shots as JSON or CSV, and load that")
        native: Native = vars(self)["native"]
        return native

    @contextlib.contextmanager
    def _video(self, source: Source | None, options: dict[str, Any]) -> Iterator[object]:
        """The video as _native takes it. Frames carry no rate, so that is added to the options."""
        source = source or self._native.source
        if not source and (self.video.path or "<").startswith("<") and not self._native.origin:
            raise Error("the result's video was not a file and is no longer at hand: pass it as source")
        if source and source.frames is not None:
            options["frame_rate"] = options.get("frame_rate") or self.video.frame_rate
        with self._native.held(), source.opened() if source else contextlib.nullcontext() as opened:
            yield opened

    def _text(self, scores: bool = False) -> str:
        with self._native.held():
            return _native.text(self._native.handle, scores)

    def _measure(self, options: dict[str, Any], call: Call) -> None:
        with self._video(None, options) as video:
            context = open_context(options, call)
            with library_call():
                _native.measure(context, video, self._native.handle)
        self._native.measured = True

    def to_dict(self) -> dict[str, Any]:
        """As `shotseg detect --format json` writes it."""
        return dict(json.loads(self._text()))

    def save(self, path: AnyPath, format: str | None = None, **options: Unpack[SaveOptions]) -> None:
        """Writes any of the command's formats, by default that of the path's extension."""
        context = open_context(options, Call.WRITE)
        kinds = [format] if format else os.fsdecode(path).split(".")[-2:]
        if not self._native.timed and not options.get("frame_rate") and not set(kinds) & set(_FORMATS_WITHOUT_TIMES):
            raise no_rate_error(os.fsdecode(path))
        with self._native.held(), library_call():
            _native.save(context, self._native.handle, format, os.fsencode(path))

    @functools.cached_property
    def scores(self) -> dict[str, Any]:
        """A NumPy array for each column of `--stats`. A loaded result reads its video again for them."""
        numpy = need_numpy()
        if not self._native.measured:
            self._measure({}, Call.DETECT)
        first, end = self.shots[0].start_frame, self.shots[-1].end_frame
        with self._native.held():
            table = numpy.frombuffer(_native.scores(self._native.handle, first, end)).reshape(-1, len(_SCORES))
        columns = {name: table[:, i].astype("float32") for i, name in enumerate(_SCORES)}
        return {"frame": numpy.arange(first, end), **columns, "time": table[:, 0] * self._native.seconds(1)}

    def clips(
        self,
        min_seconds: float | None = None,
        max_seconds: float | None = None,
        margin_frames: int = 0,
        **options: Unpack[ClipsOptions],
    ) -> list[Clip]:
        """Ranges without mixed frames, fades and blank shots. Long ones are divided evenly, and short ones left out."""
        limits = {"min_seconds": min_seconds, "max_seconds": max_seconds, "margin_frames": margin_frames, **options}
        context = open_context(limits, Call.CLIPS)
        if not self._native.timed and (name := option_in_seconds(limits)):
            raise no_rate_error(name)
        with contextlib.suppress(Error):  # without its video, a loaded result gives the ranges alone
            self._measure(dict(options), Call.CLIPS)
        with self._native.held():
            rows = _native.clips(context, self._native.handle)
        video = self.to_dict()["video"]
        for row in rows:
            row.update((name, self._native.seconds(row[name])) for name in ("start_time", "end_time"))
        return [clip_of(row, video) for row in rows]

    def _stills(self, source: Source | None, options: dict[str, Any]) -> list[Any]:
        with self._video(source, options) as video:
            context = open_context(options, Call.STILLS)
            with library_call():
                return _native.stills(context, video, self._native.handle)

    def stills(
        self,
        per_shot: int = 1,
        *,
        source: Any = None,
        join: bool = False,
        bgr: bool = False,
        **options: Unpack[StillsOptions],
    ) -> list[Still]:
        """The best frames of each shot, at full size unless `size` is given. still_at="first" takes the first."""
        check_keywords(options, Call.STILLS)
        numpy, stills = need_numpy(), []
        teach_torch_stills()
        given = None if source is None else source_of(source, join, bgr)
        rows = self._stills(given, {"stills": per_shot, "size": 0, **options})
        for frame, time, shot, width, height, pixels, _ in rows:
            image = numpy.frombuffer(pixels, "uint8").reshape(height, width, 3)
            stills.append(still_of(frame, image, self._native.seconds(time), shot))
        return stills

    def _time_of(self, frame: int) -> float:
        if frame == self.shots[-1].end_frame:
            return self.shots[-1].end_time
        if self._native.measured or self.video.variable_rate:
            return float(self.scores["time"][frame - self.shots[0].start_frame])
        return float(frame / self.video.frame_rate)

    def _frame_numbers(self, which: Span | Iterable[int] | None, count: int | None, fps: Any) -> Sequence[int]:
        if count is not None and fps is not None:
            raise OptionError("give count or fps, not both")
        if which is not None and not isinstance(which, Span):
            if count is not None or fps is not None:
                raise OptionError("count and fps choose among the frames of a clip or a shot, not among numbers")
            return list(map(operator.index, which))
        whole = range(self.shots[0].start_frame, self.shots[-1].end_frame)
        frames = whole if which is None else range(which.start_frame, which.end_frame)
        if not frames or frames.start < whole.start or frames.stop > whole.stop:
            raise OptionError(f"the span is empty, or lies outside the frames {whole.start} to {whole.stop - 1}")
        if fps is None:
            return frames if count is None else evenly_spaced(frames, count)
        if not self._native.timed:
            raise no_rate_error("fps")
        return at_rate(frames, float(rate(fps)), self._time_of)

    def _read_frames(self, numbers: Any, source: Source | None, options: dict[str, Any]) -> tuple[int, int, bytearray]:
        def read(video: object) -> tuple[int, int, bytearray]:
            context = open_context(options, Call.FRAMES)
            with library_call():
                return _native.frames(context, video, self._native.handle, bytearray(numbers))

        with contextlib.ExitStack() as stack:
            try:
                video = stack.enter_context(self._video(source, options))
            except Error:
                if self._native.keeps_frames:  # those need no video
                    with self._native.held(), contextlib.suppress(Error):
                        return read(None)
                raise
            return read(video)

    def frames(
        self,
        which: Span | Iterable[int] | None = None,
        count: int | None = None,
        *,
        fps: float | Fraction | str | None = None,
        source: Any = None,
        join: bool = False,
        bgr: bool = False,
        **options: Unpack[FramesOptions],
    ) -> Any:
        """One NumPy array of frames x height x width x RGB, in uint8.

        `which` is a clip, a shot, a list of frame numbers, or None for the whole video. Of a span it takes `count`
        evenly spaced frames, or `fps` a second, or all. A `size` of (width, height) crops the middle and scales it.
        """
        check_keywords(options, Call.FRAMES)
        numpy = need_numpy()
        numbers = numpy.array(self._frame_numbers(which, count, fps), "int64")
        if not len(numbers):
            raise OptionError("the list of frame numbers is empty")
        rising, places = numpy.unique(numbers, return_inverse=True)
        given = None if source is None else source_of(source, join, bgr)
        width, height, pixels = self._read_frames(rising.tobytes(), given, dict(options))
        array = numpy.frombuffer(pixels, "uint8").reshape(-1, height, width, 3)
        return array if numpy.array_equal(rising, numbers) else array[places]

    def _repr_html_(self) -> str:
        pictures = {}
        if len(self) <= _SHOWN_SHOTS:
            with contextlib.suppress(Error):  # the table alone, if the video is gone
                for _, _, shot, *_, file in self._stills(None, {"size": 160, "image_format": "jpg"}):
                    pictures[shot] = f'<img src="data:image/jpeg;base64,{base64.b64encode(file).decode()}" alt="">'
        openings = ["", *(f"{html.escape(each.type)} ({each.confidence:.0%})" for each in self.transitions)]
        rows = [
            (i, pictures.get(i, ""), *_timecodes(shot), shot.start_frame, shot.end_frame, opening)
            for i, (shot, opening) in enumerate(zip(self.shots[:_SHOWN_SHOTS], openings))
        ]
        name = os.fsencode(self.video.path or "frames").decode(errors="replace")
        caption = f"{name}: {len(self)} shots" + (f", the first {len(rows)} shown" if len(rows) < len(self) else "")
        heading = "".join(f"<th>{cell}" for cell in ("", "", "start", "end", "start frame", "end frame", "begins with"))
        body = "".join("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in rows)
        return (
            f"<table><caption>{html.escape('; '.join((caption, *self.warnings)))}</caption><tr>{heading}{body}</table>"
        )

    def __reduce__(self) -> tuple[Any, ...]:
        """With its scores, but without a video that is no file."""
        if "native" not in vars(self):
            return Result, tuple(getattr(self, field.name) for field in dataclasses.fields(self))
        return _unpickle, (self._text(), self._text(True), self._native.origin, self._native.timed)


def _timecodes(shot: Shot) -> tuple[str, str]:
    return ("", "") if math.isnan(shot.start_time) else (shot.start_timecode, shot.end_timecode)


def load_text(origin: bytes | None, text: bytes | None) -> object:
    with library_call():
        return _native.load((origin, (), text, None, None))


def _unpickle(text: str, scores: str, origin: bytes | None, timed: bool = True) -> Result:
    whole = f'{text.removesuffix("}")},"scores":{scores}}}'.encode()
    return result_of(Native(load_text(origin, whole), origin=origin, measured=scores != "null", timed=timed))


def load(path: AnyPath) -> Result:
    """Reads a saved result: shotseg's JSON, or its or PySceneDetect's CSV."""
    origin = os.fsencode(path)
    return result_of(Native(load_text(origin, None), origin=origin))


def _scenes_in(saved: dict[str, Any]) -> list[dict[str, Any]]:
    """A user's own field of that name is not taken for scenes."""
    match saved.get("scenes"):
        case [{"start_frame": _, "first_shot": _}, *_] as scenes:
            return list(scenes)
    return []


def result_of(native: Native) -> Result:
    saved = json.loads(_native.text(native.handle, False))
    video = saved["video"]
    if "path_escaped" in video:
        video["path"] = os.fsdecode(urllib.parse.unquote_to_bytes(video["path_escaped"]))
    for name in ("frame_rate", "time_base", "pixel_aspect"):
        video[name] = Fraction(video[name])
    tick = video["time_base"]

    def span(item: dict[str, Any]) -> dict[str, Any]:
        for end in ("start", "end"):  # JSON rounds them
            item[f"{end}_time"] = native.seconds(item[f"{end}_pts"] * tick.numerator / tick.denominator)
        return {name: item.pop(name) for name in _SPAN}

    def scene(item: dict[str, Any]) -> Scene:
        shots = range(item["first_shot"] - 1, item["last_shot"])
        return Scene(**span(item), shots=shots, confidence=item["confidence"], title=item.get("title"))

    def transition(item: dict[str, Any]) -> Transition:
        return Transition(**span(item), type=item["type"], confidence=item["confidence"])

    shots = tuple(Shot(**span(shot), blank=shot.pop("blank", None), fields=shot) for shot in saved["shots"])
    if shots[-1].end_frame == video["frames"]:
        video["duration"] = shots[-1].end_time
    result = Result(
        Video(**{field.name: video[field.name] for field in dataclasses.fields(Video)}),
        shots,
        tuple(map(transition, saved["transitions"])),
        saved["complete"],
        tuple(Span(**span(each)) for each in saved["damage"]),
        tuple(saved["warnings"]),
        tuple(Span(**span(each)) for each in saved.get("blanks", ())),
        tuple(scene(each) for each in _scenes_in(saved)),
        tuple(map(transition, saved.get("near_misses", ()))),
    )
    vars(result).update(native=native)  # not a field, so that comparing and asdict() pass it by
    return result
