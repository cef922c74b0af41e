"""Changes into the lane 2 m to the left and holds 3 m/s, sending at 50 Hz as a controller on the vehicle would.

pip install roslibpy
furrow serve resources/examples/bridge.jsonc
python examples/realtime.py [ws://127.0.0.1:9090]
"""

import math
import sys
import threading
import time
from urllib.parse import urlsplit

from roslibpy import Message, Ros, Topic

LANE_M = 2
CMD_ANGLE = 2
CMD_VELOCITY = 1

address = urlsplit(sys.argv[1] if len(sys.argv) > 1 else "ws://127.0.0.1:9090")
ros = Ros(address.hostname, address.port)
ros.run()
enable = Topic(ros, "/vehicle/enable", "std_msgs/Empty")
steering = Topic(ros, "/vehicle/steering/cmd", "ds_dbw_msgs/SteeringCmd")
ulc = Topic(ros, "/vehicle/ulc/cmd", "ds_dbw_msgs/UlcCmd")
over = threading.Event()
wheel_deg = 0.0


def on_odometry(message):
    global wheel_deg
    pose = message["pose"]["pose"]
    yaw_rad = 2 * math.atan2(pose["orientation"]["z"], pose["orientation"]["w"])
    wheel_deg = 120 * (LANE_M - pose["position"]["y"]) - 900 * yaw_rad


def on_log(message):
    print(message["msg"])
    if message["msg"] == "The run has ended.":
        over.set()


Topic(ros, "/rosout", "rcl_interfaces/Log").subscribe(on_log)
Topic(ros, "/furrow/odom_measured", "nav_msgs/Odometry").subscribe(on_odometry)
enable.publish(Message())
due = time.monotonic()
while ros.is_connected and not over.is_set():
    steering.publish(Message({"cmd": wheel_deg, "cmd_type": CMD_ANGLE, "enable": True}))
    ulc.publish(Message({"cmd": 3, "cmd_type": CMD_VELOCITY, "enable": True}))
    due += 0.02
    time.sleep(max(0, due - time.monotonic()))
ros.terminate()
