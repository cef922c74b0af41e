/** The whole state as named readings. Inspecting changes nothing. */
import { Stream } from '../link/message.ts';
import { Command } from '../link/record.ts';
import { leaves } from '../kernel/tree.ts';
import * as reports from '../vehicle/reports.ts';
import { channelIndex, CHANNELS } from './channels.ts';
import type { Simulation } from './simulation.ts';

/** One line of the Inspector. */
export interface Reading {
  /** A channel's key, or a path into the state that begins with `state.`. */
  readonly key: string;
  readonly value: number | boolean | string;
  readonly unit: string;
}

/** The queue is listed to this depth. */
const MAX_LISTED_COMMANDS = 32;

/** A name ends in its unit. Longer endings come first. */
// prettier-ignore
const UNITS = Object.entries({
  RadPerS: 'rad/s', DegPerS: 'deg/s', Percent: '%', Mps2: 'm/s²', Mps: 'm/s', Rad: 'rad', Deg: 'deg', Rpm: 'rpm',
  Bar: 'bar', Steps: 'steps', Nm: 'N·m', Kg: 'kg', M2: 'm²', M: 'm', N: 'N', J: 'J', W: 'W', S: 's',
});

/** The parts of `state.`, each made only when it is asked for. */
const PARTS: Record<string, (sim: Simulation) => unknown> = {
  queue: ({ path }) =>
    path.holding
      .waiting()
      .slice(0, MAX_LISTED_COMMANDS)
      .map((id) => describeCommand(path, id)),
  command: ({ path }) => path.inbox,
  frame: ({ path }) => path.frames.frame,
  link: ({ path }) => ({ ...path.link.state, openCommands: path.commands.rows.length, overflows: path.overflows() }),
  buffer: ({ path }) => (path.holding === path.buffered ? path.buffered.describe() : {}),
  events: ({ log }) => ({ count: log.state.count, dropped: log.state.dropped }),
  controller: ({ path }) => path.controller.pilot.state,
  reports: ({ polaris }) => ({
    steering: reports.steeringReport(polaris),
    brake: reports.brakeReport(polaris),
    throttle: reports.throttleReport(polaris),
    gear: reports.gearReport(polaris),
    ulc: reports.ulcReport(polaris),
    system: reports.systemReport(polaris),
  }),
  vehicle: ({ polaris }) => polaris.state,
  farm: ({ farm }) => farm?.state ?? {},
};

export function inspect(sim: Simulation): Reading[] {
  const row = sim.channels();
  const readings: Reading[] = CHANNELS.map(({ key, unit, states }, i) => ({
    key,
    unit,
    value: states?.[row[i]] ?? row[i],
  }));
  for (const [name, part] of Object.entries(PARTS)) {
    for (const [key, value] of leaves(part(sim), `state.${name}`)) readings.push({ key, value, unit: unitOf(key) });
  }
  return readings;
}

export function read(sim: Simulation, key: string): number {
  const channel = channelIndex(key);
  if (channel >= 0) return sim.channels()[channel];
  const [root, name, ...path] = key.split(/[.[\]]+/).filter(Boolean);
  let node = root === 'state' && Object.hasOwn(PARTS, name) ? PARTS[name](sim) : undefined;
  for (const part of path) {
    node = node instanceof Object && Object.hasOwn(node, part) ? (node as Record<string, unknown>)[part] : undefined;
  }
  return typeof node === 'number' || typeof node === 'boolean' ? Number(node) : NaN;
}

function describeCommand({ commands }: Simulation['path'], id: number): object {
  if (id < commands.rows.first) return { repeatsCommandInForce: true };
  const cell = (column: number): number => commands.rows.cells[commands.rows.at(id) + column];
  const streams = cell(Command.streams);
  return {
    sequence: cell(Command.sequence),
    sentS: cell(Command.sentS),
    arrivedS: cell(Command.arrivedS),
    ...(streams & Stream.steering && { steering: cell(Command.steeringCmd) }),
    ...(streams & Stream.brake && { brake: cell(Command.brakeCmd) }),
    ...(streams & Stream.throttle && { throttle: cell(Command.throttleCmd) }),
    ...(streams & Stream.ulc && { ulc: cell(Command.ulcCmd) }),
  };
}

function unitOf(key: string): string {
  const name = key.replace(/(\.[xyz]|\[\d+\])$/, '');
  return UNITS.find(([ending]) => name.endsWith(ending))?.[1] ?? '';
}
