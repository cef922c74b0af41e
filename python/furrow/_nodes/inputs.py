"""Publishes the scenario's `inputs`, in place of the nodes that are not there."""

from __future__ import annotations

import heapq
import math
from typing import Any, NamedTuple

from .failure import fail
from .graph import VEHICLE, Fields, Graph, Port
from .messages import check, numbers_of
from .turns import NEVER, SECOND_NS

OWNER = "controller.inputs"


class Entry(NamedTuple):
    topic: str
    fields: Fields
    first_ns: int
    rate_hz: float | None
    end_ns: float
    """When the next entry of its topic takes over."""

    def after(self, time_ns: int) -> float:
        """When it is next published."""
        if self.first_ns > time_ns:
            return self.first_ns
        if self.rate_hz is None:
            return NEVER
        period_ns = SECOND_NS / self.rate_hz
        next_ns = self.first_ns + round((math.floor((time_ns + 0.5 - self.first_ns) / period_ns) + 1) * period_ns)
        return max(next_ns, time_ns + 1) if next_ns < self.end_ns else NEVER


class Inputs:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._writers: dict[str, Port] = {}
        self._entries: list[Entry] = []
        self._checked: set[tuple[int, Any]] = set()
        self._due: list[tuple[float, int]] = []
        self._sent_ns = -1

    @property
    def due_ns(self) -> float:
        return self._due[0][0] if self._due else NEVER

    def script(self, given: list[Fields]) -> None:
        """Those of one topic are in the order of their times."""
        self._entries, self._checked = [], set()
        ends_ns: dict[str, float] = {}
        for each in reversed(given):
            topic, first_ns = each["topic"], round(each["atS"] * SECOND_NS)
            self._entries.append(Entry(topic, each["msg"], first_ns, each.get("rateHz"), ends_ns.get(topic, NEVER)))
            ends_ns[topic] = first_ns
            if topic not in self._writers:
                self._writers[topic] = self._graph.add_writer(Port(OWNER, topic, None, durable=True, depth=1))
        self._entries.reverse()
        self._due = sorted((entry.after(self._sent_ns), index) for index, entry in enumerate(self._entries))

    def send(self, now_ns: int) -> None:
        self._sent_ns = now_ns
        while self.due_ns <= now_ns:
            index = self._due[0][1]
            entry = self._entries[index]
            heapq.heapreplace(self._due, (entry.after(now_ns), index))
            writer = self._writers[entry.topic]
            for reader in writer.peers:
                self._check(index, reader.kind)
            header = entry.fields.get("header", {})
            stamp = {"sec": now_ns // SECOND_NS, "nanosec": now_ns % SECOND_NS}
            writer.send({**entry.fields, "header": {"stamp": stamp, **header}})
            if all(reader.owner != VEHICLE for reader in writer.peers):
                self._graph.signals.update(numbers_of(entry.topic, entry.fields) or ())

    def _check(self, index: int, kind: Any) -> None:
        if kind is None or (index, kind) in self._checked:
            return
        self._checked.add((index, kind))
        try:
            check(kind, self._entries[index].fields, f"{OWNER}[{index}].msg")
        except ValueError as error:
            fail(str(error))
