/** What a log's stream is, going by its type or else its name. */
import type { StreamReport } from '../../protocol/logs.ts';
import { COMMAND_KINDS, COMMAND_TOPICS, isStreamed, NAMESPACE, type CommandKind } from '../../core/ros/commands.ts';
import { longType } from '../../core/ros/definitions.ts';
import { REPORTS } from '../../core/ros/reports.ts';
import type { LogStream } from './log.ts';

/** Each of ds_dbw's reports, by its path under the namespace. */
const REPORT_TOPICS = REPORTS.filter(({ topic }) => topic.startsWith(`${NAMESPACE}/`)).map(({ topic, type }) => ({
  path: topic.slice(NAMESPACE.length),
  type,
}));

/** Types that tell of something, and command nothing. */
const REPORT_TYPES =
  /^(?:(?:ds_dbw|dbw_\w+)_msgs\/(?!.*Cmd$)|sensor_msgs\/(?!.*Joy)|nav_msgs\/.*Odometry|(?:tf2|rosgraph|diagnostic)_msgs\/|(?:rcl|rosbag2)_interfaces\/)/;
const REPORT_NAMES = /\/report$|^\/(?:clock|tf|tf_static|rosout|diagnostics)$|^\/furrow\//;

/** Which ds_dbw command a stream carries. The type decides, so a remapped topic is still found. */
export function commandOf(stream: LogStream): { kind: CommandKind; namespace: string } | undefined {
  for (const kind of COMMAND_KINDS) {
    const namespace = namespaceOf(stream, COMMAND_TOPICS[kind]);
    if (namespace !== undefined) return { kind, namespace };
  }
  return undefined;
}

/** Which of ds_dbw's reports a stream carries, such as /system/report. One field of a report counts as that report. */
export function reportOf({ name, type }: LogStream): { path: string; namespace: string } | undefined {
  for (const topic of REPORT_TOPICS) {
    const namespace = namespaceOf({ name: name.replace(/\.[^/]*$/, ''), type }, topic);
    if (namespace !== undefined) return { path: topic.path, namespace };
  }
  return undefined;
}

export function roleOf(stream: LogStream): StreamReport['role'] {
  const kind = commandOf(stream)?.kind;
  if (kind) return isStreamed(kind) ? 'command' : 'request';
  const isReport = REPORT_TYPES.test(stream.type ?? '') || REPORT_NAMES.test(stream.name) || reportOf(stream);
  return isReport ? 'report' : 'other';
}

/** The type of the ds_dbw topic with this name, under any namespace. */
export function knownTypeOf(name: string): string | undefined {
  const topic = rooted(name).toLowerCase();
  return [...Object.values(COMMAND_TOPICS), ...REPORT_TOPICS].find(({ path }) => topic.endsWith(path))?.type;
}

export function rooted(name: string): string {
  return `/${name.replace(/^\/|\/$/g, '')}`;
}

function namespaceOf({ name, type }: LogStream, known: { path: string; type: string }): string | undefined {
  if (type !== null && longType(type) !== known.type) return undefined;
  const topic = rooted(name);
  if (topic.toLowerCase().endsWith(known.path)) return topic.slice(0, -known.path.length) || '/';
  return type?.startsWith('ds_dbw_msgs/') ? topic.slice(0, topic.lastIndexOf('/')) || '/' : undefined;
}
