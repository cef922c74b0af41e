"""A ROS graph inside one process. Delivery takes no time, and follows the rules of DDS on who may hear whom."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from .turns import AT_ONCE, NEVER, turns

Fields = dict[str, Any]
"""A message as plain data. It is never changed once it is sent, so all its readers can share it."""

VEHICLE = "the vehicle"


@dataclass(eq=False)
class Port:
    owner: str
    topic: str
    type_name: str | None
    """None for a scripted input, which has the type and QoS of whoever reads it."""
    reliable: bool = True
    durable: bool = False
    depth: int | None = None
    """None keeps all."""
    deadline_ns: float = NEVER
    lease_ns: float = NEVER
    asserts_liveliness: bool = False
    lifespan_ns: float = NEVER

    def __post_init__(self) -> None:
        self.queue: deque[tuple[Fields, float]] = deque(maxlen=self.depth)
        """What a reader has not taken yet, or what a durable writer keeps for latecomers, and until when."""
        self.peers: list[Port] = []
        self.due_ns: float = NEVER
        self.kind: Any = None
        """The message class, if a node owns it."""

    def send(self, fields: Fields) -> None:
        sample = fields, turns.now_ns + self.lifespan_ns
        if self.durable:
            self.queue.append(sample)
        for reader in self.peers:
            reader.put(sample)

    def put(self, sample: tuple[Fields, float]) -> None:
        self.queue.append(sample)
        self.due_ns = AT_ONCE

    def take(self) -> Fields | None:
        while self.queue and self.queue[0][1] < turns.now_ns:
            self.queue.popleft()
        fields = self.queue.popleft()[0] if self.queue else None
        self.due_ns = AT_ONCE if self.queue else NEVER
        return fields


def obstacle(writer: Port, reader: Port) -> str | None:
    """Why DDS would not match them."""
    if writer.type_name is None:
        return None
    if writer.type_name != reader.type_name:
        return f"the one sends {writer.type_name}, and the other expects {reader.type_name}"
    if reader.reliable and not writer.reliable:
        return "the publisher's QoS is best effort, and the subscriber's reliable"
    if reader.durable and not writer.durable:
        return "the publisher's QoS is volatile, and the subscriber's transient local"
    if reader.deadline_ns < writer.deadline_ns:
        return "the subscriber's QoS asks for a deadline that the publisher does not offer"
    if reader.lease_ns < writer.lease_ns or reader.asserts_liveliness > writer.asserts_liveliness:
        return "the subscriber's QoS asks for a liveliness that the publisher does not offer"
    return None


@dataclass
class Graph:
    note: Callable[[str], None]
    writers: defaultdict[str, list[Port]] = field(default_factory=lambda: defaultdict(list))
    readers: defaultdict[str, list[Port]] = field(default_factory=lambda: defaultdict(list))
    services: dict[str, Any] = field(default_factory=dict)
    wanted_services: dict[str, str] = field(default_factory=dict)
    """The node that has a client for each."""
    signals: dict[str, float] = field(default_factory=dict)
    """The numbers that nodes have published since Furrow was last told."""
    asked_for: set[str] = field(default_factory=set)
    """The topics and services that nodes have named, before any remapping."""
    changed: bool = False

    def add_writer(self, writer: Port) -> Port:
        self.writers[writer.topic].append(writer)
        for reader in self.readers[writer.topic]:
            self._match(writer, reader)
        return writer

    def add_reader(self, reader: Port) -> Port:
        self.readers[reader.topic].append(reader)
        for writer in self.writers[reader.topic]:
            self._match(writer, reader)
        return reader

    def remove(self, port: Port) -> None:
        for ports in (self.writers[port.topic], self.readers[port.topic], *(peer.peers for peer in port.peers)):
            if port in ports:
                ports.remove(port)
        port.peers = []
        self.changed = True

    def ports(self) -> list[Port]:
        return [port for by_topic in (self.writers, self.readers) for ports in by_topic.values() for port in ports]

    def _match(self, writer: Port, reader: Port) -> None:
        reason = obstacle(writer, reader)
        if reason is not None:
            self.note(f"On {writer.topic}, {reader.owner} hears nothing from {writer.owner}, as in ROS: {reason}.")
            return
        writer.peers.append(reader)
        reader.peers.append(writer)
        self.changed = True
        for sample in writer.queue if reader.durable else ():
            reader.put(sample)
