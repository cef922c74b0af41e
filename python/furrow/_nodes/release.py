"""Which ROS 2 is here, and keeping it away from every real graph."""

from __future__ import annotations

import os
import sys
from importlib import metadata, util

# By rclpy's version. The layer that is replaced is private to it, and changes from release to release.
SUPPORTED = {"3.3": "Humble", "7.1": "Jazzy"}
OTHERS = {"1.0": "Foxy", "1.9": "Galactic", "4.1": "Iron", "9.1": "Kilted"}

# Few use a domain this high, and its ports are still below 65536.
PRIVATE_DOMAINS = ("219", "218")
# Each of these can name a peer, an interface or a router.
OUTWARD = ("ROS_DISCOVERY_", "ROS_STATIC_", "ROS_SUPER_", "ROS_SECURITY_", "RMW_", "FASTRTPS_", "FASTDDS_", "ZENOH_")
# Cyclone DDS otherwise has ports for only ten processes on loopback, and a sweep may run more.
ANY_PORT = "<Discovery><ParticipantIndex>none</ParticipantIndex></Discovery>"


def check() -> str:
    """Return the release's name, or exit with the reason why it will not do."""
    if util.find_spec("rclpy") is None:
        sys.exit(
            f"{sys.executable} has no rclpy. Source ROS 2 before you start Furrow, or name its setup.bash in "
            "controller.setup. Then check that this is the Python that ROS 2 was built for."
        )
    try:
        version = metadata.version("rclpy")
    except metadata.PackageNotFoundError:
        version = "of an unknown version"
    series = ".".join(version.split(".")[:2])
    if series not in SUPPORTED:
        name = OTHERS.get(series) or os.environ.get("ROS_DISTRO", "of another release").capitalize()
        sys.exit(
            f"This is ROS 2 {name}, with rclpy {version}. Furrow runs nodes of {' and '.join(SUPPORTED.values())} "
            "in simulated time. Use one of those, or the relay."
        )
    return SUPPORTED[series]


def confine(release: str) -> None:
    """No message is ever handed to DDS. This also covers a node's name, and any process that a node starts."""
    environment = os.environ
    for name in [name for name in environment if name.startswith(OUTWARD)]:
        del environment[name]
    environment["ROS_DOMAIN_ID"] = next(each for each in PRIVATE_DOMAINS if each != environment.get("ROS_DOMAIN_ID"))
    environment["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    environment["CYCLONEDDS_URI"] = ANY_PORT
    environment["SKIP_DEFAULT_XML"] = "1"
    # Jazzy warns of the older setting.
    environment.pop("ROS_LOCALHOST_ONLY", None)
    if release == "Humble":
        environment["ROS_LOCALHOST_ONLY"] = "1"
