"""The nodes' end of Furrow's protocol. Each time that all of them are waiting is the end of a cycle."""

from __future__ import annotations

import json
import os
import random
import re
from collections import deque
from collections.abc import Callable

import numpy

from .._run import _encode, _take_output
from . import layer, scripts
from .advice import loose_ends
from .failure import Watchdog, leave, stuck_callbacks
from .graph import VEHICLE, Fields, Graph, Port
from .inputs import Inputs
from .parameters import Parameters
from .turns import NEVER, SECOND_NS, turns

ROUTE = "/furrow/route"
SIGNAL_NAME = re.compile(r"[A-Za-z_][\w.]{0,63}")


class Dialogue:
    def __init__(self, order: Fields) -> None:
        self._watchdog = Watchdog(order["limitS"])
        self._output = _take_output()
        # A node that reads its input must not get Furrow's lines.
        self._input = os.fdopen(os.dup(0), "rb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        self._notes: list[str] = []
        self._noted: set[str] = set()
        self._checks: deque[tuple[int, Callable[[], None]]] = deque()
        self._signal_names: set[str] = set()
        self._max_signals: int = order["maxSignals"]
        self._subscribed: list[str] = []
        self._started = False

        graph = self._graph = Graph(self.note)
        self._reports = {
            topic: graph.add_writer(Port(VEHICLE, topic, kind, durable=topic == ROUTE, depth=1))
            for topic, kind in order["reports"].items()
        }
        self._commands = [graph.add_reader(Port(VEHICLE, *each)) for each in order["commandTopics"].items()]
        rules = [f"{name}:={target}" for name, target in order["remap"].items()]
        layer.install(graph, rules)
        self._rules = rules + _arguments(order["commands"], "-r", "--remap")

        start = json.loads(self._input.readline())
        random.seed(start["seed"])
        numpy.random.seed(start["seed"] % 2**32)
        self._parameters = Parameters(
            graph, self._later, start["params"], _arguments(order["commands"], "--params-file")
        )
        self._inputs = Inputs(graph)
        self._script(start["inputs"])
        self._note_stuck()

    def note(self, text: str) -> None:
        """For the run's report, once. It has the time, since a node may mend later what is amiss now."""
        if text not in self._noted:
            self._noted.add(text)
            self._notes.append(f"At {round(turns.now_ns / SECOND_NS, 3):g} s: {text}")

    def _later(self, check: Callable[[], None]) -> None:
        self._checks.append((turns.now_ns + SECOND_NS, check))

    def exchange(self, due_ns: float) -> None:
        """Answer Furrow, and wait until something is due or has arrived."""
        while self._checks and self._checks[0][0] <= turns.now_ns:
            self._checks.popleft()[1]()
        self._output.write(f"{_encode(self._answer(due_ns))}\n".encode())
        self._output.flush()
        self._watchdog.rest()
        line = self._input.readline()
        if not line:
            turns.idle = _wind_down
            scripts.interrupt()
            return
        self._watchdog.wake()
        self._take(json.loads(line))

    def _script(self, inputs: list[Fields]) -> None:
        self._inputs.script(inputs)
        self._later(self._note_loose_ends)

    def _note_loose_ends(self) -> None:
        for text in loose_ends(self._graph, self._rules):
            self.note(text)

    def _note_stuck(self) -> None:
        for stack in stuck_callbacks():
            self.note(f"A callback has kept its executor waiting for a second, as a synchronous call does:\n{stack}")
        self._later(self._note_stuck)

    def _answer(self, due_ns: float) -> Fields:
        # What was published during the start goes with a first cycle, which follows at once.
        wake_ns = min(due_ns, self._checks[0][0], self._inputs.due_ns) if self._started else 0
        answer: Fields = {"wakeS": max(wake_ns, turns.now_ns + 1) / SECOND_NS}
        if self._started and (messages := self._take_commands()):
            answer["messages"] = messages
        self._started = True
        if self._graph.signals:
            answer["signals"] = {name: value for name, value in self._graph.signals.items() if self._admits(name)}
            self._graph.signals.clear()
        if self._graph.changed:
            self._graph.changed = False
            wanted = [topic for topic, port in self._reports.items() if port.peers]
            if wanted != self._subscribed:
                answer["subscribe"] = self._subscribed = wanted
        if self._notes:
            answer["notes"], self._notes = self._notes, []
        return answer

    def _take_commands(self) -> list[Fields]:
        """The vehicle never reads a command's header."""
        return [
            {"topic": port.topic, "msg": {name: value for name, value in fields.items() if name != "header"}}
            for port in self._commands
            if port.queue
            for fields in iter(port.take, None)
        ]

    def _admits(self, name: str) -> bool:
        """A node was not written to Furrow's limits, so passing one must not fail the run."""
        if name in self._signal_names:
            return True
        if len(self._signal_names) == self._max_signals:
            self.note(f"Some numbers that the nodes publish are left out. A run has {self._max_signals} signals.")
        elif not SIGNAL_NAME.fullmatch(name):
            self.note(f"{name} is left out of the signals, whose names have at most 64 characters. Remap its topic.")
        else:
            self._signal_names.add(name)
        return name in self._signal_names

    def _take(self, cycle: Fields) -> None:
        turns.now_ns = round(cycle["timeS"] * SECOND_NS)
        if "params" in cycle:
            self._parameters.change(cycle["params"])
        if "inputs" in cycle:
            self._script(cycle["inputs"])
        for message in cycle["messages"]:
            self._reports[message["topic"]].send(message["msg"])
        self._inputs.send(turns.now_ns)


def _arguments(commands: list[list[str]], *flags: str) -> list[str]:
    """What follows each of these flags among the commands' ROS arguments."""
    given = [words[words.index("--ros-args") :] for words in commands if "--ros-args" in words]
    return [words[at] for words in given for at in range(1, len(words)) if words[at - 1] in flags]


def _wind_down(due_ns: float) -> None:
    if due_ns == NEVER:
        leave(0)
    turns.skip_to(due_ns)
