"""The same lane change in lockstep: as fast as the computer allows, and with the same result every time.

pip install roslibpy
furrow serve resources/examples/bridge.jsonc --set delivery=lockstep --set durationS=20
python examples/lockstep.py [ws://127.0.0.1:9090]
"""

import math
import sys
import threading

import roslibpy

LANE_M = 2
CMD_ANGLE = 2
CMD_VELOCITY = 1

ros = roslibpy.Ros(sys.argv[1] if len(sys.argv) > 1 else "ws://127.0.0.1:9090")
ros.run()
enable = roslibpy.Topic(ros, "/vehicle/enable", "std_msgs/Empty")
steering = roslibpy.Topic(ros, "/vehicle/steering/cmd", "ds_dbw_msgs/SteeringCmd")
ulc = roslibpy.Topic(ros, "/vehicle/ulc/cmd", "ds_dbw_msgs/UlcCmd")
step = roslibpy.Service(ros, "/furrow/step", "furrow_msgs/Step")
over = threading.Event()
wheel_deg = 0.0


def on_odometry(message):
    global wheel_deg
    pose = message["pose"]["pose"]
    yaw_rad = 2 * math.atan2(pose["orientation"]["z"], pose["orientation"]["w"])
    wheel_deg = 120 * (LANE_M - pose["position"]["y"]) - 900 * yaw_rad


roslibpy.Topic(ros, "/furrow/odom", "nav_msgs/Odometry").subscribe(on_odometry)


def cycle(_reply):
    """The reports of the two steps arrive before the reply does. The call fails once the run has ended."""
    steering.publish({"cmd": wheel_deg, "cmd_type": CMD_ANGLE, "enable": True})
    ulc.publish({"cmd": 3, "cmd_type": CMD_VELOCITY, "enable": True})
    step.call({"steps": 2}, cycle, lambda _error: over.set())


ros.on("close", lambda _connection: over.set())
enable.publish({})
step.call({"steps": 0}, cycle)
over.wait()
ros.terminate()
