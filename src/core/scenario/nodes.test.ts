import { expect, it } from 'vitest';
import { noEffectWarnings } from './no-effect.ts';
import { splitNodeCommand } from './nodes.ts';
import { parseScenario } from './parse.ts';

const parse = (controller) =>
  parseScenario(JSON.stringify({ controller: { kind: 'rclpy', command: ['node.py'], ...controller } }));

it.each([
  ['./node.py --with python3', 'python3', './node.py --with python3'],
  ['/usr/bin/python3.10 -u -W ignore node.py -m x', '/usr/bin/python3.10 -u -W ignore', 'node.py -m x'],
  ['python3 -m farm.node config.py', 'python3', '-m farm.node config.py'],
  ['ros2 run farm node.py --ros-args', 'python3', 'ros2 run farm node.py --ros-args'],
  ['python3 -m debugpy --listen 5678 node.py', 'python3 -m debugpy --listen 5678', 'node.py'],
])('finds the node in %s', (command, python, node) => {
  expect(splitNodeCommand(command.split(' '))).toEqual({ python: python.split(' '), node: node.split(' ') });
});

it.each(['ros2 launch farm all.py', 'ros2 run farm', 'bash -c x', 'python3', 'python3 -c x', 'python3 -m'])(
  'refuses %s',
  (command) => {
    expect(() => parse({ command: command.split(' ') })).toThrow(/controller\.command.*Name one Python node/);
    expect(() => parse({ nodes: [command.split(' ')] })).toThrow(/controller\.nodes\[0\].*Name one Python node/);
  },
);

it('refuses inputs of a topic that are out of order', () => {
  const inputs = [2, 1, 1].map((atS, index) => ({ topic: index === 1 ? '/b' : '/a', atS }));
  expect(() => parse({ inputs })).toThrow(/inputs\[2\]\.atS.*on \/a, at 2 s/);
});

it('warns of a rate for nodes, of an input after the end, and of their keys for any other controller', () => {
  expect(noEffectWarnings(parse({ rateHz: 20 }))).toMatchObject([{ key: 'controller.rateHz' }]);
  const inputs = [{ topic: '/a', atS: 9000 }];
  expect(noEffectWarnings(parse({ inputs }))).toMatchObject([{ key: 'controller.inputs[0]' }]);
  expect(noEffectWarnings(parse({ kind: 'program', remap: { '~/a': '/b' } }))).toHaveLength(1);
});
