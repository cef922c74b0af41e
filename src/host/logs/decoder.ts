/** Turns the bytes of a bag's messages into objects. */
import { zstdDecompressSync } from 'node:zlib';
import { parse } from '@foxglove/rosmsg';
import { MessageReader } from '@foxglove/rosmsg2-serialization';
import { COMMAND_TOPICS, type RosMessage } from '../ros/commands.ts';
import { definitionsOf } from '../ros/definitions.ts';
import { isObject, parseLooseJson } from '../ros/json.ts';
import { commandOf, type LogStream } from './log.ts';

export type Decoder = (bytes: Uint8Array) => RosMessage;

const MAX_COMMAND_BYTES = 2 ** 20;

/** Older versions of ds_dbw lack up to this many one-byte fields at the end of a command. */
const NEWER_FIELD_BYTES = 2;

export function isZstd(bytes: Uint8Array): boolean {
  return bytes[0] === 0x28 && bytes[1] === 0xb5 && bytes[2] === 0x2f && bytes[3] === 0xfd;
}

/**
 * Layouts differ between versions of ds_dbw, so the bag's own `schema` text comes first, and ours stands in for a
 * missing one. Nothing is parsed until a message is asked for.
 */
export function createDecoder(stream: LogStream, encoding: string, schema: string | null): Decoder {
  let decode: Decoder | undefined;
  return (bytes) => {
    decode ??= encoding === 'json' ? decodeJson : cdrDecoder(stream, encoding, schema);
    // `ros2 bag record --compression-mode message` compresses each message by itself.
    return decode(isZstd(bytes) ? zstdDecompressSync(bytes, { maxOutputLength: MAX_COMMAND_BYTES }) : bytes);
  };
}

function cdrDecoder(stream: LogStream, encoding: string, schema: string | null): Decoder {
  if (encoding !== 'cdr') throw new Error(`Its encoding is "${encoding}", not cdr or json.`);
  const type = stream.type ?? COMMAND_TOPICS[commandOf(stream)?.kind ?? 'enable'].type;
  const reader = new MessageReader<RosMessage>(schema ? parse(schema, { ros2: true }) : definitionsOf(type));
  return (bytes) => reader.readMessage(schema ? bytes : Buffer.concat([bytes, Buffer.alloc(NEWER_FIELD_BYTES)]));
}

function decodeJson(bytes: Uint8Array): RosMessage {
  const message = parseLooseJson(new TextDecoder().decode(bytes));
  if (!isObject(message)) throw new Error('It is not a JSON object.');
  return message;
}
