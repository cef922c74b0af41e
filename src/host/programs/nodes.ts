/** How ROS 2 nodes are started: inside `python/furrow/_nodes`, which speaks the protocol for them. */
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { MAX_SIGNALS } from '../../core/control/program/answer.ts';
import { COMMAND_KINDS, COMMAND_TOPICS, topicOf } from '../../core/ros/commands.ts';
import { REPORTS } from '../../core/ros/reports.ts';
import { splitNodeCommand } from '../../core/scenario/nodes.ts';
import { invocationOf, type Invocation } from './environment.ts';
import type { Launch, NodeLaunch } from './launch.ts';

/** The script must leave Furrow's pipes alone. */
const SOURCE_THEN_RUN = '. "$0" </dev/null >&2 && exec "$@"';

export function nodesInvocation({ command, cwd, limitS }: Launch, { others, remap, setup }: NodeLaunch): Invocation {
  const commands = [command, ...others].map((words) => splitNodeCommand(words)!);
  const order = {
    commands: commands.map(({ node }) => node),
    remap,
    limitS: limitS === Infinity ? 0 : limitS,
    maxSignals: MAX_SIGNALS,
    reports: Object.fromEntries(REPORTS.map(({ topic, type }) => [topic, type])),
    commandTopics: Object.fromEntries(COMMAND_KINDS.map((kind) => [topicOf(kind), COMMAND_TOPICS[kind].type])),
  };
  const shell = setup === undefined ? [] : ['bash', '-c', SOURCE_THEN_RUN, setupPath(setup, cwd)];
  const invocation = invocationOf([...shell, ...commands[0].python, '-m', 'furrow._nodes']);
  return { ...invocation, env: { ...invocation.env, FURROW_NODES: JSON.stringify(order) } };
}

function setupPath(setup: string, cwd: string): string {
  const path = resolve(cwd, setup.replace(/^~(?=\/)/, homedir()));
  if (existsSync(path)) return path;
  throw new Error(`There is no file ${path}. Mend controller.setup, or build the workspace.`);
}
