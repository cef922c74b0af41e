"""Write a controller for Furrow as a plain loop, and read its runs back.

import furrow

for cycle in furrow.Run():
    cycle.drive(3.0)
    cycle.steer(0.0)
"""

from ._load import load
from ._run import Cycle, Point, Pose, Run

__all__ = ["Cycle", "Point", "Pose", "Run", "load"]
