"""Runs unchanged rclpy nodes as one of Furrow's programs.

The nodes keep the real rclpy: its executors, timers, parameters and message classes. Only the layer beneath those is
replaced (`layer`), by a graph inside this process (`graph`). Threads take turns (`turns`), and when all of them are
waiting, Furrow is asked to move time on (`dialogue`).
"""
