"""Runs each node's script as Python would, on a thread of its own. The first has the main thread."""

from __future__ import annotations

import atexit
import os
import runpy
import sys
import threading
from collections.abc import Callable
from types import ModuleType

import rclpy
import rclpy.utilities

from .failure import crash, fail, leave
from .turns import AT_ONCE, NEVER, Process, Strand, turns

OWN_GLOBALS = [
    (vars(sys), "argv"),
    (vars(sys), "path"),
    (sys.modules, "__main__"),
    (vars(rclpy), "__executor"),
    (vars(rclpy.utilities), "g_default_context"),
]


class Script(Process):
    """It has some globals to itself, and the modules that lie beside it: two nodes may each have a config.py."""

    def __init__(self) -> None:
        self._values = [names[name] for names, name in OWN_GLOBALS]
        self._modules: dict[str, ModuleType] = {}
        self._module_count = 0
        self.folder = ""

    def enter(self) -> None:
        for index, (names, name) in enumerate(OWN_GLOBALS):
            names[name] = self._values[index]
        sys.modules.update(self._modules)
        self._module_count = len(sys.modules)

    def leave(self) -> None:
        self._values = [names[name] for names, name in OWN_GLOBALS]
        if len(sys.modules) != self._module_count:
            self._modules = {name: module for name, module in sys.modules.items() if self._owns(name)}
        for name in self._modules:
            sys.modules.pop(name, None)

    def _owns(self, name: str) -> bool:
        top = name.partition(".")[0]
        spec = getattr(sys.modules.get(top), "__spec__", None)
        places = [] if spec is None or top == "__main__" else spec.submodule_search_locations or [spec.origin or ""]
        return any(os.path.dirname(place) == self.folder for place in places if os.path.isabs(place))


_running: list[Strand] = []
# The globals of scripts that have ended. As garbage, an open file among them could lose what it had not written.
_remains: list[object] = []
_interrupted = False


def run_all(commands: list[list[str]], note: Callable[[str], None]) -> None:
    """Each command is a file, `-m MODULE` or `ros2 run PACKAGE NAME`, and then its arguments."""
    threading.excepthook = lambda hook: _take(hook.exc_value)
    processes = [Script() for _ in commands]
    begun, left = 0, len(commands)

    def run(index: int) -> None:
        nonlocal begun, left
        turns.wait(lambda: AT_ONCE if begun == index else NEVER)
        begun += 1
        turns.current.process = processes[index]
        processes[index].enter()
        name = _run(commands[index], processes[index])
        left -= 1
        if _interrupted:
            return
        if left == 0:
            fail(f"{name} has ended, and no node is left to drive. Lower durationS if it was meant to.")
        note(f"{name} has ended.")

    for index in range(1, len(commands)):
        threading.Thread(target=run, args=(index,)).start()
    run(0)
    turns.wait(lambda: NEVER if left else AT_ONCE)
    atexit._run_exitfuncs()
    leave(0)


def interrupt() -> None:
    """As Ctrl-C does, so that each script can close its files."""
    global _interrupted
    _interrupted = True
    for strand in _running:
        strand.interrupted = True


def _run(command: list[str], script: Script) -> str:
    me = turns.current
    _running.append(me)
    is_module = command[0] == "-m"
    sys.argv = (
        command[1:] if is_module else [_installed(*command[2:4]), *command[4:]] if command[0] == "ros2" else command
    )
    name = os.path.basename(sys.argv[0])
    script.folder = os.getcwd() if is_module else os.path.dirname(os.path.realpath(sys.argv[0]))
    sys.path = [script.folder, *sys.path[1:]]

    def others() -> list[Strand]:
        return [each for each in turns.strands if each.process is me.process and each is not me]

    try:
        if is_module:
            _remains.append(runpy.run_module(name, run_name="__main__", alter_sys=True))
        else:
            _check_is_python(sys.argv[0])
            _remains.append(runpy.run_path(sys.argv[0], run_name="__main__"))
        turns.wait(lambda: AT_ONCE if all(each.daemon for each in others()) else NEVER)
    except BaseException as error:
        _remains.append(error)
        _take(error)
    _running.remove(me)
    # Its daemons end with it.
    for each in () if _interrupted else others():
        each.until = lambda: NEVER
    return name


def _take(error: BaseException | None) -> None:
    """A thread that dies leaves a controller that is not the one that was meant, so any error fails the run."""
    if _interrupted or error is None:
        return
    if not isinstance(error, SystemExit):
        crash(error)
    if error.code not in (None, 0):
        fail(f"A node exited with: {error.code}")


def _installed(package: str, name: str) -> str:
    for prefix in os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep):
        path = os.path.join(prefix, "lib", package, name)
        if os.path.isfile(path):
            return path
    fail(f"No sourced workspace has {name} in a package {package}. Name its setup.bash in controller.setup.")


def _check_is_python(path: str) -> None:
    if not os.path.isfile(path):
        fail(f"There is no file {path} in {os.getcwd()}. Mend controller.command or controller.nodes.")
    with open(path, "rb") as file:
        if not path.endswith(".py") and b"python" not in file.readline(200):
            fail(f"{path} is not Python. Only rclpy nodes run in simulated time. For any other, use the relay.")
