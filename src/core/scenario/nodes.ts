/** The scenario keys of ROS 2 nodes that run in simulated time. */
import { z } from 'zod';
import { MAX_DURATION_S, MAX_LIST_LENGTH, quantity } from './fields.ts';
import { commandLine } from './program.ts';

const topic = z
  .string()
  .regex(/^(\/[A-Za-z_]\w*)+$/, { error: 'Give the whole name of a topic, with its first slash, as in "/cmd_vel".' });
const rosName = z.string().regex(/^[\w/~{}:]+$/, { error: 'Give a ROS name, as in "odom" or "/furrow/odom".' });

const input = z.strictObject({
  topic: topic.describe('Its whole name, after any remapping.'),
  atS: quantity(0, MAX_DURATION_S, 's', 'When it is first published.').default(0),
  rateHz: quantity(0.001, 1000, 'Hz', "Repeat it, until the topic's next input. Without this it goes once.").optional(),
  msg: z
    .record(z.string(), z.json())
    .default({})
    .describe('Its fields. Any other is zero, and a stamp is the present.'),
});

export type ScriptedInput = z.output<typeof input>;

export const nodeKeys = {
  nodes: z.array(commandLine).max(50).optional().describe('For rclpy: the commands of more nodes, to run beside it.'),
  remap: z
    .record(rosName, rosName)
    .optional()
    .describe('For rclpy: other names for topics, in every node, as in { "odom": "/furrow/odom_measured" }.'),
  inputs: z
    .array(input)
    .max(MAX_LIST_LENGTH)
    .optional()
    .describe('For rclpy: messages that the nodes need, and that neither they nor the vehicle publish.'),
  setup: z
    .string()
    .max(10_000)
    .optional()
    .describe('For rclpy: a setup.bash to source first, so that Furrow itself need not be started inside ROS.'),
};

export interface NodeCommand {
  /** The interpreter, with its options and any debugger. */
  readonly python: readonly string[];
  /** A file, `-m MODULE` or `ros2 run PACKAGE NAME`, and then its arguments. */
  readonly node: readonly string[];
}

const PYTHON = /(^|[\\/])python[\d.]*(\.exe)?$/;
const NOT_A_NODE = /^-(?!m$)|^(.*[\\/])?((ba|da|z)?sh|env|node|uv|pixi|conda|ros2)$/;

/** Null for a command in which no node can be found. Furrow runs only what it can keep off a real graph. */
export function splitNodeCommand(words: readonly string[]): NodeCommand | null {
  let at = Number(PYTHON.test(words[0]));
  while (at > 0 && /^-(?![cm]$)/.test(words[at])) at += /^-[WX]$/.test(words[at]) ? 2 : 1;
  if (words[at] === '-m' && words[at + 1] === 'debugpy') {
    at = words.findIndex((word, index) => index > at && (word === '-m' || word.endsWith('.py')));
    if (at < 0) return null;
  }
  const [python, node] = [at > 0 ? words.slice(0, at) : ['python3'], words.slice(at)];
  if (node[0] === 'ros2' && node[1] === 'run' && node.length >= 4) return { python, node };
  return node.length >= (node[0] === '-m' ? 2 : 1) && !NOT_A_NODE.test(node[0]) ? { python, node } : null;
}

type Keys = z.output<z.ZodObject<typeof nodeKeys>> & { command?: readonly string[] | undefined };

export function* nodeMistakes({ command, nodes = [], inputs = [] }: Keys): Generator<{
  path: (string | number)[];
  message: string;
}> {
  const message =
    'Name one Python node, as in ["python3", "node.py"] or ["ros2", "run", "my_package", "my_node"]. ' +
    'In place of a launch file or a shell, use controller.nodes and controller.setup, or the relay.';
  if (command?.[0] && !splitNodeCommand(command)) yield { path: ['controller', 'command'], message };
  for (const [index, each] of nodes.entries()) {
    if (!splitNodeCommand(each)) yield { path: ['controller', 'nodes', index], message };
  }
  const latestS = new Map<string, number>();
  for (const [index, { topic, atS }] of inputs.entries()) {
    if (atS < (latestS.get(topic) ?? 0)) {
      const early = `This comes before an input above it on ${topic}, at ${latestS.get(topic)} s. Put them in order.`;
      return yield { path: ['controller', 'inputs', index, 'atS'], message: early };
    }
    latestS.set(topic, atS);
  }
}
