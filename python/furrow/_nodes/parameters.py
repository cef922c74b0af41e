"""The scenario's `params`, as the ROS parameters of whichever nodes declare them."""

from __future__ import annotations

import contextlib
import difflib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from rclpy.impl.implementation_singleton import rclpy_implementation as rcl
from rclpy.node import Node
from rclpy.parameter import Parameter

from .graph import Fields, Graph
from .handles import Call
from .messages import plain

DOUBLES = (Parameter.Type.DOUBLE, Parameter.Type.DOUBLE_ARRAY)
CALLBACKS = ("_parameters_callbacks", "_on_set_parameters_callbacks", "_post_set_parameters_callbacks")

Later = Callable[[Callable[[], None]], None]
"""Has something done once the nodes have had time."""


class Declared(NamedTuple):
    node: Any
    name: str
    double: bool

    @property
    def keys(self) -> tuple[str, str]:
        """A value under the node's own name goes before one for every node."""
        return f"{self.node.get_name()}.{self.name}", self.name


class Parameters:
    def __init__(self, graph: Graph, later: Later, params: Fields) -> None:
        self._graph, self._later = graph, later
        self._values = dict(_flat(params))
        self._declared: list[Declared] = []
        self._read: set[tuple[Any, str]] = set()
        self._watch_declarations()
        for method in ("get_parameter", "get_parameter_or", "get_parameters_by_prefix"):
            self._watch_reads(method)
        later(self._note_strangers)

    def change(self, params: Fields) -> None:
        """In mid-run, by the service that `ros2 param set` would call."""
        before = [self._value_of(each) for each in self._declared]
        self._values = dict(_flat(params))
        for index, each in enumerate(self._declared):
            if self._value_of(each) not in (None, before[index]):
                self._set(each)
        self._later(self._note_strangers)

    def _value_of(self, declared: Declared) -> Any:
        """JSON does not tell 3.0 from 3, and ROS does."""
        value = next((self._values[key] for key in declared.keys if key in self._values), None)
        many = value if isinstance(value, list) else [value]
        if declared.double or any(type(each) is float for each in many):
            many = [float(each) if type(each) is int else each for each in many]
        return many if isinstance(value, list) else many[0]

    def _watch_declarations(self) -> None:
        declare, overrides_of = Node.declare_parameters, rcl.Node.get_parameters

        def declare_with_ours(node: Any, namespace: str, parameters: list[Any], *args: Any, **options: Any) -> Any:
            for name, *rest in parameters:
                declared = Declared(node, f"{namespace}.{name}" if namespace else name, any(map(_is_double, rest)))
                self._declared.append(declared)
                if (value := self._value_of(declared)) is not None:
                    node._parameter_overrides[declared.name] = Parameter(declared.name, value=value)
            return declare(node, namespace, parameters, *args, **options)

        def overrides_with_ours(handle: Any, kind: Any) -> Any:
            """For a node that declares whatever it is given."""
            overrides = overrides_of(handle, kind)
            for key, value in self._values.items():
                name = key.removeprefix(f"{handle.get_node_name()}.")
                with contextlib.suppress(TypeError):
                    if name != key or f"{handle.get_node_name()}.{key}" not in self._values:
                        overrides[name] = kind(name, value=value)
            return overrides

        Node.declare_parameters, rcl.Node.get_parameters = declare_with_ours, overrides_with_ours

    def _watch_reads(self, method: str) -> None:
        read = getattr(Node, method)

        def watched(node: Any, *args: Any, **options: Any) -> Any:
            self._read.add((node, args[0] if args else options.get("name", "")))
            return read(node, *args, **options)

        setattr(Node, method, watched)

    def _set(self, declared: Declared) -> None:
        node, name, _ = declared
        results: list[Fields] = []

        def take(_call: Call, response: Fields) -> None:
            results.extend(response["results"])
            self._read = {(reader, prefix) for reader, prefix in self._read if reader is not node}

        def judge() -> None:
            # Its clock has one callback of its own.
            listens = sum(len(getattr(node, each, ())) for each in CALLBACKS) > 1
            if not results:
                trouble = "has not taken it, since it does not spin or has no parameter services"
            elif not results[0]["successful"]:
                trouble = f"refused it ({results[0]['reason'] or 'with no reason'})"
            elif not listens and not any(reader is node and name.startswith(prefix) for reader, prefix in self._read):
                trouble = "has no parameter callback, and has not read it in the second since"
            else:
                return
            self._graph.note(
                f"The change of {name} has had no effect: {node.get_name()} {trouble}. Run from the start with it."
            )

        service = self._graph.services.get(f"{node.get_namespace().rstrip('/')}/{node.get_name()}/set_parameters")
        if service is not None:
            parameter = Parameter(name, value=self._value_of(declared)).to_parameter_msg()
            service.put(Call(0, take), {"parameters": [plain(parameter)]})
        self._later(judge)

    def _note_strangers(self) -> None:
        known = [key for each in self._declared for key in each.keys]
        for key in self._values:
            if key not in known:
                hint = "".join(f' Did you mean "{each}"?' for each in difflib.get_close_matches(key, known, 1))
                self._graph.note(f"controller.params.{key} has had no effect: no node has declared it.{hint}")


def _flat(params: Fields, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in params.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _is_double(given: Any) -> bool:
    """Of a declaration's default, type or descriptor."""
    if isinstance(given, Parameter.Type):
        return given in DOUBLES
    if hasattr(given, "SLOT_TYPES"):
        return Parameter.Type(given.type) in DOUBLES
    return isinstance(given[0] if hasattr(given, "__len__") and len(given) > 0 else given, float)
