"""What stands in for rclpy's objects of C++. Names and arguments are rclpy's, and serve both Humble and Jazzy."""

from __future__ import annotations

import itertools
from collections import deque
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from rclpy.impl.implementation_singleton import rclpy_implementation as rcl
from rclpy.qos import DurabilityPolicy, HistoryPolicy, LivelinessPolicy, ReliabilityPolicy

from .graph import VEHICLE, Fields, Graph, Port
from .messages import build, numbers_of, plain, type_name_of
from .turns import AT_ONCE, NEVER, POLL_NS, turns

_pointers = itertools.count(1)


def unsupported(what: str) -> str:
    return f"Furrow cannot run {what} in simulated time. Do without, or use the relay."


class Handle:
    due_ns: float = NEVER
    """From when a wait set finds it ready."""

    def __init__(self) -> None:
        self.pointer = next(_pointers)
        self._destroyed = False

    def __enter__(self) -> None:
        if self._destroyed:
            raise rcl.InvalidHandle("cannot use Destroyable because destruction was requested")

    def __exit__(self, *_: object) -> None:
        pass

    def destroy_when_not_in_use(self) -> None:
        self._destroyed = True


class GuardCondition(Handle):
    def __init__(self, _context: Any) -> None:
        super().__init__()

    def trigger_guard_condition(self) -> None:
        self.due_ns = AT_ONCE


class Timer(Handle):
    def __init__(self, _clock: Any, _context: Any, period_ns: int, autostart: bool = True) -> None:
        super().__init__()
        self._period_ns = period_ns
        self._called_ns = turns.now_ns
        if autostart:
            self.reset_timer()

    def call_timer(self) -> None:
        """Calls that were missed are not made up for, and the rest stay on their grid."""
        if self.is_timer_canceled():
            raise getattr(rcl, "TimerCancelledError", rcl.RCLError)("Timer has been canceled")
        self._called_ns = turns.now_ns
        period_ns = self._period_ns or POLL_NS
        self.due_ns += period_ns * max(1, 1 + (turns.now_ns - self.due_ns) // period_ns)

    def reset_timer(self) -> None:
        self.due_ns = turns.now_ns + self._period_ns

    def cancel_timer(self) -> None:
        self.due_ns = NEVER

    def change_timer_period(self, period_ns: int) -> None:
        self._period_ns = period_ns

    def get_timer_period(self) -> int:
        return self._period_ns

    def is_timer_canceled(self) -> bool:
        return self.due_ns == NEVER

    def is_timer_ready(self) -> bool:
        return self.due_ns <= turns.now_ns

    def time_since_last_call(self) -> int:
        return turns.now_ns - self._called_ns

    def time_until_next_call(self) -> int | None:
        return None if self.is_timer_canceled() else int(self.due_ns - turns.now_ns)


class ClockEvent:
    """What `Clock.sleep_for` waits on."""

    def __init__(self) -> None:
        self._set = False

    def wait_until_ros(self, _clock: Any, until: Any) -> None:
        turns.wait(lambda: AT_ONCE if self._set else until.nanoseconds)

    wait_until_steady = wait_until_system = wait_until_ros

    def is_set(self) -> bool:
        return self._set

    def set(self) -> None:
        self._set = True

    def clear(self) -> None:
        self._set = False


def _resolve(node: Any, name: str, is_service: bool) -> str:
    node.graph.asked_for.update((name, rcl.rclpy_resolve_name(node, name, True, is_service)))
    return str(rcl.rclpy_resolve_name(node, name, False, is_service))


def _span_ns(duration: Any) -> float:
    """Both 0 and some of the largest numbers stand for no limit."""
    return float(duration.nanoseconds) if 0 < duration.nanoseconds < 2**62 else NEVER


class Endpoint(Handle):
    def __init__(self, node: Any, kind: Any, topic: str, qos: Any) -> None:
        super().__init__()
        self._graph: Graph = node.graph
        self._logger_name: str = node.logger_name()
        policies = qos.to_dict()
        self.port = Port(
            node.get_node_name(),
            _resolve(node, topic, is_service=False),
            type_name_of(kind),
            reliable=self._is_reliable(policies["reliability"]),
            deadline_ns=_span_ns(policies["deadline"]),
            lease_ns=_span_ns(policies["liveliness_lease_duration"]),
            asserts_liveliness=policies["liveliness"] == LivelinessPolicy.MANUAL_BY_TOPIC,
            lifespan_ns=_span_ns(policies["lifespan"]),
            durable=policies["durability"] == DurabilityPolicy.TRANSIENT_LOCAL,
            depth=None if policies["history"] == HistoryPolicy.KEEP_ALL else max(1, policies["depth"]),
        )
        self.port.kind = kind

    def _is_reliable(self, policy: int) -> bool:
        """The system's default is, on Cyclone DDS. Jazzy's "best available" takes what it finds."""
        return policy in (ReliabilityPolicy.RELIABLE, ReliabilityPolicy.SYSTEM_DEFAULT)

    def get_topic_name(self) -> str:
        return self.port.topic

    def get_logger_name(self) -> str:
        return self._logger_name

    def get_subscription_count(self) -> int:
        return len(self.port.peers)

    get_publisher_count = get_subscription_count

    def destroy_when_not_in_use(self) -> None:
        super().destroy_when_not_in_use()
        self._graph.remove(self.port)


class Publisher(Endpoint):
    def __init__(self, node: Any, kind: Any, topic: str, qos: Any) -> None:
        super().__init__(node, kind, topic, qos)
        topic = self._graph.add_writer(self.port).topic
        self._signals = topic != "/parameter_events" and all(
            each.owner != VEHICLE for each in self._graph.readers[topic]
        )

    def _is_reliable(self, policy: int) -> bool:
        return bool(policy != ReliabilityPolicy.BEST_EFFORT)

    def publish(self, message: Any) -> None:
        port = self.port
        if not (self._signals or port.peers or port.durable):
            return
        fields = plain(message)
        port.send(fields)
        if self._signals:
            numbers = numbers_of(port.topic, fields)
            self._signals = numbers is not None
            self._graph.signals.update(numbers or ())

    def publish_raw(self, cdr: bytes) -> None:
        self.publish(rcl.rclpy_deserialize(cdr, self.port.kind))

    def wait_for_all_acked(self, _timeout: Any) -> bool:
        return True


class Subscription(Endpoint):
    def __init__(self, node: Any, kind: Any, topic: str, qos: Any, content_filter: Any = None) -> None:
        if content_filter is not None:
            raise NotImplementedError(unsupported("a content filter"))
        super().__init__(node, kind, topic, qos)
        self._graph.add_reader(self.port)

    @property
    def due_ns(self) -> float:  # type: ignore[override]
        return self.port.due_ns

    def take_message(self, kind: Any, raw: bool) -> tuple[Any, Fields] | None:
        fields = self.port.take()
        if fields is None:
            return None
        message = build(kind, fields)
        info = dict.fromkeys(("source_timestamp", "received_timestamp"), turns.now_ns)
        unknown = dict.fromkeys(("publication_sequence_number", "reception_sequence_number"))
        return rcl.rclpy_serialize(message, kind) if raw else message, {**info, **unknown}


class Call:
    """Both the header of a request and its id."""

    def __init__(self, sequence_number: int, reply: Callable[[Call, Fields], None]) -> None:
        self.request_id = self
        self.sequence_number = sequence_number
        self.reply = reply


class Mailbox(Handle):
    def __init__(self) -> None:
        super().__init__()
        self._mail: deque[tuple[Call, Fields]] = deque()

    def put(self, call: Call, fields: Fields) -> None:
        self._mail.append((call, fields))
        self.due_ns = AT_ONCE

    def take_response(self, kind: Any) -> tuple[Call | None, Any]:
        call, fields = self._mail.popleft() if self._mail else (None, {})
        self.due_ns = AT_ONCE if self._mail else NEVER
        return call, call and build(kind, fields)


class Service(Mailbox):
    def __init__(self, node: Any, _kind: Any, name: str, _qos: Any) -> None:
        super().__init__()
        self._graph: Graph = node.graph
        self.name = _resolve(node, name, is_service=True)
        self._graph.services[self.name] = self
        self._node = node

    def put(self, call: Call, fields: Fields) -> None:
        super().put(call, fields)
        self._node.wake_executor()

    def service_take_request(self, kind: Any) -> tuple[Any, Call | None]:
        call, request = self.take_response(kind)
        return request, call

    def service_send_response(self, response: Any, call: Call) -> None:
        call.reply(call, plain(response))

    def destroy_when_not_in_use(self) -> None:
        super().destroy_when_not_in_use()
        if self._graph.services.get(self.name) is self:
            del self._graph.services[self.name]


class Client(Mailbox):
    def __init__(self, node: Any, _kind: Any, name: str, _qos: Any) -> None:
        super().__init__()
        self._graph: Graph = node.graph
        self._sequence = itertools.count(1)
        self.service_name = _resolve(node, name, is_service=True)
        self._graph.wanted_services[self.service_name] = node.get_node_name()

    def service_server_is_available(self) -> bool:
        return self.service_name in self._graph.services

    def send_request(self, request: Any) -> int:
        call = Call(next(self._sequence), self.put)
        if self.service_server_is_available():
            self._graph.services[self.service_name].put(call, plain(request))
        return call.sequence_number


def type_description_service(_node: Any) -> SimpleNamespace:
    """Jazzy gives each node one. Nothing here calls it."""
    return SimpleNamespace(impl=Handle(), destroy_when_not_in_use=lambda: None)


class WaitSet(Handle):
    def __init__(self, *_sizes_and_context: Any) -> None:
        super().__init__()
        self.clear_entities()

    def clear_entities(self) -> None:
        self._handles: list[Handle] = []
        self._ready: list[int] = []

    def add_timer(self, handle: Handle) -> int:
        """An index counts all kinds together, and so does every answer: pointers tell them apart."""
        self._handles.append(handle)
        return len(self._handles) - 1

    add_subscription = add_guard_condition = add_service = add_client = add_timer

    def wait(self, timeout_ns: int) -> None:
        handles = self._handles
        if timeout_ns == 0:
            turns.poll()
        end_ns = NEVER if timeout_ns < 0 else turns.now_ns + timeout_ns
        turns.wait(lambda: min([end_ns, *[handle.due_ns for handle in handles]]))
        self._ready = []
        for handle in handles:
            if handle.due_ns <= turns.now_ns:
                self._ready.append(handle.pointer)
                if isinstance(handle, GuardCondition):
                    handle.due_ns = NEVER

    def is_ready(self, _kind: str, index: int) -> bool:
        return self._handles[index].pointer in self._ready

    def get_ready_entities(self, _kind: str) -> list[int]:
        return self._ready
