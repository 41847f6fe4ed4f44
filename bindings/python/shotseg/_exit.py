"""Letting Python exit while daemon threads are inside the library.

Python ends such a thread when it next asks for the GIL, which would free its stack under the library's own threads. So
at exit, their calls are cancelled and waited for.
"""

import atexit
import contextlib
import os
import threading
from collections.abc import Iterator

_LONGEST_WAIT = 10  # seconds; a read from a stalled pipe cannot be cancelled


class _Calls:
    def __init__(self) -> None:
        self.changed = threading.Condition()
        self.running: list[int] = []  # a thread for each call
        self.exiting_thread: int | None = None


_calls = _Calls()


def stop_if_exiting() -> None:
    """SystemExit ends a thread without a message. The thread that exits may still call, from another exit handler."""
    if _calls.exiting_thread not in (None, threading.get_ident()):
        raise SystemExit


@contextlib.contextmanager
def library_call() -> Iterator[None]:
    """Goes around every call that releases the GIL."""
    calls = _calls
    with calls.changed:
        stop_if_exiting()
        calls.running.append(threading.get_ident())
    try:
        yield
    finally:
        with calls.changed:
            calls.running.remove(threading.get_ident())
            calls.changed.notify_all()


@atexit.register
def _wait_for_calls() -> None:
    with _calls.changed:
        _calls.exiting_thread = threading.get_ident()
        _calls.changed.wait_for(lambda: not _calls.running, _LONGEST_WAIT)


def _forget_parents_calls() -> None:
    global _calls
    _calls = _Calls()


os.register_at_fork(after_in_child=_forget_parents_calls)
