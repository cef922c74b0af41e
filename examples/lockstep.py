"""The same lane change in lockstep: as fast as the computer allows, and with the same result every time.

pip install roslibpy
furrow serve resources/examples/bridge.jsonc --set delivery=lockstep --set durationS=20
python examples/lockstep.py [ws://127.0.0.1:9090]
"""

import math
import sys
import threading
from urllib.parse import urlsplit

from roslibpy import Message, Ros, Service, ServiceRequest, Topic

LANE_M = 2
CMD_ANGLE = 2
CMD_VELOCITY = 1

address = urlsplit(sys.argv[1] if len(sys.argv) > 1 else "ws://127.0.0.1:9090")
ros = Ros(address.hostname, address.port)
ros.run()
enable = Topic(ros, "/vehicle/enable", "std_msgs/Empty")
steering = Topic(ros, "/vehicle/steering/cmd", "ds_dbw_msgs/SteeringCmd")
ulc = Topic(ros, "/vehicle/ulc/cmd", "ds_dbw_msgs/UlcCmd")
step = Service(ros, "/furrow/step", "furrow_msgs/Step")
over = threading.Event()
wheel_deg = 0.0


def on_odometry(message):
    global wheel_deg
    pose = message["pose"]["pose"]
    yaw_rad = 2 * math.atan2(pose["orientation"]["z"], pose["orientation"]["w"])
    wheel_deg = 120 * (LANE_M - pose["position"]["y"]) - 900 * yaw_rad


Topic(ros, "/furrow/odom_measured", "nav_msgs/Odometry").subscribe(on_odometry)


def advance(steps):
    """The steps' reports arrive before the reply does. The call fails once the run has ended."""
    step.call(ServiceRequest({"steps": steps}), cycle, lambda _error: over.set())


def cycle(_reply):
    steering.publish(Message({"cmd": wheel_deg, "cmd_type": CMD_ANGLE, "enable": True}))
    ulc.publish(Message({"cmd": 3, "cmd_type": CMD_VELOCITY, "enable": True}))
    advance(2)


ros.on("close", lambda _connection: over.set())
enable.publish(Message())
advance(0)
over.wait()
ros.terminate()
