"""Takes the layer beneath rclpy away, and puts the graph in its place."""

from __future__ import annotations

import itertools
import os
import sys
from collections.abc import Callable
from typing import Any, NoReturn

import rclpy.node
from rclpy.executors import Executor, MultiThreadedExecutor
from rclpy.impl.implementation_singleton import rclpy_implementation as rcl

from . import handles
from .failure import before_leaving
from .graph import Graph
from .turns import AT_ONCE, turns

REPLACED = ("Publisher", "Subscription", "Service", "Client", "Timer", "GuardCondition", "WaitSet", "ClockEvent")
REFUSED = {
    "ActionClient": "an action client",
    "ActionServer": "an action server",
    "LifecycleStateMachine": "a lifecycle node",
    "EventsExecutor": "the EventsExecutor",
    **{
        f"rclpy_{name}": f"{name}()"
        for name in (
            "get_publishers_info_by_topic",
            "get_subscriptions_info_by_topic",
            "get_service_names_and_types",
            *(f"get_{each}_names_and_types_by_node" for each in ("publisher", "subscriber", "service", "client")),
        )
    },
}
# Signals never come, and nothing is ever late on a graph that has no wire.
IDLE = (
    "install_signal_handlers",
    "uninstall_signal_handlers",
    "register_sigint_guard_condition",
    "unregister_sigint_guard_condition",
    "rclpy_assert_liveliness",
    "rclpy_logging_rosout_add_sublogger",
)
SEVERITIES = {10: "DEBUG", 20: "INFO", 30: "WARN", 40: "ERROR", 50: "FATAL"}
# It is the number of cores otherwise, and a run must be the same on every computer.
DEFAULT_THREADS = 8


def install(graph: Graph, rules: list[str]) -> None:
    for name in REPLACED:
        setattr(rcl, name, getattr(handles, name))
    for name, what in REFUSED.items():
        setattr(rcl, name, _refusal(NotImplementedError, what))
    for name in IDLE:
        setattr(rcl, name, lambda *_: None)
    # rclpy asks for one on every topic, and does without if it gets this error.
    rcl.EventHandle = rcl.QoSEvent = _refusal(rcl.UnsupportedEventTypeError, "a callback for QoS events")
    rcl.TypeDescriptionService = handles.type_description_service
    rcl.rmw_service_info_t = handles.Call
    rcl.Clock.get_now = lambda _: rcl.rcl_time_point_t(turns.now_ns, rcl.ClockType.ROS_TIME)
    rcl.rclpy_logging_rcutils_log = _log
    _install_context(rules)
    _install_node(graph)
    _install_executors()


def _refusal(error: Callable[[str], Exception], what: str) -> Callable[..., NoReturn]:
    def refuse(*_: Any) -> NoReturn:
        raise error(handles.unsupported(what))

    return refuse


def _log(severity: int, name: str, message: str, *_place: Any) -> None:
    """Without the wall clock's stamp. Furrow keeps each line with its step."""
    print(f"[{SEVERITIES.get(severity, severity)}] [{name}]: {message}", file=sys.stderr)


def _install_context(rules: list[str]) -> None:
    context = rcl.Context
    remaps = [word for rule in rules for word in ("-r", rule)]
    extra = ["--ros-args", *remaps, "--disable-external-lib-logs", "--disable-rosout-logs"]
    domain = int(os.environ["ROS_DOMAIN_ID"])
    rcl.Context = lambda args, _domain: context([*args, *extra], domain)


def _install_node(graph: Graph) -> None:
    """A node stays real, so that ROS itself reads its arguments and resolves its names."""
    numbers = itertools.count()
    nodes: list[Any] = []

    class Node(rcl.Node):  # type: ignore[misc]
        def __init__(self, name: str, namespace: str, context: Any, args: Any, use_global: bool, _rosout: bool) -> None:
            super().__init__(name, namespace, context, args, use_global, False)
            self.graph, self.number = graph, next(numbers)
            self.wake_executor: Callable[[], None] = lambda: None
            nodes.append(self)

        def destroy_when_not_in_use(self) -> None:
            if self in nodes:
                nodes.remove(self)
            super().destroy_when_not_in_use()

        def get_count_publishers(self, topic: str) -> int:
            return len(graph.writers[topic])

        def get_count_subscribers(self, topic: str) -> int:
            return len(graph.readers[topic])

        def get_count_services(self, name: str) -> int:
            return int(name in graph.services)

        def get_node_names_and_namespaces(self) -> list[tuple[str, str]]:
            return [(each.get_node_name(), each.get_namespace()) for each in nodes]

    def topics(*_: Any) -> list[tuple[str, list[str]]]:
        return sorted({port.topic: [port.type_name] for port in graph.ports() if port.type_name}.items())

    def destroy_all() -> None:
        """Fast DDS leaves its shared memory behind otherwise."""
        while nodes:
            nodes[-1].destroy_when_not_in_use()

    before_leaving.append(destroy_all)
    rcl.Node, rcl.rclpy_get_topic_names_and_types = Node, topics


def _install_executors() -> None:
    get_nodes, make, services = Executor.get_nodes, MultiThreadedExecutor.__init__, rclpy.node.Node.services

    def make_alike(executor: Any, num_threads: int | None = None, **options: Any) -> None:
        make(executor, num_threads or DEFAULT_THREADS, **options)

    def called_services(node: Any) -> list[Any]:
        """Each node has six for its parameters, and an executor would spend half its time on watching those."""
        node.handle.wake_executor = node._wake_executor
        return [each for each in services.fget(node) if each.handle.due_ns == AT_ONCE]

    # They are a set, whose order goes by addresses in memory.
    Executor.get_nodes = lambda executor: sorted(get_nodes(executor), key=lambda node: node.handle.number)
    MultiThreadedExecutor.__init__ = make_alike
    rclpy.node.Node.services = property(called_services)
