"""The relay's standard input and output. src/host/bridge/relay-pipe.ts is the other end, and gives the format."""

from __future__ import annotations

import contextlib
import json
import os
import struct
import threading
from collections.abc import Iterator
from typing import Any

_LENGTH = struct.Struct("<I")


class Pipe:
    def __init__(self) -> None:
        self._input = os.fdopen(os.dup(0), "rb")
        self._output = os.fdopen(os.dup(1), "wb")
        self._writing = threading.Lock()
        # What a library prints must not land between frames.
        os.dup2(2, 1)

    def frames(self) -> Iterator[bytes]:
        """Ends when Furrow closes the pipe, or dies."""
        while len(head := self._input.read(_LENGTH.size)) == _LENGTH.size:
            (length,) = _LENGTH.unpack(head)
            frame = self._input.read(length)
            if len(frame) == length:
                yield frame

    def send(self, operation: dict[str, Any]) -> None:
        self._write(json.dumps(operation).encode())

    def send_cdr(self, topic: str, cdr: bytes) -> None:
        self._write(topic.encode() + b"\0" + cdr)

    def _write(self, frame: bytes) -> None:
        # If Furrow has gone, the end of the input says so.
        with self._writing, contextlib.suppress(OSError):
            self._output.write(_LENGTH.pack(len(frame)) + frame)
            self._output.flush()
