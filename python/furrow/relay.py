"""The relay between a live run and a ROS 2 graph. `furrow serve --relay` starts it, and it ends when its input does."""

from __future__ import annotations

import sys

from ._relay_pipe import Pipe


def main() -> int:
    pipe = Pipe()
    try:
        from ._relay_node import serve
    except ImportError as error:
        pipe.send({"op": "missing", "module": error.name or "", "reason": str(error), "python": sys.executable})
        return 1
    return serve(pipe)


if __name__ == "__main__":
    sys.exit(main())
