"""The scenario's `params`, as the ROS parameters of whichever nodes declare them."""

from __future__ import annotations

import contextlib
import difflib
import os
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import yaml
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
    def __init__(self, graph: Graph, later: Later, params: Fields, files: list[str]) -> None:
        self._graph, self._later = graph, later
        self._values = dict(_flat(params))
        self._files = files
        self._offered: dict[str, str] = {}
        """The parameters that ROS's own arguments have for some node, and that node."""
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
        return _typed(next((self._values[key] for key in declared.keys if key in self._values), None), declared.double)

    def _watch_declarations(self) -> None:
        declare, overrides_of = Node.declare_parameters, rcl.Node.get_parameters

        def declare_with_ours(node: Any, namespace: str, parameters: list[Any], *args: Any, **options: Any) -> Any:
            for name, *rest in parameters:
                declared = Declared(node, f"{namespace}.{name}" if namespace else name, any(map(_is_double, rest)))
                self._declared.append(declared)
                if (value := self._value_of(declared)) is not None:
                    node._parameter_overrides[declared.name] = Parameter(declared.name, value=value)
                if type(value) is int and options.get("ignore_override"):
                    print(f"Furrow: {name} is an integer. If it is to be a double, add -p {name}:=0.0 to the command.")
            return declare(node, namespace, parameters, *args, **options)

        def overrides_with_ours(handle: Any, kind: Any) -> Any:
            """For a node that declares whatever it is given."""
            overrides = overrides_of(handle, kind)
            self._offered.update(dict.fromkeys(overrides, handle.get_node_name()))
            for key, value in self._values.items():
                name = key.removeprefix(f"{handle.get_node_name()}.")
                with contextlib.suppress(TypeError):
                    if name != key or f"{handle.get_node_name()}.{key}" not in self._values:
                        double = name in overrides and _is_double(overrides[name].value)
                        overrides[name] = kind(name, value=_typed(value, double))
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
            afresh = "Run from the start with it."
            if not results:
                trouble = f"has not taken it, since it does not spin or has no parameter services. {afresh}"
            elif not results[0]["successful"]:
                trouble = f"refused it. {results[0]['reason']}".strip()
            elif not listens and not any(reader is node and name.startswith(prefix) for reader, prefix in self._read):
                trouble = f"has no parameter callback, and has not read it in the second since. {afresh}"
            else:
                return
            self._graph.note(f"The change of {name} has had no effect: {node.get_name()} {trouble}")

        service = self._graph.services.get(f"{node.get_namespace().rstrip('/')}/{node.get_name()}/set_parameters")
        if service is not None:
            parameter = Parameter(name, value=self._value_of(declared)).to_parameter_msg()
            service.put(Call(0, take), {"parameters": [plain(parameter)]})
        self._later(judge)

    def _note_strangers(self) -> None:
        known = [key for each in self._declared for key in each.keys]
        given = {key: f"controller.params.{key}" for key in self._values}
        given.update({name: f"The parameter {name} in the arguments of {node}" for name, node in self._offered.items()})
        for key, subject in given.items():
            if key not in known:
                hint = "".join(f' Did you mean "{each}"?' for each in difflib.get_close_matches(key, known, 1))
                self._graph.note(f"{subject} has had no effect: no node has declared it.{hint}")
        for path in filter(os.path.isfile, self._files):
            if not _names_in(path) & self._offered.keys():
                self._graph.note(f"{path} has had no effect: it names none of the nodes. Check their namespaces too.")


def _flat(params: Fields, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in params.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _typed(value: Any, double: bool) -> Any:
    """JSON does not tell 3.0 from 3, and ROS does."""
    many = value if isinstance(value, list) else [value]
    if double or any(type(each) is float for each in many):
        many = [float(each) if type(each) is int else each for each in many]
    return many if isinstance(value, list) else many[0]


def _names_in(path: str) -> set[str]:
    with open(path, encoding="utf-8") as file:
        return {key.partition("ros__parameters.")[2] for key, _ in _flat(yaml.load(file, yaml.BaseLoader) or {})}


def _is_double(given: Any) -> bool:
    """Of a declaration's default, type or descriptor."""
    if isinstance(given, Parameter.Type):
        return given in DOUBLES
    if hasattr(given, "SLOT_TYPES"):
        return Parameter.Type(given.type) in DOUBLES
    return isinstance(given[0] if hasattr(given, "__len__") and len(given) > 0 else given, float)
