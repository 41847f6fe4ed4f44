"""Frames that the caller decoded: arrays, tensors, and iterables of either. They are read where they lie."""

import contextlib
import io
import sys
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from . import _native
from ._types import need_numpy

_GRAY, _RGB24, _RGBA, _PLANAR = 0, 4, 6, 8  # of shotseg_pixel_format; BGR follows each RGB
_CUDA_KINDS = (2, 13)  # of DLPack: device memory, and managed memory
_CHANNELS = (1, 3, 4)


class FrameRun(NamedTuple):
    """Frames of one layout, each `spacing` bytes after the one before. There is at least one."""

    format: int
    width: int
    height: int
    planes: tuple[int, ...]
    stride: int
    length: int
    spacing: int
    gpu: int | None
    owner: object
    """What keeps the memory alive."""
    times: Sequence[float] = ()


def _gpu_of(array: Any) -> int | None:
    kind, device = array.__dlpack_device__() if hasattr(array, "__dlpack_device__") else (0, 0)
    return int(device) if kind in _CUDA_KINDS else None


def is_array(value: object) -> bool:
    return hasattr(value, "__array_interface__") or hasattr(value, "__dlpack__")


def _device_current(array: Any, gpu: int) -> contextlib.AbstractContextManager[object]:
    """PyTorch and CuPy hand a tensor over only while its GPU is the current one."""
    for name, switch in (("torch", "device"), ("cupy", "Device")):
        if any(kind.__module__.partition(".")[0] == name for kind in type(array).__mro__):
            return getattr(sys.modules[name].cuda, switch)(gpu)  # type: ignore[no-any-return]
    return contextlib.nullcontext()


def _export(array: Any, gpu: int | None) -> object:
    if gpu is None:
        return array.__dlpack__()
    with _device_current(array, gpu):
        return array.__dlpack__(stream=1)  # CUDA's default stream, on which the library reads


def _as_bytes(array: Any) -> Any:
    """Floats from 0 to 1, as ComfyUI and PyTorch's transforms pass them, become uint8 where they lie."""
    if "float" not in str(getattr(array, "dtype", "")):
        return array
    if not -0.1 <= float(array.min()) <= float(array.max()) <= 1.1:  # resizing may overshoot a little
        raise ValueError("frames of floats must have values from 0 to 1; divide them by 255, or make them uint8")
    scaled = (array.clip(0, 1) * 255).round()
    return scaled.byte() if hasattr(scaled, "byte") else scaled.astype("uint8")


def _memory(array: Any, gpu: int | None) -> tuple[int, list[tuple[int, int]], object]:
    """Its address, the length and stride of each axis, and what keeps it alive."""
    if gpu is not None or (hasattr(array, "__dlpack__") and not hasattr(array, "__array__")):
        owner: Any = _export(array, gpu)
        address, axes, bytewise = _native.tensor(owner)
    else:
        owner = need_numpy().asarray(array)
        address, axes, bytewise = owner.ctypes.data, list(zip(owner.shape, owner.strides)), owner.dtype == "uint8"
    if not bytewise:
        kind = getattr(array, "dtype", type(array).__name__)
        raise TypeError(f"frames must be uint8 arrays with values from 0 to 255, or floats from 0 to 1, not {kind}")
    return address, axes, owner


def _layout(axes: list[tuple[int, int]], bgr: bool) -> tuple[int, tuple[int, ...]] | None:
    """The format of rows x columns x channels, and where its planes start; None if it needs a copy."""
    (_, stride), (width, step), (channels, across) = axes
    if abs(stride) < width * step:
        return None
    if step == 1:
        order = (2, 1, 0) if bgr else (0, 1, 2)
        return (_GRAY, (0, 0, 0)) if channels == 1 else (_PLANAR, tuple(i * across for i in order))
    if step == channels and across == 1:
        return (_RGB24 if channels == 3 else _RGBA) + bgr, (0, 0, 0)
    return (_RGB24 + (not bgr), (-2, 0, 0)) if (step, channels, across) == (3, 3, -1) else None


class _ThreeAxes:
    """Tells one colour frame from a batch of gray ones, as both have three axes. The items of one source agree."""

    def __init__(self) -> None:
        self._gray_size: tuple[int, ...] | None = None
        self._colour_shape: tuple[int, ...] | None = None

    def is_one_frame(self, shape: tuple[int, ...]) -> bool:
        if shape[1:] == self._gray_size:
            return False
        colour = self._colour_shape
        if colour and shape[1:] == colour[1:] and shape[0] != colour[0] and shape[2] not in _CHANNELS:
            raise ValueError(
                f"{colour} was taken for a colour frame, but {shape} follows: give batches of gray frames a last axis of 1"
            )
        if shape[0] in _CHANNELS or shape[2] in _CHANNELS:
            self._colour_shape = shape
            return True
        self._gray_size = shape[1:]
        return False


def _copy_of(address: int, axes: list[tuple[int, int]], bgr: bool) -> FrameRun:
    """Of one frame whose pixels are scattered in host memory."""
    (height, width, channels), strides = zip(*axes)
    shape = (height, width, channels)
    view = {"version": 3, "typestr": "|u1", "data": (address, True), "shape": shape, "strides": strides}
    copy = need_numpy().array(type("View", (), {"__array_interface__": view})(), order="C")
    kind = _GRAY if channels == 1 else (_RGB24 if channels == 3 else _RGBA) + bgr
    return FrameRun(kind, width, height, (copy.ctypes.data, 0, 0), width * channels, 1, 0, None, copy)


def _frames_of(array: Any, bgr: bool, three_axes: _ThreeAxes | None) -> Iterator[FrameRun]:
    """`three_axes` is None for an array that is the whole video."""
    gpu = _gpu_of(array)
    address, axes, owner = _memory(_as_bytes(array), gpu)
    shape = tuple(length for length, _ in axes)
    if not three_axes and (len(shape) == 2 or (len(shape) == 3 and shape[2] == 3)):
        raise ValueError(f"an array of shape {shape} is one picture; a video is frames x height x width x 3")
    if len(axes) == 2 or (len(axes) == 3 and three_axes and three_axes.is_one_frame(shape)):
        axes.insert(0, (1, 0))
    if len(axes) == 3:
        axes.append((1, 1))
    if len(axes) == 4 and axes[3][0] not in _CHANNELS:
        axes.append(axes.pop(1))
    if len(axes) != 4 or axes[3][0] not in _CHANNELS:
        raise ValueError(f"a frame is height x width, with 1, 3 or 4 channels first or last; the shape {shape} is not")
    (count, spacing), (height, stride), (width, _), _ = axes
    layout = _layout(axes[1:], bgr)
    if not layout and gpu is not None:
        raise ValueError("the tensor's pixels are scattered in memory: call .contiguous() on it")
    if not layout:
        yield from (_copy_of(address + i * spacing, axes[1:], bgr) for i in range(count))
    elif count:
        planes = tuple(address + offset for offset in layout[1])
        yield FrameRun(layout[0], width, height, planes, stride, count, spacing, gpu, owner)


def _pixels_and_times(item: Any) -> tuple[Any, list[float]]:
    """TorchCodec's and PyAV's frames come with their times."""
    if hasattr(item, "pts_seconds"):
        seconds = item.pts_seconds
        return item.data, [float(each) for each in seconds] if getattr(seconds, "ndim", 0) else [float(seconds)]
    if hasattr(item, "to_ndarray") and hasattr(item, "time"):
        return item.to_ndarray(format="rgb24"), [] if item.time is None else [item.time]
    return item, []


def stated_rate(source: Any) -> Any:
    """The rate of TorchCodec's or decord's reader, whose frames are bare; otherwise None."""
    if hasattr(source, "get_avg_fps"):
        return source.get_avg_fps()
    return getattr(getattr(source, "metadata", None), "average_fps", None)


def _in_parts(video: Any) -> list[Any]:
    """Floats are converted a few frames at a time, so that no copy of the whole video is made."""
    if "float" not in str(getattr(video, "dtype", "")) or len(video.shape) != 4:
        return [video]
    return [video[start : start + 32] for start in range(0, len(video), 32)]


def frames_of(source: Any, bgr: bool) -> Iterator[FrameRun]:
    """An iterable may yield single frames, or batches of them."""
    if is_array(source):
        for part in _in_parts(source):
            yield from _frames_of(part, bgr, None)
        return
    three_axes = _ThreeAxes()
    for item in [source] if hasattr(source, "pts_seconds") else source:
        pixels, times = _pixels_and_times(item)
        if not is_array(pixels) and not hasattr(pixels, "__array__"):
            raise TypeError(f"each frame must be a NumPy array or a tensor, not {type(item).__name__}")
        for run in _frames_of(pixels, bgr, three_axes):
            yield run._replace(times=times[: run.length])
            times = times[run.length :]


class FrameFile(io.RawIOBase):
    """Frames that can be indexed, as one file of PPM images, for making stills and clips of them."""

    def __init__(self, frames: Any, bgr: bool) -> None:
        self._frames, self._bgr, self._position, self._index = frames, bgr, 0, 0
        self._image = self._encode(0)

    def _encode(self, index: int) -> bytes:
        frame = _as_bytes(_pixels_and_times(self._frames[index])[0])
        if _gpu_of(frame) is not None:
            frame = frame.cpu() if hasattr(frame, "cpu") else frame.get()
        pixels = need_numpy().atleast_3d(frame)
        if pixels.ndim != 3:
            raise ValueError("stills and clips need single frames, not batches: join those into one array")
        pixels = pixels if pixels.shape[2] in _CHANNELS else pixels.transpose(1, 2, 0)
        order = [0, 0, 0] if pixels.shape[2] == 1 else [2, 1, 0] if self._bgr else [0, 1, 2]
        return b"P6\n%d %d\n255\n" % pixels.shape[1::-1] + bytes(pixels[..., order].tobytes())

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        self._position = offset + (0, self._position, len(self._frames) * len(self._image))[whence]
        return self._position

    def read(self, size: int = -1) -> bytes:
        index, offset = divmod(self._position, len(self._image))
        if index >= len(self._frames):
            return b""
        if index != self._index:
            if len(image := self._encode(index)) != len(self._image):
                raise ValueError("stills and clips need frames of one size")
            self._image, self._index = image, index
        part = self._image[offset : offset + size]
        self._position += len(part)
        return part
