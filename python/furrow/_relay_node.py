"""The relay's node. One thread publishes what Furrow sends, while the executor hands over what the graph does."""

from __future__ import annotations

import gc
import importlib
import importlib.util
import itertools
import json
import re
import threading
import time
from collections.abc import Iterator
from functools import partial
from typing import Any

import rclpy
from rclpy.callback_groups import MutuallyExclusiveCallbackGroup, ReentrantCallbackGroup
from rclpy.duration import Duration
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import PublisherEventCallbacks, SubscriptionEventCallbacks
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.signals import SignalHandlerOptions
from rclpy.task import Future
from std_srvs.srv import Trigger

from ._relay_pipe import Pipe

# A missing package is then found out with the other imports.
for _package in ("ds_dbw_msgs", "nav_msgs", "rosgraph_msgs", "sensor_msgs"):
    importlib.import_module(f"{_package}.msg")

SURVEY_S = 0.25
GOODBYE_S = 0.2
# Furrow is told who publishes on these, in any namespace.
WATCHED = re.compile(r"[/_](cmd|enable|disable)$|/steering/report$")
# Topics of these types become signals.
NUMERIC = re.compile(r"std_msgs/msg/(Bool|Float\d+|U?Int\d+)|geometry_msgs/msg/(Twist|Vector3|Point)(Stamped)?")
MAX_NUMERIC_TOPICS = 64
# The middlewares that obey ROS_LOCALHOST_ONLY.
CONFINABLE = ("rmw_fastrtps", "rmw_cyclonedds", "rmw_connextdds")


class OncePerStep(MutuallyExclusiveCallbackGroup):  # type: ignore[misc]
    """A run keeps one value of a signal for each step, so a topic at 1 kHz need not crowd out the commands."""

    GAP_S = 0.008
    ran_s = 0.0

    def can_execute(self, entity: Any) -> bool:
        return time.monotonic() - self.ran_s >= self.GAP_S and super().can_execute(entity)

    def ending_execution(self, entity: Any) -> None:
        self.ran_s = time.monotonic()
        super().ending_execution(entity)


class Relay:
    def __init__(self, pipe: Pipe, plan: dict[str, Any]) -> None:
        self._pipe = pipe
        self._node = rclpy.create_node(plan["node"], enable_rosout=False, start_parameter_services=False)
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(self._node)
        self._publishers: dict[str, Any] = {}
        self._known = {each["topic"] for each in plan["outputs"] + plan["inputs"]}
        self._numeric = 0
        self._calls: dict[int, Future] = {}
        self._call_ids = itertools.count()
        self._open = True
        # Topics whose layout here is not Furrow's go field by field, and those whose type is missing not at all.
        self.translated: list[str] = []
        self.absent: list[str] = []

        # By default each topic has a handler of QoS events, and the executor goes through them all for every command.
        no_events = PublisherEventCallbacks(use_default_callbacks=False)
        for topic, kind, qos, _ in self._usable(plan["outputs"]):
            self._publishers[topic] = self._node.create_publisher(kind, topic, qos, event_callbacks=no_events)
        for topic, kind, qos, raw in self._usable(plan["inputs"]):
            take = partial(pipe.send_cdr if raw else self._pass_on, topic)
            self._subscribe(kind, topic, take, qos, raw=raw)
        for service in plan["services"]:
            self._offer(service)
        self._node.create_timer(SURVEY_S, self._survey)

    def run(self, frames: Iterator[bytes]) -> None:
        threading.Thread(target=self._read, args=(frames,), daemon=True).start()
        while self._open:
            self._executor.spin_once()
        # The last answers and "The run has ended." are still on their way.
        until_s = time.monotonic() + GOODBYE_S
        while (left_s := until_s - time.monotonic()) > 0:
            self._executor.spin_once(left_s)
        self._node.destroy_node()

    def _usable(self, topics: list[dict[str, Any]]) -> Iterator[tuple[str, Any, QoSProfile, bool]]:
        for each in topics:
            kind = message_class(each["type"])
            if kind is None:
                self.absent.append(each["topic"])
                continue
            raw = list(kind.get_fields_and_field_types()) == each["fields"]
            if not raw:
                self.translated.append(each["topic"])
            durability = DurabilityPolicy.TRANSIENT_LOCAL if each["latched"] else DurabilityPolicy.VOLATILE
            lifespan = Duration(seconds=each["lifespanS"])
            yield each["topic"], kind, QoSProfile(depth=each["depth"], durability=durability, lifespan=lifespan), raw

    def _subscribe(self, *args: Any, **options: Any) -> None:
        no_events = SubscriptionEventCallbacks(use_default_callbacks=False)
        self._node.create_subscription(*args, event_callbacks=no_events, **options)

    def _read(self, frames: Iterator[bytes]) -> None:
        try:
            for frame in frames:
                if frame.startswith(b"{"):
                    self._obey(json.loads(frame))
                else:
                    topic, _, cdr = frame.partition(b"\0")
                    self._publishers[topic.decode()].publish(cdr)
        finally:
            self._open = False
            self._executor.wake()

    def _obey(self, operation: dict[str, Any]) -> None:
        if operation["op"] == "publish":
            publisher = self._publishers[operation["topic"]]
            publisher.publish(filled(publisher.msg_type(), operation["msg"]))
        elif operation["op"] == "service_response":
            self._calls.pop(operation["id"]).set_result(operation["values"])
            self._executor.wake()

    def _pass_on(self, topic: str, message: Any) -> None:
        self._pipe.send({"op": "publish", "topic": topic, "msg": fields_of(message)})

    def _offer(self, service: str) -> None:
        async def call(_request: Any, response: Any) -> Any:
            call_id = next(self._call_ids)
            answer = self._calls[call_id] = Future(executor=self._executor)
            self._pipe.send({"op": "call_service", "service": service, "id": call_id})
            values = await answer
            return filled(response, values if isinstance(values, dict) else {"message": values})

        self._node.create_service(Trigger, service, call, callback_group=ReentrantCallbackGroup())

    def _survey(self) -> None:
        topics = self._node.get_topic_names_and_types()
        writers = [
            {
                "topic": topic,
                "type": info.topic_type,
                "node": f"{info.node_namespace.rstrip('/')}/{info.node_name}",
                "reliable": info.qos_profile.reliability != ReliabilityPolicy.BEST_EFFORT,
            }
            for topic, _ in topics
            if WATCHED.search(topic)
            for info in self._node.get_publishers_info_by_topic(topic)
        ]
        listeners = {topic: publisher.get_subscription_count() for topic, publisher in self._publishers.items()}
        self._pipe.send({"op": "graph", "listeners": listeners, "writers": writers})
        for topic, (name, *_) in topics:
            if topic not in self._known and NUMERIC.fullmatch(name) and self._node.count_publishers(topic) > 0:
                self._record(topic, name)

    def _record(self, topic: str, name: str) -> None:
        self._known.add(topic)
        self._numeric += 1
        if self._numeric <= MAX_NUMERIC_TOPICS:
            qos = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
            take = partial(self._pass_on, topic)
            self._subscribe(message_class(name), topic, take, qos, callback_group=OncePerStep())


def message_class(name: str) -> Any:
    package, _, kind = name.split("/")
    return getattr(importlib.import_module(f"{package}.msg"), kind, None)


def fields_of(value: Any) -> Any:
    if not hasattr(value, "get_fields_and_field_types"):
        return value
    return {name: fields_of(getattr(value, name)) for name in value.get_fields_and_field_types()}


def filled(message: Any, values: dict[str, Any]) -> Any:
    """Sets the fields that both have. JSON does not tell a whole float from an integer, and ROS does."""
    for name in message.get_fields_and_field_types().keys() & values.keys():
        old, new = getattr(message, name), values[name]
        setattr(message, name, filled(old, new) if isinstance(new, dict) else type(old)(new))
    return message


def serve(pipe: Pipe) -> int:
    frames = pipe.frames()
    first = next(frames, None)
    if first is None:
        return 0
    plan = json.loads(first)
    middleware = rclpy.get_rmw_implementation_identifier()
    if plan["confined"] and not middleware.startswith(CONFINABLE):
        pipe.send({"op": "unconfinable", "middleware": middleware})
        return 1
    rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    relay = Relay(pipe, plan)
    # A full collection would go through all that was imported, and hold the commands up meanwhile.
    gc.freeze()
    # Type hashes came in the same release as ROS_AUTOMATIC_DISCOVERY_RANGE.
    has_range = importlib.util.find_spec("rclpy.type_hash") is not None
    pipe.send({"op": "ready", "hasRange": has_range, "translated": relay.translated, "absent": relay.absent})
    relay.run(frames)
    rclpy.shutdown()
    return 0
