import { Terminal } from '../../cli/program.fixture.ts';

const IMPORTS = `
import rclpy, sys, threading, time
from ds_dbw_msgs.msg import *
from nav_msgs.msg import Odometry
from std_msgs.msg import *
`;

/** A script with a node `node`, and `drive()` to command the vehicle. It spins after `body`, unless that has no end. */
export function nodeScript(body: string, name = 'mine'): string {
  return `${IMPORTS}
rclpy.init()
node = rclpy.create_node("${name}")
now = lambda: node.get_clock().now().nanoseconds / 1e9
ulc = node.create_publisher(UlcCmd, "/vehicle/ulc/cmd", 1)
drive = lambda speed=1.0: ulc.publish(UlcCmd(cmd=speed, cmd_type=1, enable=True))
${body}
rclpy.spin(node)
`;
}

/** A folder with a scenario whose first node is `mine.py`. */
export class NodeProject extends Terminal {
  readonly scenario: string;

  constructor(body: string, controller: object = {}, scenario: object = {}) {
    super();
    this.write('mine.py', nodeScript(body));
    this.scenario = this.write('scenario.json', {
      durationS: 1.2,
      ...scenario,
      controller: { kind: 'rclpy', command: ['python3', 'mine.py'], ...controller },
    });
  }

  run(...args: string[]): ReturnType<Terminal['json']> {
    return this.json('run', this.scenario, ...args);
  }

  /** What a run that must finish printed. */
  async printed(...args: string[]): Promise<string[]> {
    const { id, error } = await this.run(...args);
    if (error !== undefined) throw new Error(error);
    const lines: { text: string }[] = await this.json('show', id, '--log');
    return lines.map(({ text }) => text);
  }
}
