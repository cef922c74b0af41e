/** What the relay is started with, and what the user is told about that. */
import { fieldsOf } from '../../core/ros/definitions.ts';
import { ROSOUT, ROUTE } from '../../core/ros/reports.ts';
import { listed } from '../../core/wording.ts';
import { INPUTS, NODE, OUTPUTS, serviceName } from './graph.ts';
import { SERVICES } from './messages.ts';

/** The relay's first word. */
export type Greeting =
  | Ready
  | { readonly op: 'missing'; readonly module: string; readonly reason: string; readonly python: string }
  | { readonly op: 'unconfinable'; readonly middleware: string };

export interface Ready {
  readonly op: 'ready';
  /** Its ROS 2 is Iron or later, which has ROS_AUTOMATIC_DISCOVERY_RANGE. */
  readonly hasRange: boolean;
  /** Topics whose type has other fields in the user's ds_dbw_msgs, and those whose type is not there. */
  readonly translated: readonly string[];
  readonly absent: readonly string[];
}

/** Each can name another computer, whatever else is set. */
const WIDENING = [
  'ROS_STATIC_PEERS',
  'ROS_DISCOVERY_SERVER',
  'CYCLONEDDS_URI',
  'FASTRTPS_DEFAULT_PROFILES_FILE',
  'FASTDDS_DEFAULT_PROFILES_FILE',
  'NDDS_DISCOVERY_PEERS',
];

/** Humble obeys the first setting and later releases the second. Both are set, so that no guess at the release matters. */
export function confined(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const kept = Object.entries(env).filter(([name]) => !WIDENING.includes(name));
  return { ...Object.fromEntries(kept), ROS_LOCALHOST_ONLY: '1', ROS_AUTOMATIC_DISCOVERY_RANGE: 'LOCALHOST' };
}

const QOS: Readonly<Record<string, object>> = {
  '/clock': { depth: 10 },
  [ROUTE.topic]: { depth: 1, latched: true },
  [ROSOUT.topic]: { depth: 1000, latched: true, lifespanS: 10 },
};

/** As on the vehicle, all is reliable. Queues hold 1 command, 10 of enable or disable, and 2 reports. */
export function planOf(isConfined: boolean): object {
  const entry = (topic: string, type: string, depth: number): object => {
    const fields = fieldsOf(type).map(({ name }) => name);
    return { topic, type, fields, depth, latched: false, lifespanS: 0, ...QOS[topic] };
  };
  return {
    node: NODE.slice(1),
    confined: isConfined,
    outputs: [...OUTPUTS].map(([topic, type]) => entry(topic, type, 2)),
    inputs: [...INPUTS].flatMap(([topic, { type, kind }]) =>
      kind ? entry(topic, type!, kind === 'enable' || kind === 'disable' ? 10 : 1) : [],
    ),
    services: SERVICES.map(serviceName),
  };
}

const RESTART = 'then start Furrow from that terminal';

export function whyUnready(greeting: Exclude<Greeting, Ready>, env: NodeJS.ProcessEnv): string {
  if (greeting.op === 'unconfinable') {
    return `The relay cannot keep ${greeting.middleware} on this computer. Set RMW_IMPLEMENTATION to Fast DDS or Cyclone DDS, or set bridge.relay to "network" if no real vehicle is in reach.`;
  }
  const { module, reason, python } = greeting;
  if (module.startsWith('ds_dbw_msgs'))
    return `The relay found ROS 2, but not ds_dbw_msgs. Install it, or source the workspace that has it, ${RESTART}.`;
  if (!env.AMENT_PREFIX_PATH)
    return `The relay needs ROS 2, which is not sourced. Run "source /opt/ros/jazzy/setup.bash", or your release's, ${RESTART}.`;
  if (/_(msgs|srvs)\b/.test(module)) return `The relay needs the ROS 2 package ${module.split('.')[0]}. Install it.`;
  return `ROS 2 is sourced, but ${python} cannot load it (${reason.split('\n')[0]}). Put the Python that ROS 2 was built for first on the PATH, which is usually /usr/bin/python3.`;
}

export function addressOf(isConfined: boolean, env: NodeJS.ProcessEnv): string {
  return `ROS 2 domain ${env.ROS_DOMAIN_ID || 0}${isConfined ? ' on localhost' : ''}`;
}

/** `env` is the user's own, before it was confined. */
export function notesOn(
  { hasRange, translated, absent }: Ready,
  isConfined: boolean,
  env: NodeJS.ProcessEnv,
): string[] {
  const settings = [
    ...(isConfined ? [hasRange ? 'ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST' : 'ROS_LOCALHOST_ONLY=1'] : []),
    `ROS_DOMAIN_ID=${env.ROS_DOMAIN_ID || 0}`,
  ];
  const ignored = isConfined ? WIDENING.filter((name) => env[name]) : [];
  const unset = ignored.length > 0 ? `; unset ${ignored.join(' ')}` : '';
  const version = 'Your ds_dbw_msgs is not 2.3.11';
  return [
    `Before you start a node, run: export ${settings.join(' ')}${unset}`,
    'The run is recorded, not repeatable: it replays and verifies, but your nodes will not drive it the same way twice.',
    ...(translated.length > 0 ? [`${version}, so fields are matched by name on ${listed(translated)}.`] : []),
    ...(absent.length > 0 ? [`${version}, and has no type for ${listed(absent)}.`] : []),
  ];
}
