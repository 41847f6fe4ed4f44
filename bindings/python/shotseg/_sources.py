"""Telling what a caller gave as a video."""

import contextlib
import io
import os
import tarfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ._frames import FrameFile, is_array
from ._types import Error


@dataclass(frozen=True)
class Source:
    """One of: paths, bytes, a file object, or frames."""

    paths: tuple[bytes, ...] = ()
    data: bytes | None = None
    file: Any = None
    frames: Any = None
    bgr: bool = False

    @contextlib.contextmanager
    def opened(self) -> Iterator[object]:
        """As _native takes it. An exception from the file is raised in place of the library's error."""
        file = self.file
        if self.frames is not None:
            if not hasattr(self.frames, "__getitem__") or not hasattr(self.frames, "__len__"):
                raise Error("an iterator's frames are gone once they are read: pass the video or an array as source")
            file = FrameFile(self.frames, self.bgr)
        if file is None:
            yield (self.paths[0] if self.paths else None, self.paths[1:], self.data, None, None)
            return
        if getattr(file, "closed", False):
            raise Error("the file object is closed: keep it open, or pass the video again as source")
        failures: list[BaseException] = []

        def guarded(call: Callable[..., object]) -> Callable[..., object]:
            def attempt(*arguments: int) -> object:
                try:
                    return call(*arguments)
                except BaseException as failure:
                    failures.append(failure)
                    return None

            return attempt

        def read(count: int) -> bytes:
            if isinstance(data := file.read(count), str):
                raise TypeError("the file object gives text: open it in binary mode, with 'rb'")
            return bytes(data)

        def seek(offset: int, whence: int) -> object:
            position = file.seek(offset, whence)
            return file.tell() if position is None else position

        try:
            yield (_name_of(file), (), None, guarded(read), guarded(seek) if _can_seek(file) else None)
        except Error as error:
            if not failures:
                raise
            if isinstance(failures[0], Exception) and not isinstance(failures[0], TypeError):
                raise Error(f"{error}: {failures[0]!r}") from failures[0]
            raise failures[0] from None
        if failures:
            raise failures[0]


def _name_of(file: Any) -> bytes | None:
    name = getattr(file, "name", None) or getattr(file, "path", None)
    # Some versions of Python give a member of a tar file the archive's name.
    if isinstance(file, tarfile.ExFileObject) and name == getattr(getattr(file.raw, "fileobj"), "name", None):
        return None
    return os.fsencode(name) if isinstance(name, (str, bytes, os.PathLike)) else None


def _can_seek(file: Any) -> bool:
    try:
        return bool(file.seekable())
    except AttributeError:  # it has none, or lies in a tar file that is read as a stream
        return hasattr(file, "seek") and not isinstance(file, io.IOBase)


def _is_path(value: object) -> bool:
    """Bytes are always a video's content, or a download's error page could name a local file."""
    return isinstance(value, (str, os.PathLike))


def source_of(value: Any, join: bool = False, bgr: bool = False) -> Source:
    paths = isinstance(value, Sequence) and not isinstance(value, (str, bytes)) and len(value) and _is_path(value[0])
    if paths and join:
        return Source(tuple(map(os.fsencode, value)))
    if paths:
        raise TypeError("give one video at a time, or join=True if these files are the parts of one")
    if isinstance(value, io.TextIOBase):
        raise TypeError("the file object gives text: open it in binary mode, with 'rb'")
    if hasattr(value, "fs") and hasattr(value, "open") and not hasattr(value, "read"):  # from fsspec.open()
        return Source(file=value.fs.open(value.path, "rb"))
    if hasattr(value, "read") and not is_array(value):
        return Source(file=value)
    if _is_path(value):
        return Source((os.fsencode(value),))
    if isinstance(value, (bytes, bytearray, memoryview)):
        return Source(data=bytes(value))
    if is_array(value) or hasattr(value, "__iter__") or hasattr(value, "__getitem__"):
        return Source(frames=value, bgr=bgr)
    raise TypeError(
        f"a video is a path, bytes, a file object, an array of frames or an iterable of them, not {value!r}"
    )
