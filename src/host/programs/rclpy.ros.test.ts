import { chmodSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Terminal } from '../../cli/program.fixture.ts';
import { DELIVERIES } from '../../core/scenario/schema.ts';
import { PACKAGE_ROOT } from '../installation.ts';
import { NodeProject, nodeScript } from './rclpy.fixture.ts';

const EXAMPLE = join(PACKAGE_ROOT, 'examples/ros/scenario.jsonc');
const DRIVES = 'node.create_timer(0.02, drive)\n';

describe('the example node', () => {
  it('finds its row, with one hash in five runs at once', async () => {
    const runs = await Promise.all([1, 2, 3, 4, 5].map(() => new Terminal().json('run', EXAMPLE)));
    expect(runs[0]).toMatchObject({ passed: true, program: { notes: [] } });
    expect(runs[0].vehicle.speedMps).toBeCloseTo(4, 0);
    expect(new Set(runs.map(({ stateHash }) => stateHash)).size).toBe(1);
  });

  it.each(DELIVERIES)("ends a branch with no change on its parent's hash, under %s delivery", async (delivery) => {
    const terminal = new Terminal();
    const parent = await terminal.json('run', EXAMPLE, '--set', `delivery=${delivery}`, '--set', 'durationS=13');
    expect(parent.distanceM ?? parent.vehicle.distanceM).toBeGreaterThan(25);
    const branch = await terminal.json('branch', parent.id, '--step', '1301');
    expect(branch).toMatchObject({ stateHash: parent.stateHash, program: parent.program });
    expect((await terminal.json('verify', branch.id)).verified).toBe(true);
  });

  it('has a parameter swept, whole numbers too, and each row is the single run', async () => {
    const terminal = new Terminal();
    const short = ['--set', 'durationS=4'];
    const rows = await terminal.json('sweep', EXAMPLE, ...short, '--vary', 'controller.params.lookahead=2,6.5');
    const single = await terminal.json('run', EXAMPLE, ...short, '--set', 'controller.params.lookahead=6.5');
    expect(rows[1].stateHash).toBe(single.stateHash);
    expect(rows[0].stateHash).not.toBe(single.stateHash);
  });

  it('takes a new parameter and new inputs in a branch', async () => {
    const terminal = new Terminal();
    const { id } = await terminal.json('run', EXAMPLE);
    const set = ['--set', 'controller.params.row_y=2', '--set', 'controller.inputs[1].msg.data=2'];
    const { vehicle, program } = await terminal.json('branch', id, '--step', '600', ...set);
    expect(program.notes).toEqual([]);
    expect(vehicle.speedMps).toBeCloseTo(2, 0);
    expect(vehicle.yM).toBeCloseTo(2, 0);
  });
});

describe('time', () => {
  it("is told by the node's own timers, which skip what a stall made them miss", async () => {
    const project = new NodeProject('node.create_timer(0.25, lambda: print(now()))', {
      stalls: [{ atS: 0.4, ms: 420 }],
    });
    expect(await project.printed()).toEqual(['0.25', '0.82', '1.0']);
  });

  it("passes in rclpy's sleeps and rates, and in its log's throttle", async () => {
    const project = new NodeProject(`
threading.Thread(target=rclpy.spin, args=(node,), daemon=True).start()
node.get_clock().sleep_for(rclpy.duration.Duration(seconds=0.03))
rate, logger = node.create_rate(10), node.get_logger().get_child("loop")
while rclpy.ok():
    rate.sleep()
    logger.warning(str(now()), throttle_duration_sec=0.45)`);
    expect(await project.printed()).toEqual(['[WARN] [mine.loop]: 0.53', '[WARN] [mine.loop]: 1.03']);
  });

  it('passes for a loop that only polls', async () => {
    const project = new NodeProject(`
node.create_timer(0.5, lambda: print(round(now(), 2)))
while True: rclpy.spin_once(node, timeout_sec=0)`);
    expect(await project.printed()).toEqual(['0.5', '1.0']);
  });

  it('wakes a node with no timer as each report arrives, a frame and the link after its stamp', async () => {
    const body = 'node.create_subscription(GearReport, "/vehicle/gear/report", lambda m: print(now()), 1)';
    const printed = await new NodeProject(body, {}, { link: { delayMs: 33 } }).printed();
    expect(printed.slice(0, 3)).toEqual(['0.033', '0.133', '0.233']);
  });

  it('overflows a queue to its depth while a callback sleeps', async () => {
    const project = new NodeProject(`
stamps = []
node.create_subscription(UlcReport, "/vehicle/ulc/report", lambda m: stamps.append(m.header.stamp.nanosec // 10**6), 3)
def nap():
    time.sleep(0.405)
    stamps.clear()
    napping.cancel()
napping = node.create_timer(0.5, nap)
node.create_timer(0.91, lambda: print(stamps))`);
    // Reports of 860, 880 and 900 ms go with the steps that end at 866, 883 and 900 ms.
    expect(await project.printed()).toEqual(['[866, 883, 900]']);
  });
});

describe('several nodes', () => {
  it('run in the order in which they were made, in one executor of many threads', async () => {
    const project = new NodeProject(`
from rclpy.executors import MultiThreadedExecutor
executor = MultiThreadedExecutor()
others = [rclpy.create_node(f"n{i}") for i in range(6)]
for each in others: each.create_timer(1, lambda name=each.get_name(): print(name))
for each in reversed(others): executor.add_node(each)
executor.spin()`);
    expect(await project.printed()).toEqual(['n0', 'n1', 'n2', 'n3', 'n4', 'n5']);
  });

  it('each import the modules that lie beside them, also later', async () => {
    const body = 'import config\ndef late(): import config; print(config.NAME)\nnode.create_timer(1, late)';
    const project = new NodeProject(body, { nodes: [['b/other.py']] });
    mkdirSync(join(project.folder, 'b'));
    project.write('b/other.py', nodeScript(body, 'other'));
    for (const folder of ['.', 'b']) project.write(`${folder}/config.py`, `NAME = "${folder}"`);
    expect((await project.printed()).sort()).toEqual(['.', 'b']);
  });

  it('each have their arguments and parameters, and talk by topics and services', async () => {
    const project = new NodeProject(
      `
from std_srvs.srv import Trigger
from rclpy.qos import DurabilityPolicy, QoSProfile
print("mine", node.declare_parameter("k", 0.5).value)
client = node.create_client(Trigger, "/planner/go")
client.wait_for_service()
future = client.call_async(Trigger.Request())
rclpy.spin_until_future_complete(node, future)
print(future.result().message)
latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
node.create_subscription(Float32, "/planner/goal", lambda m: print(m.data), latched)`,
      {
        nodes: [['ros2', 'run', 'farm', 'other', '--ros-args', '-r', '__ns:=/planner', '-p', 'word:=yes please']],
        params: { k: 1, other: { k: 2 } },
        setup: 'setup.bash',
      },
    );
    mkdirSync(join(project.folder, 'lib/farm'), { recursive: true });
    project.write('setup.bash', `export AMENT_PREFIX_PATH=${project.folder}:$AMENT_PREFIX_PATH`);
    const other = `
from std_srvs.srv import Trigger
from rclpy.qos import DurabilityPolicy, QoSProfile
print("other", node.declare_parameter("k", 0.5).value)
word = node.declare_parameter("word", "").value
node.create_service(Trigger, "go", lambda _, response: Trigger.Response(message=word))
goal = node.create_publisher(Float32, "goal", QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL))
goal.publish(Float32(data=0.1))`;
    chmodSync(project.write('lib/farm/other', `#!/usr/bin/python3${nodeScript(other, 'other')}`), 0o755);
    expect(await project.printed()).toEqual(['mine 1.0', 'other 2.0', 'yes please', String(Math.fround(0.1))]);
  });
});

it('makes signals of numeric topics, and keeps Infinity in both directions', async () => {
  const project = new NodeProject(
    `
from geometry_msgs.msg import Twist
twist, big = node.create_publisher(Twist, "cmd_vel", 1), node.create_publisher(Float64MultiArray, "map", 1)
message = Twist()
message.linear.x = 2.0
twist.publish(message)
message.linear.x = 3.0
big.publish(Float64MultiArray(data=[1.0] * 33))
node.create_subscription(BrakeReport, "/vehicle/brake/report", lambda m: print(m.limit_value), 1)
node.create_timer(0.02, lambda: ulc.publish(UlcCmd(cmd=5.0, cmd_type=1, enable=True, limit_accel=float("inf"))))`,
    { inputs: [{ topic: '/limit', msg: { data: 10 } }] },
    { measures: { x: { of: 'user.cmd_vel.linear.x + user.limit', by: 'last' } } },
  );
  expect((await project.printed())[0]).toBe('inf');
  expect((await project.json('show', '1')).measures.x).toBe(12);
  expect((await project.json('verify', '1')).verified).toBe(true);
  const { stdout } = await project.furrow('export', '1', '--channels', 'user.*', '--out', '-');
  expect(stdout).not.toContain('user.map');
});

describe('what has no effect is reported', () => {
  it('for topics, parameters, remaps and inputs', async () => {
    const project = new NodeProject(
      `
from rclpy.qos import qos_profile_sensor_data
node.declare_parameter("gain", 1.0)
node.create_subscription(Odometry, "odom", print, 1)
node.create_subscription(Bool, "/arm", print, 1)
node.create_subscription(Bool, "/vehicle/gear/report", print, 1)
node.create_publisher(SteeringCmd, "steering/cmd", 1)
node.create_publisher(BrakeCmd, "/vehicle/brake/cmd", qos_profile_sensor_data)`,
      { params: { gian: 2 }, remap: { pose: '/furrow/odom' }, inputs: [{ topic: '/arms' }] },
    );
    expect((await project.run()).program.notes).toEqual([
      expect.stringMatching(/gear\/report, mine hears nothing.*GearReport.*std_msgs\/msg\/Bool/),
      expect.stringMatching(/brake\/cmd, the vehicle hears nothing from mine.*best effort/),
      expect.stringMatching(/params\.gian has had no effect.*"gain"/),
      expect.stringContaining('add "/odom": "/furrow/odom_measured" to controller.remap'),
      expect.stringMatching(/Nothing publishes \/arm.*controller\.inputs/),
      expect.stringMatching(/no effect on \/arms.*Did you mean \/arm\?/),
      expect.stringContaining('add "/steering/cmd": "/vehicle/steering/cmd" to controller.remap'),
      expect.stringContaining('remapping pose:=/furrow/odom has had no effect'),
    ]);
  });

  it("for ROS's own arguments", async () => {
    const args = '--ros-args -p vv:=3.0 -r odm:=/x -r __ns:=/a --params-file p.yaml'.split(' ');
    const project = new NodeProject('node.declare_parameter("v", 1.0)', { command: ['mine.py', ...args] });
    project.write('p.yaml', 'mine:\n  ros__parameters:\n    v: 2.0\n');
    expect((await project.run()).program.notes).toEqual([
      expect.stringMatching(/vv in the arguments of mine has had no effect.*"v"/),
      expect.stringContaining('p.yaml has had no effect'),
      expect.stringContaining('odm:=/x has had no effect'),
    ]);
  });

  it('for QoS that DDS would not match, or that has run out', async () => {
    const project = new NodeProject(`
from rclpy.duration import Duration
from rclpy.qos import *
latched = dict(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
pairs = {
    "due": (1, QoSProfile(depth=1, deadline=Duration(seconds=1))),
    "lossy": (qos_profile_sensor_data, qos_profile_system_default),
    "old": (QoSProfile(lifespan=Duration(seconds=0.1), **latched), QoSProfile(**latched)),
    "kept": (QoSProfile(lifespan=Duration(seconds=0.3), **latched), QoSProfile(**latched)),
}
for topic, (offered, _) in pairs.items(): node.create_publisher(String, topic, offered).publish(String(data=topic))
time.sleep(0.2)
for topic, (_, asked) in pairs.items(): node.create_subscription(String, topic, lambda m: print(m.data), asked)`);
    expect(await project.printed()).toEqual(['kept']);
    const { notes } = (await project.json('show', '1')).program;
    expect(notes).toEqual([expect.stringMatching(/\/due.*deadline/), expect.stringMatching(/\/lossy.*best effort/)]);
  });

  it('for a callback that waits for its own executor', async () => {
    const body = `
from std_srvs.srv import Trigger
node.create_service(Trigger, "go", lambda _, response: response)
client = node.create_client(Trigger, "go")
def ask(): client.call(Trigger.Request())
node.create_timer(0.5, ask)`;
    const { program } = await new NodeProject(body, {}, { durationS: 2.1 }).run();
    expect(program.notes).toEqual([expect.stringMatching(/^At 2 s: A callback has kept[^]*in ask\n.*client\.call/)]);
  });

  it('for a branch that changes a parameter which is read only at the start', async () => {
    const body = 'speed = node.declare_parameter("speed", 1.0).value\nnode.create_timer(0.02, lambda: drive(speed))';
    const project = new NodeProject(body, { params: { speed: 2 } }, { durationS: 2 });
    const { id, stateHash } = await project.run();
    const branch = await project.json('branch', id, '--step', '60', '--set', 'controller.params.speed=3');
    expect(branch.stateHash).toBe(stateHash);
    expect(branch.program.notes).toEqual([expect.stringMatching(/speed has had no effect.*Run from the start/)]);
  });
});

describe('a failure', () => {
  it.each([
    ['def bad(): 1 / 0\nnode.create_timer(0.5, bad)', /\(0\.500 s\)[^]*mine\.py", line \d+, in bad[^]*ZeroDivision/],
    ['threading.Timer(0.25, lambda: [][0]).start()', /\(0\.250 s\)[^]*IndexError/],
    ['time.sleep(0.75)\nsys.exit()', /\(0\.750 s\)[^]*mine\.py has ended, and no node is left/],
    ['from rclpy.lifecycle import LifecycleNode\nLifecycleNode("x")', /cannot run a lifecycle node/],
    ['node.create_subscription(Float64, "/in", print, 1)', /inputs\[0\]\.msg\.date is not a field.*Use data/],
    ['node.create_subscription(Header, "/in2", print, 1)', /inputs\[1\]\.msg\.frame_id must be of the type string/],
  ])('names its cause: %s', async (body, cause) => {
    const inputs = [
      { topic: '/in', msg: { date: 1 } },
      { topic: '/in2', msg: { frame_id: 1 } },
    ];
    expect((await new NodeProject(body, { inputs }).run()).error).toMatch(cause);
  });

  it('shows the stack of a node that blocks', async () => {
    const body = 'import os\ndef stuck(): os.read(os.pipe()[0], 1)\nnode.create_timer(0.5, stuck)';
    const { error } = await new NodeProject(body, { answerLimitS: 6 }).run();
    expect(error).toMatch(/\(0\.500 s\).*A node is blocked[^]*mine\.py", line \d+, in stuck\n.*os\.read/);
  });
});

it('lets a script close its files when the run ends', async () => {
  const project = new NodeProject(`${DRIVES}
file = open("kept", "w")
try: rclpy.spin(node)
except KeyboardInterrupt: file.write(str(now()))
sys.exit()`);
  await project.run();
  expect(readFileSync(join(project.folder, 'kept'), 'utf8')).toBe('1.2');
});

it("calls a script's own handler of Ctrl-C when the run ends", async () => {
  const project = new NodeProject(
    'import signal\nsignal.signal(signal.SIGINT, lambda *_: (open("kept", "w").write("yes"), rclpy.shutdown()))',
  );
  await project.run();
  expect(readFileSync(join(project.folder, 'kept'), 'utf8')).toBe('yes');
});

it('gives a node that declares whatever it is given the type that its arguments have', async () => {
  const body = `
other = rclpy.create_node("other", automatically_declare_parameters_from_overrides=True)
print([each.value for each in other.get_parameters(["a", "b"])])`;
  const project = new NodeProject(body, { command: ['mine.py', '--ros-args', '-p', 'a:=0.0'], params: { a: 2, b: 2 } });
  expect(await project.printed()).toEqual([expect.stringContaining('add -p b:=0.0'), '[2.0, 2]']);
});

it('puts nothing on a real graph, even for a listener in its own domain', async () => {
  const listener = `
import rclpy, time
rclpy.init()
node = rclpy.create_node("listener")
time.sleep(1.5)
print("mine" in node.get_node_names(), node.count_publishers("/vehicle/ulc/cmd"))`;
  const project = new NodeProject(
    `import os, subprocess
drive()
print(node.context.get_domain_id(), os.environ["ROS_DOMAIN_ID"], "ROS_STATIC_PEERS" in os.environ)
subprocess.run([sys.executable, "listener.py"])`,
    { setup: 'setup.bash', answerLimitS: 60 },
  );
  project.write('listener.py', listener);
  project.write('setup.bash', 'export ROS_DOMAIN_ID=219 ROS_STATIC_PEERS=127.0.0.1 ROS_LOCALHOST_ONLY=0');
  // That it may see the node's name is no harm, and differs between releases.
  expect(await project.printed()).toEqual(['218 218 False', expect.stringMatching(/ 0$/)]);
});
