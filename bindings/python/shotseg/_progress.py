"""The bar that progress=True shows."""

import contextlib
import sys
import time
from collections.abc import Iterator

from ._options import Progress

_WIDTH = 30
_SECONDS_BETWEEN_DRAWINGS = 0.1


class _Bar:
    """One line on standard error, which is drawn over in a terminal and in a notebook."""

    def __init__(self) -> None:
        self._done, self._expected = 0, 0
        self._drawn_at: float | None = None
        self._length = 0

    def __call__(self, done: int, expected: int) -> None:
        self._done, self._expected = done, expected
        if self._drawn_at is None or time.monotonic() - self._drawn_at >= _SECONDS_BETWEEN_DRAWINGS:
            self._draw(done / expected if expected > 0 else None)

    def _draw(self, share: float | None, end: str = "") -> None:
        line = f"{self._done:,} frames"
        if share is not None:
            share = min(share, 1)
            line = f"{share:4.0%} |{'#' * int(share * _WIDTH):{_WIDTH}}| {line}"
        print(f"\r{line:{self._length}}", end=end, file=sys.stderr, flush=True)
        self._drawn_at, self._length = time.monotonic(), len(line)

    def close(self, finished: bool) -> None:
        if self._drawn_at is not None and finished:
            self._draw(1, end="\n")
        elif self._drawn_at is not None:
            print(file=sys.stderr)


@contextlib.contextmanager
def watching(progress: Progress | bool | None) -> Iterator[Progress | None]:
    """The function to tell of progress: the caller's own, a bar for True, or none."""
    if progress is None or progress is False:
        yield None
    elif progress is True:
        bar, finished = _Bar(), False
        try:
            yield bar
            finished = True
        finally:
            bar.close(finished)
    elif callable(progress):
        yield progress
    else:
        raise TypeError(f"progress takes True or a function, not {progress!r}")
