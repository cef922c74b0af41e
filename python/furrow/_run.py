"""The program's end of Furrow's protocol: one line of JSON in, and one line out."""

from __future__ import annotations

import json
import math
import os
import sys
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO, NamedTuple

ODOMETRY = "/furrow/odom_measured"

Message = dict[str, Any]


class Point(NamedTuple):
    """Metres east and north of the origin."""

    x: float
    y: float


class Pose(NamedTuple):
    """The middle of the rear axle. `yaw` is in radians, counter-clockwise from east."""

    x: float
    y: float
    yaw: float


class Cycle:
    """What the controller knows, and what it does about it.

    What it does is sent, as one command, when the loop comes round.
    """

    def __init__(self) -> None:
        self.time = 0.0
        """When it woke, in seconds on the modelled clock."""
        self.dt = 0.0
        """Seconds since the cycle before."""
        self.skipped = 0
        """Deadlines missed just before it."""
        self.messages: list[Message] = []
        """Each `topic` and `msg` that has arrived since the cycle before, oldest first."""
        self.reports: dict[str, Message] = {}
        """The newest message of each topic, however old."""
        self.pose: Pose | None = None
        """None until the first has arrived."""
        self.speed = 0.0
        """Forward, in m/s."""
        self._answer: Message = {}

    def steer(self, wheel_deg: float) -> None:
        """Set the steering-wheel angle. Positive is left."""
        self.send("/vehicle/steering/cmd", {"cmd": wheel_deg, "cmd_type": 2, "enable": True})

    def curve(self, curvature: float) -> None:
        """Steer along an arc, in 1/m. Positive is left."""
        self.send("/vehicle/steering/cmd", {"cmd": curvature, "cmd_type": 3, "enable": True})

    def drive(self, speed: float) -> None:
        """Have drive-by-wire hold a speed, in m/s."""
        self.send("/vehicle/ulc/cmd", {"cmd": speed, "cmd_type": 1, "enable": True})

    def pedals(self, throttle_percent: float, brake_percent: float) -> None:
        """Work the pedals directly."""
        self.send("/vehicle/throttle/cmd", {"cmd": throttle_percent, "cmd_type": 14, "enable": True})
        self.send("/vehicle/brake/cmd", {"cmd": brake_percent, "cmd_type": 14, "enable": True})

    def send(self, topic: str, msg: Message) -> None:
        """Send any ds_dbw command."""
        self._answer.setdefault("messages", []).append({"topic": topic, "msg": msg})

    def signal(self, **values: float) -> None:
        """Record each value as the channel `user.NAME`."""
        self._answer.setdefault("signals", {}).update(values)

    def draw(self, name: str, drawing: Iterable[float] | Iterable[Iterable[float]] | None) -> None:
        """Put a point or a path on the map, until it is drawn again or set to None."""
        self._answer.setdefault("draw", {})[name] = drawing

    def _begin(self, told: Message) -> None:
        self.dt, self.time = told["timeS"] - self.time, told["timeS"]
        self.skipped = told["skipped"]
        self.messages = told["messages"]
        self._answer = {}
        for message in self.messages:
            self.reports[message["topic"]] = message["msg"]
        odometry = self.reports.get(ODOMETRY)
        if odometry is not None:
            at, q = odometry["pose"]["pose"]["position"], odometry["pose"]["pose"]["orientation"]
            x, y, z, w = q["x"], q["y"], q["z"], q["w"]
            self.pose = Pose(at["x"], at["y"], math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z)))
            self.speed = odometry["twist"]["twist"]["linear"]["x"]


class Run:
    """The run that started this program. Loop over it for its cycles.

    A branch may change `params` and `rate_hz`, so read them inside the loop.
    """

    def __init__(self, topics: Iterable[str] = (ODOMETRY,)) -> None:
        """Wait for the start. Each cycle will bring the messages of `topics`."""
        line = b"" if sys.stdin.isatty() else sys.stdin.buffer.readline()
        if b'"start"' not in line:
            sys.exit("Furrow starts this program. Name it in a scenario, and run that.")
        start = json.loads(line)
        self.seed: int = start["seed"]
        self.params: dict[str, Any] = {}
        """The scenario's `controller.params`. It stays the same object."""
        self.rate_hz = 0.0
        self.route = [Point(point["xM"], point["yM"]) for point in start["route"]]
        self._topics = list(topics)
        self._output = _take_output()
        self._brief(start)

    def __iter__(self) -> Iterator[Cycle]:
        cycle = Cycle()
        self._reply({"subscribe": self._topics})
        for line in sys.stdin.buffer:
            told = json.loads(line)
            self._brief(told)
            cycle._begin(told)
            yield cycle
            self._reply(cycle._answer)

    def _brief(self, told: Message) -> None:
        if "params" in told:
            self.params.clear()
            self.params.update(told["params"])
        self.rate_hz = told.get("rateHz", self.rate_hz)

    def _reply(self, answer: Message) -> None:
        self._output.write(f"{_encode(answer)}\n".encode())
        self._output.flush()


def _take_output() -> BinaryIO:
    """Keep standard output for answers. Whatever else is printed there goes to the log."""
    sys.stdout.flush()
    output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    return output


def _plain(value: Any) -> Any:
    """NumPy's numbers and arrays, and any other iterable, as what JSON has."""
    return value.tolist() if hasattr(value, "tolist") else list(value)


_encode = json.JSONEncoder(separators=(",", ":"), default=_plain).encode
