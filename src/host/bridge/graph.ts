/** The topics and services of the simulated vehicle, and the rosapi services that describe them. */
import { didYouMean } from '../../core/suggest.ts';
import {
  BadMessage,
  COMMAND_KINDS,
  COMMAND_TOPICS,
  NAMESPACE,
  topicOf,
  type CommandKind,
  type RosMessage,
} from '../ros/commands.ts';
import { definitionsOf, fullText, isKnownType, longType, shortType } from '../ros/definitions.ts';
import { show } from '../ros/json.ts';
import { REPORTS, ROSOUT, stampOf } from '../ros/reports.ts';
import { SERVICES, type Service } from './messages.ts';

const NODE = '/furrow';

export const OUTPUTS: ReadonlyMap<string, string> = new Map(
  [...REPORTS, ROSOUT].map(({ topic, type }) => [topic, type]),
);

/** The real vehicle's other reports, which are of hardware that is not modelled. */
const UNMODELLED = new RegExp(
  `^${NAMESPACE}/((steering|brake|throttle|gear)/diag|steering/info|(steering|throttle)/offset|` +
    '(misc|turn_signal|remote)/report|(monitor|gpio)/.+|ecu_info|vin|battery|tire_pressures)$',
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
  [`${NAMESPACE}/misc/cmd`, { type: null, kind: null }],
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

export function unknownTopic(topic: string, among: ReadonlyMap<string, unknown>): BadMessage {
  const successor = successorOf(topic);
  if (successor) return new BadMessage(`${topic} belongs to the older dbw_polaris interface. Use ${successor}.`);
  if (OUTPUTS.has(topic)) return new BadMessage(`${topic} is published by the vehicle. Subscribe to it instead.`);
  return new BadMessage(`The vehicle has no topic ${show(topic)}. ${didYouMean(topic, among.keys())}`);
}

export function checkType(topic: string, claimed: unknown): void {
  const type = TYPES.get(topic);
  if (!type || !claimed || (typeof claimed === 'string' && longType(claimed) === type)) return;
  throw new BadMessage(`${topic} has the type ${type}, not ${show(claimed)}.`);
}

interface Rosapi {
  /** The names of its arguments, for a client that gives them as a list. */
  readonly parameters?: readonly string[];
  answer(args: Readonly<Record<string, string>>, timeS: number): RosMessage;
}

const topics = (): RosMessage => ({ topics: [...TYPES.keys()], types: [...TYPES.values()] });
const services = (): string[] => [...SERVICES.map(serviceName), ...ROSAPI.keys()];

const ROSAPI: ReadonlyMap<string, Rosapi> = new Map(
  Object.entries<Rosapi>({
    topics: { answer: topics },
    topics_and_raw_types: { answer: () => ({ ...topics(), typedefs_full_text: [...TYPES.values()].map(fullText) }) },
    topic_type: { parameters: ['topic'], answer: ({ topic }) => ({ type: TYPES.get(topic) ?? '' }) },
    topics_for_type: {
      parameters: ['type'],
      answer: ({ type }) => ({ topics: [...TYPES.keys()].filter((topic) => TYPES.get(topic) === longType(type)) }),
    },
    nodes: { answer: () => ({ nodes: [NODE] }) },
    node_details: {
      parameters: ['node'],
      answer: ({ node }) =>
        node === NODE
          ? { subscribing: [...INPUTS.keys()], publishing: [...OUTPUTS.keys()], services: services() }
          : { subscribing: [], publishing: [], services: [] },
    },
    services: { answer: () => ({ services: services() }) },
    service_type: { parameters: ['service'], answer: ({ service }) => ({ type: serviceType(service) }) },
    publishers: { parameters: ['topic'], answer: ({ topic }) => ({ publishers: OUTPUTS.has(topic) ? [NODE] : [] }) },
    subscribers: { parameters: ['topic'], answer: ({ topic }) => ({ subscribers: INPUTS.has(topic) ? [NODE] : [] }) },
    message_details: { parameters: ['type'], answer: ({ type }) => ({ typedefs: typedefs(type) }) },
    get_time: {
      // roslibpy 1.8 reads the ROS 1 names.
      answer(_args, timeS) {
        const { sec, nanosec } = stampOf(timeS);
        return { time: { sec, nanosec, secs: sec, nsecs: nanosec } };
      },
    },
    get_ros_version: { answer: () => ({ version: 2, distro: 'furrow' }) },
    get_param_names: { answer: () => ({ names: [] }) },
    get_param: {
      parameters: ['name', 'default_value'],
      answer: (args) => ({ value: args.default_value || 'null', successful: true, reason: '' }),
    },
  }).map(([name, service]) => [`/rosapi/${name}`, service]),
);

/** Throws BadMessage for a service that does not exist. */
export function callRosapi(name: string, args: unknown, timeS: number): RosMessage {
  const service = ROSAPI.get(name);
  if (!service) throw new BadMessage(`There is no service ${show(name)}. ${didYouMean(name, services())}`);
  const named = (service.parameters ?? []).map((key, position) => {
    const value = argument(args, key, position);
    return [key, typeof value === 'string' ? value : ''] as const;
  });
  return service.answer(Object.fromEntries(named), timeS);
}

/** Arguments come as an object, as a list, or not at all. */
export function argument(args: unknown, name: string, position: number): unknown {
  return Array.isArray(args) ? args[position] : (args as RosMessage | null | undefined)?.[name];
}

function serviceType(name: string): string {
  const pascal = name.replace(/^.*\//, '_').replace(/_(.)/g, (_match, letter: string) => letter.toUpperCase());
  if (ROSAPI.has(name)) return `rosapi_msgs/srv/${pascal}`;
  if (name === serviceName('step')) return 'furrow_msgs/srv/Step';
  return services().includes(name) ? 'std_srvs/srv/Trigger' : '';
}

function typedefs(type: string): RosMessage[] {
  if (!isKnownType(type)) return [];
  return definitionsOf(type).map(({ name = shortType(type), definitions }) => {
    const fields = definitions.filter(({ isConstant }) => !isConstant);
    const constants = definitions.filter(({ isConstant }) => isConstant);
    return {
      type: name,
      fieldnames: fields.map((field) => field.name),
      fieldtypes: fields.map((field) => field.type),
      fieldarraylen: fields.map((field) => (field.isArray ? (field.arrayLength ?? 0) : -1)),
      examples: fields.map(() => ''),
      constnames: constants.map((constant) => constant.name),
      constvalues: constants.map((constant) => constant.valueText),
    };
  });
}
