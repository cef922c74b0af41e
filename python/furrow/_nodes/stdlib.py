"""Python's own clocks, sleeps, locks and threads, in simulated time."""

from __future__ import annotations

import ctypes
import datetime
import gc
import queue
import signal
import sys
import threading
import time
from _thread import allocate_lock
from collections.abc import Callable
from typing import Any

from .turns import AT_ONCE, NEVER, SECOND_NS, Strand, turns

real_sleep, real_monotonic = time.sleep, time.monotonic


def deadline_of(timeout_s: float | None) -> float:
    """A timeout of any length passes some time, or a loop that waits for the rest of one would never end."""
    if timeout_s is None or timeout_s < 0 or timeout_s == NEVER:
        return NEVER
    return turns.now_ns + max(round(timeout_s * SECOND_NS), timeout_s > 0)


def in_simulation() -> bool:
    """False in a debugger's own thread, and in one that it holds at a breakpoint."""
    if not turns.is_mine():
        return False
    frame: Any = sys._getframe() if "pydevd" in sys.modules else None
    while frame is not None and frame.f_code.co_name != "do_wait_suspend":
        frame = frame.f_back
    return frame is None


class Lock:
    """Events, conditions, semaphores and queues are all made of these."""

    def __init__(self) -> None:
        self._lock = allocate_lock()
        self.release = self._lock.release
        self.locked = self._lock.locked

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        if self._lock.acquire(False):
            return True
        if not blocking or not in_simulation():
            return self._lock.acquire(blocking, timeout)
        end_ns = deadline_of(timeout)
        turns.wait(lambda: end_ns if self.locked() else AT_ONCE)
        return self._lock.acquire(False)

    __enter__ = acquire

    def __exit__(self, *_: object) -> None:
        self.release()

    def _at_fork_reinit(self) -> None:
        self.__init__()  # type: ignore[misc]


def install() -> None:
    _install_clocks()
    _install_locks()
    _install_threads()
    _install_signals()


def _install_clocks() -> None:
    def follow(name: str, read: Callable[[], float]) -> None:
        real = getattr(time, name)
        # A builtin, such as the one replaced, does not become a method when a class holds it.
        setattr(time, name, _Plain(lambda: read() if in_simulation() else real()))

    for name in ("time", "monotonic", "perf_counter"):
        follow(name, lambda: turns.now_ns / SECOND_NS)
        follow(f"{name}_ns", lambda: turns.now_ns)

    def default_to_now(name: str) -> None:
        real = getattr(time, name)
        setattr(time, name, _Plain(lambda seconds=None: real(time.time() if seconds is None else seconds)))

    for name in ("localtime", "gmtime", "ctime"):
        default_to_now(name)
    strftime = time.strftime
    vars(time)["strftime"] = _Plain(lambda form, when=None: strftime(form, when or time.localtime()))

    def sleep(duration_s: float) -> None:
        if duration_s < 0 or not in_simulation():
            return real_sleep(duration_s)
        turns.sleep(int(deadline_of(duration_s)) - turns.now_ns)

    vars(time)["sleep"] = _Plain(sleep)
    vars(threading)["_time"] = vars(queue)["time"] = time.monotonic

    # NumPy and pandas need this very class, so it cannot be swapped for another.
    (methods,) = gc.get_referents(datetime.datetime.__dict__)
    methods["now"] = classmethod(lambda kind, tz=None: kind.fromtimestamp(time.time(), tz))
    methods["utcnow"] = classmethod(lambda kind: kind.now(datetime.timezone.utc).replace(tzinfo=None))
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(datetime.datetime))


class _Plain:
    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def __call__(self, *args: Any) -> Any:
        return self._function(*args)


def _install_locks() -> None:
    vars(threading).update(Lock=Lock, _allocate_lock=Lock, _CRLock=None)
    vars(queue)["SimpleQueue"] = vars(queue)["_PySimpleQueue"]


def _install_threads() -> None:
    thread_class: Any = threading.Thread
    start, bootstrap, join, is_alive = (
        getattr(thread_class, name) for name in ("start", "_bootstrap", "join", "is_alive")
    )

    def start_in_turn(thread: Any) -> None:
        if in_simulation() and not thread._started.is_set():
            # A pool's workers wait for work until Python exits, and so keep no script alive.
            daemon = thread.daemon or thread.name.startswith("ThreadPoolExecutor")
            thread._strand = Strand(turns.current.process, daemon)
            turns.strands.append(thread._strand)
            # At its exit Python would wait for it, and give it no turn.
            thread._daemonic = True
        start(thread)

    def bootstrap_in_turn(thread: Any) -> None:
        if not hasattr(thread, "_strand"):
            bootstrap(thread)
            return
        turns.begin(thread._strand)
        try:
            bootstrap(thread)
        finally:
            turns.end()

    def join_in_turn(thread: Any, timeout: float | None = None) -> None:
        if not hasattr(thread, "_strand") or thread._strand is turns.current:
            join(thread, timeout)
            return
        end_ns = deadline_of(timeout and max(timeout, 0))
        turns.wait(lambda: AT_ONCE if thread._strand.done else end_ns)

    thread_class.start, thread_class._bootstrap, thread_class.join = start_in_turn, bootstrap_in_turn, join_in_turn
    thread_class.is_alive = lambda thread: not thread._strand.done if hasattr(thread, "_strand") else is_alive(thread)


def _install_signals() -> None:
    """Every script takes itself for the main thread. The only signal that it gets is Furrow's, when the run ends."""

    def handle(number: int, handler: Any) -> Any:
        if number != signal.SIGINT:
            return signal.getsignal(number)
        process = turns.current.process
        before, process.on_sigint = process.on_sigint, handler
        return before

    vars(signal)["signal"] = handle
