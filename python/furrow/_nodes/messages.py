"""Between the user's message classes and plain data."""

from __future__ import annotations

import array
import copy
import functools
import importlib
import itertools
import math
import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy

from .graph import Fields

# A message with more numbers than this is a picture or a map, and none of them is a signal.
MAX_NUMBERS = 32
MAX_DEPTH = 4
# These say when, how sure and in what shape, and not what.
BOOKKEEPING = re.compile(r"^(header|stamp|layout)$|covariance$")

SEQUENCES = (list, tuple, array.array, numpy.ndarray)


def type_name_of(kind: Any) -> str:
    package, namespace, *_ = kind.__module__.split(".")
    return f"{package}/{namespace}/{kind.__name__}"


def plain(value: Any) -> Any:
    """A copy, since a node may change a message after it has published it."""
    if value.__class__ in (float, int, bool, str):
        return value
    if hasattr(value, "SLOT_TYPES"):
        return {name: plain(getattr(value, slot)) for name, (slot, _) in _layout(value.__class__).items()}
    if isinstance(value, (list, tuple)):
        return [plain(each) for each in value]
    return copy.copy(value) if isinstance(value, SEQUENCES) else value


def build(kind: Any, fields: Fields) -> Any:
    """Fields that the class lacks are left out, since the user's ds_dbw may be older than Furrow's."""
    return _fill(kind(), fields)


def check(kind: Any, fields: Any, path: str) -> None:
    """Raise a ValueError that names the place of the first mistake in a message that a person wrote."""
    layout = _layout(kind)
    if not isinstance(fields, dict):
        raise ValueError(f"{path} must be an object with the fields of {type_name_of(kind)}: {', '.join(layout)}.")
    for name, value in fields.items():
        if name not in layout:
            raise ValueError(f"{path}.{name} is not a field of {type_name_of(kind)}. Use {', '.join(layout)}.")
        described = kind.get_fields_and_field_types()[name]
        element, blank = _element_of(described), getattr(kind(), name)
        many = isinstance(blank, SEQUENCES)
        fits = many == isinstance(value, list) and (not many or len(blank) in (0, len(value)))
        for each in (value if many else [value]) if fits else ():
            if "/" in element:
                check(_class_of(element), each, f"{path}.{name}")
            else:
                fits = fits and _suits(element, each)
        if not fits:
            raise ValueError(f"{path}.{name} must be of the type {described}, and {value!r} is not.")


def numbers_of(topic: str, fields: Fields) -> list[tuple[str, float]] | None:
    """`data` on /debug/cte is `debug.cte`, and `linear.x` on /cmd_vel is `cmd_vel.linear.x`. None if too many."""
    found = list(itertools.islice(_numbers(fields, topic[1:].replace("/", "."), 0), MAX_NUMBERS + 1))
    return found if len(found) <= MAX_NUMBERS else None


def _numbers(value: Any, name: str, depth: int) -> Iterator[tuple[str, float]]:
    if isinstance(value, (int, float, numpy.number)):
        yield name, float(value)
    elif depth < MAX_DEPTH and isinstance(value, (dict, *SEQUENCES)):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            if not BOOKKEEPING.search(str(key)):
                yield from _numbers(each, name if (depth, key) == (0, "data") else f"{name}.{key}", depth + 1)


def _fill(message: Any, fields: Fields) -> Any:
    for name, (slot, convert) in _layout(message.__class__).items():
        if name not in fields:
            continue
        if convert is None:
            _fill(getattr(message, slot), fields[name])
        else:
            # Straight into its slot: a setter is slow, and in some releases refuses the NaN that DDS would deliver.
            setattr(message, slot, convert(fields[name]))
    return message


@functools.cache
def _layout(kind: Any) -> dict[str, tuple[str, Callable[[Any], Any] | None]]:
    """For each field its slot, and what makes its value. That is None for a message, which is filled in place."""
    blank = kind()
    described = kind.get_fields_and_field_types()
    return {name: (f"_{name}", _converter(each, getattr(blank, name))) for name, each in described.items()}


def _converter(described: str, blank: Any) -> Callable[[Any], Any] | None:
    element = _element_of(described)
    if isinstance(blank, numpy.ndarray):
        return functools.partial(numpy.array, dtype=blank.dtype)
    if isinstance(blank, array.array):
        return functools.partial(array.array, blank.typecode)
    if isinstance(blank, list):
        one = functools.partial(build, _class_of(element)) if "/" in element else _scalar(element)
        return lambda values: [one(each) for each in values]
    return None if "/" in element else _scalar(element)


def _scalar(element: str) -> Callable[[Any], Any]:
    if element == "double":
        return lambda value: math.nan if value is None else float(value)
    if element == "float":
        return lambda value: math.nan if value is None else array.array("f", (value,))[0]
    if element == "octet":
        return lambda value: value if isinstance(value, bytes) else bytes((value,))
    return bool if element == "boolean" else str if element.endswith("string") else int


def _suits(element: str, value: Any) -> bool:
    if element == "boolean" or isinstance(value, bool):
        return element == "boolean" and isinstance(value, bool)
    if element.endswith("string"):
        return isinstance(value, str)
    if element in ("float", "double"):
        return value is None or isinstance(value, (int, float))
    bits = int(re.sub(r"\D", "", element) or 8)
    lowest = -(2 ** (bits - 1)) if element.startswith("int") else 0
    return isinstance(value, int) and bool(lowest <= value < lowest + 2**bits)


def _element_of(described: str) -> str:
    """`double` of `double[36]`, and `geometry_msgs/Pose` of `sequence<geometry_msgs/Pose, 8>`."""
    return re.split(r"[^\w/]", described.removeprefix("sequence<"))[0]


def _class_of(element: str) -> Any:
    package, *_, name = element.split("/")
    return getattr(importlib.import_module(f"{package}.msg"), name)
