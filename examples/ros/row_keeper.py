"""An ordinary ROS 2 node, which knows nothing of Furrow. It keeps to a row that runs east, at the speed it is told."""

from __future__ import annotations

import math

import rclpy
from ds_dbw_msgs.msg import SteeringCmd, UlcCmd
from nav_msgs.msg import Odometry
from rclpy.node import Node
from std_msgs.msg import Float64

PERIOD = 0.02  # s
MAX_CURVATURE = 0.2  # 1/m, the most that drive-by-wire takes


class RowKeeper(Node):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("row_keeper")
        self.declare_parameters("", [("row_y", 0.0), ("gain", 0.1), ("integral_gain", 0.005), ("lookahead", 4.0)])
        self.odometry: Odometry | None = None
        self.speed = 0.0
        self.integral = 0.0

        self.create_subscription(Odometry, "odom", self.take_odometry, 1)
        self.create_subscription(Float64, "target_speed", self.take_speed, 1)
        self.steering = self.create_publisher(SteeringCmd, "/vehicle/steering/cmd", 1)
        self.ulc = self.create_publisher(UlcCmd, "/vehicle/ulc/cmd", 1)
        self.offset = self.create_publisher(Float64, "/debug/offset_m", 1)
        self.create_timer(PERIOD, self.control)

    def take_odometry(self, message: Odometry) -> None:
        self.odometry = message

    def take_speed(self, message: Float64) -> None:
        if message.data != self.speed:
            self.get_logger().info(f"Going at {message.data} m/s")
        self.speed = message.data

    def control(self) -> None:
        if self.odometry is None:
            return
        row_y, gain, integral_gain, lookahead = (
            each.value for each in self.get_parameters(["row_y", "gain", "integral_gain", "lookahead"])
        )
        pose = self.odometry.pose.pose
        offset = pose.position.y - row_y
        yaw = 2 * math.atan2(pose.orientation.z, pose.orientation.w)
        self.integral += offset * PERIOD
        curvature = -gain * (offset + lookahead * math.sin(yaw)) - integral_gain * self.integral
        curvature = max(-MAX_CURVATURE, min(MAX_CURVATURE, curvature))

        self.steering.publish(SteeringCmd(cmd=curvature, cmd_type=SteeringCmd.CMD_CURVATURE, enable=True))
        self.ulc.publish(UlcCmd(cmd=self.speed, cmd_type=UlcCmd.CMD_VELOCITY, enable=True))
        self.offset.publish(Float64(data=offset))


if __name__ == "__main__":
    rclpy.init()
    rclpy.spin(RowKeeper())
