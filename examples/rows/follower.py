"""Follows crop rows by pure pursuit, with an integrator against side slopes and steering offset."""

import math

import furrow

MAX_CURVATURE = 0.2  # 1/m, the most that drive-by-wire takes
BRAKING = 0.7  # m/s², on the way to the last point


def locate(a: furrow.Point, b: furrow.Point, pose: furrow.Pose) -> tuple[float, float]:
    """How far the vehicle is along the leg from a to b, and how far to the left of it."""
    heading = math.atan2(b.y - a.y, b.x - a.x)
    dx, dy = pose.x - a.x, pose.y - a.y
    return dx * math.cos(heading) + dy * math.sin(heading), dy * math.cos(heading) - dx * math.sin(heading)


def point_along(route: list[furrow.Point], leg: int, distance: float) -> furrow.Point:
    """The point that lies this far along the route from the start of a leg."""
    while distance > (length := math.dist(route[leg], route[leg + 1])) and leg + 2 < len(route):
        distance -= length
        leg += 1
    a, b = route[leg], route[leg + 1]
    return furrow.Point(a.x + (b.x - a.x) * distance / length, a.y + (b.y - a.y) * distance / length)


run = furrow.Run()
leg = 0
integral = 0.0

for cycle in run:
    pose, route, params = cycle.pose, run.route, run.params
    if pose is None:  # The first report is still crossing the link.
        continue

    along, cross_track = locate(route[leg], route[leg + 1], pose)
    while along >= (length := math.dist(route[leg], route[leg + 1])) and leg + 2 < len(route):
        leg += 1
        print(f"Passed waypoint {leg}, {cross_track:+.2f} m off the line")
        along, cross_track = locate(route[leg], route[leg + 1], pose)

    # Steer along the arc that meets the route one lookahead further on.
    target = point_along(route, leg, along + params["lookaheadM"])
    bearing = math.atan2(target.y - pose.y, target.x - pose.x) - pose.yaw
    arc = 2 * math.sin(bearing) / math.dist(target, pose[:2])
    integral += cross_track * cycle.speed * cycle.dt
    curvature = params["steerGain"] * arc - params["integralGain"] * integral

    to_go = length - along if leg + 2 == len(route) else math.inf
    cycle.curve(max(-MAX_CURVATURE, min(MAX_CURVATURE, curvature)))
    cycle.drive(min(params["speedMps"], math.sqrt(2 * BRAKING * max(0, to_go - 0.5))))
    cycle.signal(crossTrackM=cross_track, integralM2=integral)
    cycle.draw("target", target)
