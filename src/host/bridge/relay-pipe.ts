/**
 * Frames on the relay's standard input and output. Each is its length, in four bytes with the lowest first, and then
 * either a JSON object, or a topic, a zero byte and a message in CDR.
 */
import type { Readable, Writable } from 'node:stream';
import { MessageReader } from '@foxglove/rosmsg2-serialization';
import type { RosMessage } from '../../core/ros/commands.ts';
import { parseLooseJson } from '../ros/json.ts';
import { definitionsOf } from '../ros/parsed.ts';
import { TYPES } from './graph.ts';

const LENGTH_BYTES = 4;
const OPEN_BRACE = 0x7b;

/** Frames that are written in one turn of the event loop leave together, so a step's reports wake the relay once. */
export function writeFrame(pipe: Writable, frame: string | Uint8Array): void {
  if (!pipe.writable) return;
  if (!pipe.writableCorked) {
    pipe.cork();
    setImmediate(() => pipe.uncork());
  }
  const length = Buffer.allocUnsafe(LENGTH_BYTES);
  length.writeUInt32LE(Buffer.byteLength(frame));
  pipe.write(length);
  pipe.write(frame);
}

export function readFrames(pipe: Readable, take: (frame: Buffer) => void): void {
  let held: Buffer = Buffer.alloc(0);
  pipe.on('data', (chunk: Buffer) => {
    held = held.length === 0 ? chunk : Buffer.concat([held, chunk]);
    for (let end; held.length >= LENGTH_BYTES && held.length >= (end = LENGTH_BYTES + held.readUInt32LE());) {
      const frame = held.subarray(LENGTH_BYTES, end);
      held = held.subarray(end);
      take(frame);
    }
  });
}

const readers = new Map<string, MessageReader<RosMessage>>();

/** A frame as the rosbridge operation that would say the same. */
export function operationOf(frame: Buffer): RosMessage {
  if (frame[0] === OPEN_BRACE) return parseLooseJson(frame.toString()) as RosMessage;
  const end = frame.indexOf(0);
  const topic = frame.toString('utf8', 0, end);
  let reader = readers.get(topic);
  if (!reader) readers.set(topic, (reader = new MessageReader(definitionsOf(TYPES.get(topic)!))));
  try {
    return { op: 'publish', topic, msg: reader.readMessage(frame.subarray(end + 1)) };
  } catch {
    throw new Error(`${topic}: a message does not have the layout of ds_dbw_msgs here. Build its node again.`);
  }
}
