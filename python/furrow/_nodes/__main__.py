"""Furrow starts this in place of a node. What to run is in the environment, as JSON."""

from __future__ import annotations

import json
import os
import sys
from typing import Any

from . import release, stdlib
from .turns import turns


def main(order: dict[str, Any]) -> None:
    release.confine(release.check())
    # A module that makes a lock or names a clock as it is imported must get the new one.
    stdlib.install()
    from . import scripts
    from .dialogue import Dialogue

    dialogue = Dialogue(order)
    turns.idle = dialogue.exchange
    scripts.run_all(order["commands"], dialogue.note)


if "FURROW_NODES" not in os.environ:
    sys.exit('Furrow starts this. Name your node in a scenario whose controller.kind is "rclpy", and run that.')
main(json.loads(os.environ.pop("FURROW_NODES")))
