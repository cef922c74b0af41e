/** The topics and services of the simulated vehicle. */
import { distance } from 'fastest-levenshtein';
import { didYouMean } from '../../core/suggest.ts';
import {
  BadMessage,
  COMMAND_KINDS,
  COMMAND_TOPICS,
  NAMESPACE,
  topicOf,
  type CommandKind,
} from '../../core/ros/commands.ts';
import { longType } from '../../core/ros/definitions.ts';
import { show } from '../../core/ros/check.ts';
import { REPORTS, ROSOUT } from '../../core/ros/reports.ts';
import type { Service } from './messages.ts';

export const NODE = '/furrow';

export const OUTPUTS: ReadonlyMap<string, string> = new Map(
  [...REPORTS, ROSOUT].map(({ topic, type }) => [topic, type]),
);

/** The real vehicle's other reports, which are of hardware that is not modelled. */
const UNMODELLED = new RegExp(
  `^${NAMESPACE}/((steering|brake|throttle|gear)/diag|steering/info|(steering|throttle)/offset|` +
    '(misc|turn_signal|remote)/report|gpio/.+/report|monitor/(report|throttle|steer_rate_debug)|gps/time|can_tx|' +
    'ecu_info|vin|battery|battery_traction|tire_pressures|driver_assist|eye_tracker|traffic_sign_info)$',
);

/** A controller written for the vehicle may subscribe to these, and so that is no mistake. They stay silent. */
export function isUnmodelled(topic: string): boolean {
  return UNMODELLED.test(topic);
}

interface Input {
  /** Null for one whose layout Furrow does not have. */
  readonly type: string | null;
  /** Null for one that the vehicle accepts and that moves nothing here. */
  readonly kind: CommandKind | null;
}

export const INPUTS: ReadonlyMap<string, Input> = new Map<string, Input>([
  ...COMMAND_KINDS.map((kind) => [topicOf(kind), { type: COMMAND_TOPICS[kind].type, kind }] as const),
  [`${NAMESPACE}/turn_signal/cmd`, { type: 'ds_dbw_msgs/msg/TurnSignalCmd', kind: null }],
  [`${NAMESPACE}/steering/calibrate`, { type: 'std_msgs/msg/Empty', kind: null }],
  ...['misc', 'monitor', 'gpio/gateway', 'gpio/shift', 'gpio/misc'].map(
    (name) => [`${NAMESPACE}/${name}/cmd`, { type: null, kind: null }] as const,
  ),
]);

export const TYPES: ReadonlyMap<string, string> = new Map([
  ...OUTPUTS,
  ...[...INPUTS].flatMap(([topic, { type }]) => (type === null ? [] : [[topic, type] as const])),
]);

export function serviceName(service: Service): string {
  return `${NODE}/${service}`;
}

/** Clients leave out the leading slash as often as not. */
export function absolute(name: unknown, what: 'topic' | 'service'): string {
  if (typeof name !== 'string' || name === '') throw new BadMessage(`"${what}" must be a name, not ${show(name)}.`);
  return name[0] === '/' ? name : `/${name}`;
}

/** The ds_dbw topic that took the place of one of dbw_polaris, such as /vehicle/steering_cmd. */
export function successorOf(topic: string): string | undefined {
  const renamed = topic.replace(/_(cmd|report)$/, '/$1');
  return renamed !== topic && TYPES.has(renamed) ? renamed : undefined;
}

/** A name within this many keystrokes of one of the vehicle's is a slip, and not a topic of the client's own. */
const SLIP_EDITS = 3;

/** Why a topic that is not one of `among` cannot be a client's own, or null if it can. Anyone may log to /rosout. */
export function mistakeIn(topic: string, among: ReadonlyMap<string, unknown>): BadMessage | null {
  const successor = successorOf(topic);
  if (successor) return new BadMessage(`${topic} belongs to the older dbw_polaris interface. Use ${successor}.`);
  if (topic === ROSOUT.topic || isUnmodelled(topic)) return null;
  if (OUTPUTS.has(topic)) return new BadMessage(`${topic} is published by the vehicle. Subscribe to it instead.`);
  const isOurs = [NAMESPACE, NODE].some((space) => topic.startsWith(`${space}/`));
  const isSlip = (known: string): boolean => distance(topic.slice(0, 200), known) <= SLIP_EDITS;
  if (!isOurs || ![...among.keys()].some(isSlip)) return null;
  return new BadMessage(`The vehicle has no topic ${show(topic)}. ${didYouMean(topic, among.keys())}`);
}

/** The vehicle's topic that this one is, but for its namespace. */
export function strayFrom(topic: string): string | undefined {
  const names = [NAMESPACE + topic, topic.replace(/^\/[^/]+/, NAMESPACE)];
  return names.find((name) => name !== topic && TYPES.has(name) && name.split('/').length > 3);
}

export function checkType(topic: string, claimed: unknown): void {
  const type = TYPES.get(topic);
  if (!type || !claimed || (typeof claimed === 'string' && longType(claimed) === type)) return;
  throw new BadMessage(`${topic} has the type ${type}, not ${show(claimed)}.`);
}
