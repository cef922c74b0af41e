"""One thread runs at a time, until it waits. Who is next depends on nothing but the order in which they began."""

from __future__ import annotations

import math
import signal
from _thread import allocate_lock, get_ident
from collections.abc import Callable
from typing import Any

NEVER = math.inf
AT_ONCE = 0
SECOND_NS = 1_000_000_000

# A thread that polls so often while time stands still is waiting for time, so each further poll takes some.
FREE_POLLS = 1000
POLL_NS = 1_000_000

Until = Callable[[], float]
"""When a thread may go on, in ns, as things stand."""


class Process:
    """What one script would have to itself, were it a process. It is entered and left as its threads take turns."""

    on_sigint: Any = signal.default_int_handler

    def enter(self) -> None:
        pass

    def leave(self) -> None:
        pass


class Strand:
    """A thread that takes turns."""

    def __init__(self, process: Process, daemon: bool = False) -> None:
        self.process = process
        self.daemon = daemon
        self.ident: int | None = None
        self.until: Until = lambda: AT_ONCE
        self.since_ns = 0
        self.done = False
        self.interrupted = False
        self.polls = 0
        self.polled_ns = -1
        self.gate = allocate_lock()
        self.gate.acquire()


class Turns:
    def __init__(self) -> None:
        self.now_ns = 0
        self.current = Strand(Process())
        self.current.ident = get_ident()
        self.strands = [self.current]
        self.idle: Callable[[float], None] = self.skip_to
        """Called when all are waiting, with the first time at which one could go on."""

    def is_mine(self) -> bool:
        """False in a thread that does not take turns, such as a debugger's."""
        return self.current.ident == get_ident()

    def wait(self, until: Until) -> None:
        """Let every other thread that can go on do so, and return once this one can."""
        me = self.current
        me.until, me.since_ns = until, self.now_ns
        following = self._next(self.strands.index(me) + 1)
        if following is not me:
            self._hand_to(following)
            me.gate.acquire()
        if me.interrupted:
            me.interrupted = False
            if callable(me.process.on_sigint):
                me.process.on_sigint(signal.SIGINT, None)
            self.wait(until)

    def sleep(self, duration_ns: int) -> None:
        if duration_ns <= 0:
            self.poll()
        end_ns = self.now_ns + duration_ns
        self.wait(lambda: end_ns)

    def poll(self) -> None:
        """Call this where a thread looks and will not wait."""
        me = self.current
        me.polls = me.polls + 1 if me.polled_ns == self.now_ns else 0
        if me.polls > FREE_POLLS:
            self.sleep(POLL_NS)
        me.polled_ns = self.now_ns

    def begin(self, strand: Strand) -> None:
        """The first thing that a new thread does."""
        strand.ident = get_ident()
        strand.gate.acquire()

    def end(self) -> None:
        """The last thing that a thread does."""
        me = self.current
        me.done = True
        place = self.strands.index(me)
        del self.strands[place]
        self._hand_to(self._next(place))

    def skip_to(self, time_ns: float) -> None:
        """Move time on by itself, as there is no vehicle to wait for."""
        if time_ns == NEVER:
            raise RuntimeError("Every thread is waiting for another.")
        self.now_ns = int(time_ns)

    def _next(self, first: int) -> Strand:
        while True:
            soonest_ns = NEVER
            for strand in self.strands[first:] + self.strands[:first]:
                time_ns = AT_ONCE if strand.interrupted else strand.until()
                if time_ns <= self.now_ns:
                    return strand
                soonest_ns = min(soonest_ns, time_ns)
            self.idle(soonest_ns)

    def _hand_to(self, strand: Strand) -> None:
        if strand.process is not self.current.process:
            self.current.process.leave()
            strand.process.enter()
        self.current = strand
        strand.gate.release()


turns = Turns()
