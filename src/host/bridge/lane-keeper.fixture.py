"""A node for the relay's test and benchmark. It holds 3 m/s, 2 m to the left, and prints what it hears as JSON."""

import json
import math
import sys
import time

import rclpy
from ds_dbw_msgs.msg import BrakeCmd, BrakeReport, SteeringCmd, UlcCmd
from nav_msgs.msg import Odometry
from rcl_interfaces.msg import Log
from rosidl_runtime_py.utilities import get_message
from std_msgs.msg import Bool, Empty, Float64
from std_srvs.srv import Trigger


def say(**what):
    print(json.dumps(what), flush=True)


def drive(node):
    heard = {}
    for name, kind, topic in [("odom", Odometry, "/furrow/odom"), ("enabled", Bool, "/vehicle/dbw_enabled")]:
        node.create_subscription(kind, topic, lambda message, name=name: heard.update({name: message}), 1)
    node.create_subscription(Log, "/rosout", lambda message: say(log=message.msg), 10)
    enable = node.create_publisher(Empty, "/vehicle/enable", 10)
    steering = node.create_publisher(SteeringCmd, "/vehicle/steering/cmd", 1)
    ulc = node.create_publisher(UlcCmd, "/vehicle/ulc/cmd", 1)
    brake = node.create_publisher(BrakeCmd, "/vehicle/brake/cmd", 1)
    error = node.create_publisher(Float64, "/debug/cte", 1)

    sent_s = math.inf

    def cycle():
        nonlocal sent_s
        if len(heard) < 2:
            return
        if not heard["enabled"].data:
            enable.publish(Empty())
        pose = heard["odom"].pose.pose
        wheel_deg = 120 * (2 - pose.position.y) - 1800 * math.atan2(pose.orientation.z, pose.orientation.w)
        steering.publish(SteeringCmd(cmd=wheel_deg, cmd_rate=math.inf, cmd_type=SteeringCmd.CMD_ANGLE, enable=True))
        ulc.publish(UlcCmd(cmd=3.0, cmd_type=UlcCmd.CMD_VELOCITY, enable=True))
        brake.publish(BrakeCmd(cmd=math.nan, cmd_type=BrakeCmd.CMD_NONE))
        error.publish(Float64(data=pose.position.y - 2))
        if (gap_s := time.monotonic() - sent_s) > 0.04:
            say(gapS=gap_s)
        sent_s = time.monotonic()

    node.create_timer(0.02, cycle)
    rclpy.spin(node)


def listen(node, types):
    """Reads one message of each topic and calls a service. It then stays subscribed, at no cost to itself."""
    heard = {}
    for topic, kind in types.items():
        node.create_subscription(get_message(kind), topic, lambda message, t=topic: heard.setdefault(t, message), 1)
    while len(heard) < len(types):
        rclpy.spin_once(node)
    brake = heard.get("/vehicle/brake/report", BrakeReport())
    say(heard=list(heard), limit=str(brake.limit_value), pressure=str(brake.pressure_cmd))
    for service in sys.stdin:
        client = node.create_client(Trigger, service.strip())
        client.wait_for_service()
        answer = client.call_async(Trigger.Request())
        rclpy.spin_until_future_complete(node, answer)
        say(success=answer.result().success, message=answer.result().message)


rclpy.init()
if sys.argv[1] == "drive":
    drive(rclpy.create_node("lane_keeper"))
else:
    listen(rclpy.create_node("listener"), json.loads(sys.argv[2]))
