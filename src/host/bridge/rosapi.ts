/** The rosapi services, by which clients and viewers learn the graph. */
import { didYouMean } from '../../core/suggest.ts';
import { BadMessage, type RosMessage } from '../../core/ros/commands.ts';
import { fullText, isKnownType, longType, shortType } from '../../core/ros/definitions.ts';
import { definitionsOf } from '../ros/parsed.ts';
import { show } from '../../core/ros/check.ts';
import { stampOf } from '../../core/ros/reports.ts';
import { INPUTS, NODE, OUTPUTS, serviceName, TYPES } from './graph.ts';
import { SERVICES } from './messages.ts';

/** What changes as a run goes on: its time, and the types of the clients' own topics. */
export interface Present {
  readonly timeS: number;
  readonly others: ReadonlyMap<string, string>;
}

interface Rosapi {
  /** The names of its arguments, for a client that gives them as a list. */
  readonly parameters?: readonly string[];
  answer(args: Readonly<Record<string, string>>, present: Present): RosMessage;
}

const topics = (types: ReadonlyMap<string, string>): RosMessage => ({
  topics: [...types.keys()],
  types: [...types.values()],
});
const services = (): string[] => [...SERVICES.map(serviceName), ...ROSAPI.keys()];

const ROSAPI: ReadonlyMap<string, Rosapi> = new Map(
  Object.entries<Rosapi>({
    topics: { answer: (_args, { others }) => topics(new Map([...TYPES, ...others])) },
    topics_and_raw_types: {
      answer: () => ({ ...topics(TYPES), typedefs_full_text: [...TYPES.values()].map(fullText) }),
    },
    topic_type: {
      parameters: ['topic'],
      answer: ({ topic }, { others }) => ({ type: TYPES.get(topic) ?? others.get(topic) ?? '' }),
    },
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
      answer(_args, { timeS }) {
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
export function callRosapi(name: string, args: unknown, present: Present): RosMessage {
  const service = ROSAPI.get(name);
  if (!service) throw new BadMessage(`There is no service ${show(name)}. ${didYouMean(name, services())}`);
  const named = (service.parameters ?? []).map((key, position) => {
    const value = argument(args, key, position);
    return [key, typeof value === 'string' ? value : ''] as const;
  });
  return service.answer(Object.fromEntries(named), present);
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
