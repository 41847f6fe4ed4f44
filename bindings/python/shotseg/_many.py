"""Detecting the shots of many videos at once, on threads that share the cores and the GPU."""

from __future__ import annotations

import os
import queue
import tarfile
import threading
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, Any, TypeVar

from . import _native
from ._detector import Detector
from ._exit import library_call
from ._options import Call, open_context
from ._result import Result
from ._types import Error, OptionError

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._keywords import DetectOptions

AnySource = TypeVar("AnySource")


class _Detectors:
    """A detector for each thread."""

    def __init__(self, options: dict[str, Any]) -> None:
        self._options = options
        self._own = threading.local()
        self.cancelled = False

    def _stop_if_cancelled(self, done: int, expected: int) -> None:
        if self.cancelled:
            raise CancelledError

    def detect(self, source: Any) -> Result | Error:
        if not hasattr(self._own, "detector"):
            self._own.detector = Detector(**self._options)
        detector: Detector = self._own.detector
        try:
            return detector.detect(source, self._stop_if_cancelled)
        except Error as error:
            return error


def _for_another_thread(source: Any) -> Any:
    """The members of a tar file share its position, so they are read here, in their turn."""
    return source.read() if isinstance(source, tarfile.ExFileObject) else source


def _outcomes(
    sources: Iterator[AnySource], jobs: int, detectors: _Detectors
) -> Generator[tuple[AnySource, Result | Error], None, None]:
    running: dict[Future[Result | Error], AnySource] = {}
    ended: queue.SimpleQueue[Future[Result | Error]] = queue.SimpleQueue()

    def next_outcome() -> tuple[AnySource, Result | Error]:
        future = ended.get()
        return running.pop(future), future.result()

    threads = ThreadPoolExecutor(jobs, "shotseg")
    try:
        for source in sources:
            future = threads.submit(detectors.detect, _for_another_thread(source))
            running[future] = source
            future.add_done_callback(ended.put)
            # Some sources wait their turn, so that no thread idles while the caller is busy with an outcome.
            while len(running) >= 2 * jobs or not ended.empty():
                yield next_outcome()
        while running:
            yield next_outcome()
    finally:
        detectors.cancelled = True
        threads.shutdown(cancel_futures=True)


def detect_many(
    sources: Iterable[AnySource], *, jobs: int | None = None, bgr: bool = False, **options: Unpack[DetectOptions]
) -> Generator[tuple[AnySource, Result | Error], None, None]:
    """Yields each source with its result, or with the error that it caused, in the order in which they are ready.

    `jobs` videos are read at once; by default, enough to keep the cores and the GPU busy. They share `threads`.
    """
    if isinstance(sources, (str, bytes, os.PathLike)) or hasattr(sources, "read"):
        raise TypeError("detect_many takes an iterable of videos; use detect for one")
    if jobs is not None and jobs < 1:
        raise OptionError(f"jobs takes a number from 1 up, not {jobs}")
    context = open_context(options, Call.DETECT)
    with library_call():
        at_once = jobs or _native.videos_at_once(context)
    each: dict[str, Any] = {"bgr": bgr, **options}
    if each.get("threads"):
        each["threads"] = max(each["threads"] // at_once, 1)
    return _outcomes(iter(sources), at_once, _Detectors(each))
