/** Turns the bytes of a bag's messages into objects. */
import { zstdDecompressSync } from 'node:zlib';
import { parse } from '@foxglove/rosmsg';
import { MessageReader } from '@foxglove/rosmsg2-serialization';
import type { RosMessage } from '../../core/ros/commands.ts';
import { isKnownType } from '../../core/ros/definitions.ts';
import { definitionsOf } from '../ros/parsed.ts';
import { parseLooseJson } from '../ros/json.ts';
import { isObject } from '../../core/ros/check.ts';
import { LIMITS } from './limits.ts';
import type { LogStream } from './log.ts';
import { knownTypeOf } from './streams.ts';

export type Decoder = (bytes: Uint8Array) => RosMessage;

/** Each level of nesting can make an object of every byte. */
const MAX_TYPES = 64;

/** Older versions of ds_dbw lack up to this many one-byte fields at the end of a command. */
const NEWER_FIELD_BYTES = 2;

export function isZstd(bytes: Uint8Array): boolean {
  return bytes[0] === 0x28 && bytes[1] === 0xb5 && bytes[2] === 0x2f && bytes[3] === 0xfd;
}

/**
 * Layouts differ between versions of ds_dbw, so the bag's own `schema` text comes first, and ours stands in for a
 * missing one. Nothing is parsed until a message is asked for.
 */
export function createDecoder(stream: LogStream, encoding: string, schema: Uint8Array | null): Decoder {
  let decode: Decoder | undefined;
  return (bytes) => {
    try {
      decode ??= encoding === 'json' ? decodeJson : cdrDecoder(stream, encoding, schema);
    } catch (error) {
      decode = () => {
        throw error;
      };
    }
    checkSize(bytes, 'It');
    // `ros2 bag record --compression-mode message` compresses each message by itself.
    return decode(isZstd(bytes) ? zstdDecompressSync(bytes, { maxOutputLength: LIMITS.decodedBytes }) : bytes);
  };
}

function cdrDecoder(stream: LogStream, encoding: string, schema: Uint8Array | null): Decoder {
  if (encoding !== 'cdr') throw new Error(`Its encoding is "${encoding.slice(0, 40)}", not cdr or json.`);
  if (schema?.length) {
    const reader = new MessageReader<RosMessage>(parseSchema(schema));
    return (bytes) => reader.readMessage(bytes);
  }
  const type = stream.type ?? knownTypeOf(stream.name) ?? '';
  if (!isKnownType(type)) throw new Error('The bag has no schema for it.');
  const reader = new MessageReader<RosMessage>(definitionsOf(type));
  return (bytes) => reader.readMessage(Buffer.concat([bytes, Buffer.alloc(NEWER_FIELD_BYTES)]));
}

function parseSchema(schema: Uint8Array): ReturnType<typeof parse> {
  checkSize(schema, 'Its schema');
  const types = parse(new TextDecoder().decode(schema), { ros2: true });
  if (types.length > MAX_TYPES) throw new Error(`Its schema has more than ${MAX_TYPES} types, which is the limit.`);
  // A field of no bytes could be repeated without end.
  if (types.some(({ definitions }) => definitions.some(({ arrayLength }) => arrayLength === 0))) {
    throw new Error('Its schema has an array of length 0.');
  }
  return types;
}

function checkSize(bytes: Uint8Array, subject: string): void {
  if (bytes.length <= LIMITS.decodedBytes) return;
  throw new Error(`${subject} takes more than ${LIMITS.decodedBytes / 1024} kB, which is the limit.`);
}

function decodeJson(bytes: Uint8Array): RosMessage {
  const message = parseLooseJson(new TextDecoder().decode(bytes));
  if (!isObject(message)) throw new Error('It is not a JSON object.');
  return message;
}
