import { MessageWriter } from '@foxglove/rosmsg2-serialization';
import type { RosMessage } from './commands.ts';
import { definitionsOf } from './definitions.ts';

const writers = new Map<string, MessageWriter>();

/** A message of a known type as ROS 2 puts it on the wire. Missing fields are zero. */
export function serialize(type: string, message: RosMessage): Uint8Array {
  let writer = writers.get(type);
  if (!writer) writers.set(type, (writer = new MessageWriter(definitionsOf(type))));
  return writer.writeMessage(message);
}
