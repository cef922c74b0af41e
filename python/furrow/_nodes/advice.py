"""What is wired to nothing. ROS is silent about that, and the vehicle would merely stand still."""

from __future__ import annotations

import difflib
from collections.abc import Iterator

from .graph import VEHICLE, Graph, Port
from .inputs import OWNER


def loose_ends(graph: Graph, rules: list[str]) -> Iterator[str]:
    for topic, readers in list(graph.readers.items()):
        for reader in readers if not graph.writers[topic] else ():
            if reader.owner != VEHICLE:
                like = _like(reader, graph.writers)
                remedy = f'If it means {like}, add "{topic}": "{like}" to controller.remap.' if like else ""
                yield f"Nothing publishes {topic}, which {reader.owner} subscribes to. " + (
                    remedy or "Script it in controller.inputs, or add its node to controller.nodes."
                )

    for topic, writers in list(graph.writers.items()):
        for writer in writers if not graph.readers[topic] else ():
            if writer.owner == OWNER:
                heard = [name for name, readers in graph.readers.items() if readers]
                hint = "".join(f" Did you mean {each}?" for each in difflib.get_close_matches(topic, heard, 1))
                yield f"controller.inputs has had no effect on {topic}: no node subscribes to it.{hint}"
            elif writer.owner != VEHICLE and (like := _like(writer, graph.readers)):
                yield (
                    f"{writer.owner} publishes on {topic}, which the vehicle does not read. "
                    f'If it means {like}, add "{topic}": "{like}" to controller.remap.'
                )

    for name, owner in graph.wanted_services.items():
        if name not in graph.services:
            yield f"Nothing serves {name}, which {owner} has a client for. Add its node to controller.nodes."

    for rule in rules:
        name = rule.partition(":=")[0].rpartition(":")[2].removeprefix("//")
        if not name.startswith("__") and not {name, f"/{name}"} & graph.asked_for:
            yield f"The remapping {rule} has had no effect: no node has used the name {name}."


def _like(port: Port, others: dict[str, list[Port]]) -> str | None:
    """The vehicle's topic of the same type. Many things are of a standard type, so those must end in the same name."""
    topics = [
        other.topic
        for ports in others.values()
        for other in ports
        if (other.owner, other.type_name) == (VEHICLE, port.type_name)
        and (not str(port.type_name).startswith("std_msgs/") or _last(other.topic) == _last(port.topic))
    ]
    # Of the two odometries, the measured one comes later.
    return topics[-1] if topics else None


def _last(topic: str) -> str:
    return topic.rpartition("/")[2]
