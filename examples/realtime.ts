// Changes into the lane 2 m to the left and holds 3 m/s, sending at 50 Hz as a controller on the vehicle would.
//   furrow serve resources/examples/bridge.jsonc
//   node examples/realtime.ts [ws://127.0.0.1:9090]
import { Ros, Topic } from 'roslib';

const LANE_M = 2;
const CMD_ANGLE = 2;
const CMD_VELOCITY = 1;

interface Odometry {
  pose: { pose: { position: { y: number }; orientation: { z: number; w: number } } };
}

const ros = new Ros({ url: process.argv[2] ?? 'ws://127.0.0.1:9090' });
const enable = new Topic({ ros, name: '/vehicle/enable', messageType: 'std_msgs/Empty' });
const steering = new Topic({ ros, name: '/vehicle/steering/cmd', messageType: 'ds_dbw_msgs/SteeringCmd' });
const ulc = new Topic({ ros, name: '/vehicle/ulc/cmd', messageType: 'ds_dbw_msgs/UlcCmd' });
let wheelDeg = 0;

new Topic<Odometry>({ ros, name: '/furrow/odom_measured', messageType: 'nav_msgs/Odometry' }).subscribe(({ pose }) => {
  const { position, orientation } = pose.pose;
  const yawRad = 2 * Math.atan2(orientation.z, orientation.w);
  wheelDeg = 120 * (LANE_M - position.y) - 900 * yawRad;
});

ros.on('connection', () => {
  enable.publish({});
  const timer = setInterval(() => {
    steering.publish({ cmd: wheelDeg, cmd_type: CMD_ANGLE, enable: true });
    ulc.publish({ cmd: 3, cmd_type: CMD_VELOCITY, enable: true });
  }, 20);
  ros.on('close', () => clearInterval(timer));
});
ros.on('error', () => {
  console.error('No connection. Is "furrow serve" running at that address?');
  process.exitCode = 1;
});
