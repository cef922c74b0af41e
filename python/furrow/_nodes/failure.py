"""Ending the process. Where that fails the run, Furrow quotes the last lines that were printed."""

from __future__ import annotations

import contextlib
import gc
import io
import os
import sys
import traceback
from _thread import start_new_thread
from collections.abc import Callable, Iterator
from typing import NoReturn

from .stdlib import real_monotonic, real_sleep
from .turns import SECOND_NS, Strand, turns

# Furrow quotes fifteen lines, and a frame takes two.
MAX_FRAMES = 5
# Of the time that Furrow waits. The stack must be there to be read before it gives up.
PATIENCE = 0.6
NOT_THE_NODE = (os.path.dirname(__file__), f"{os.sep}rclpy{os.sep}", "runpy", "threading.py", "concurrent")


before_leaving: list[Callable[[], None]] = []


def leave(code: int) -> NoReturn:
    """Python's own exit would wait for threads that get no more turns, so what matters of it is done here."""
    for each in gc.get_objects():
        if type(each) in (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom):
            with contextlib.suppress(ValueError, OSError):
                each.flush()
    for tidy in before_leaving:
        tidy()
    os._exit(code)


def fail(reason: str) -> NoReturn:
    print(reason, file=sys.stderr)
    leave(1)


def crash(error: BaseException) -> NoReturn:
    said = "".join(traceback.format_exception_only(type(error), error)).rstrip()
    fail(f"Traceback (most recent call last):\n{_own(traceback.extract_tb(error.__traceback__))}{said}")


def _own(stack: traceback.StackSummary) -> str:
    frames = [frame for frame in stack if not any(part in frame.filename for part in NOT_THE_NODE)]
    plain = [(frame.filename, frame.lineno or 0, frame.name, frame.line) for frame in frames[-MAX_FRAMES:]]
    return "".join(traceback.format_list(plain))


def stuck_callbacks() -> Iterator[str]:
    """Simulated time passes for these, so the watchdog never sees them."""
    for strand in turns.strands:
        if turns.now_ns - strand.since_ns >= SECOND_NS:
            stack = _stack_of(strand)
            if any(frame.name == "await_or_execute" for frame in stack):
                yield _own(stack).rstrip()


def _stack_of(strand: Strand) -> traceback.StackSummary:
    return traceback.extract_stack(sys._current_frames().get(strand.ident or 0))


class Watchdog:
    """Says where a node is, once it has kept Furrow waiting. It ends nothing, since the user may choose to wait."""

    def __init__(self, limit_s: float) -> None:
        self._patience_s = PATIENCE * limit_s
        self._since_s: float | None = real_monotonic()
        if limit_s > 0:
            start_new_thread(self._watch, ())

    def wake(self) -> None:
        self._since_s = real_monotonic()

    def rest(self) -> None:
        self._since_s = None

    def _watch(self) -> None:
        while True:
            real_sleep(min(0.1, self._patience_s / 4))
            since_s = self._since_s
            if since_s is not None and real_monotonic() - since_s > self._patience_s:
                self.rest()
                stack = _stack_of(turns.current)
                print(
                    f"Furrow: a node has been here for {self._patience_s:g} s:\n{_own(stack)}", end="", file=sys.stderr
                )
