/**
 * Messages as ROS 2 puts them on the wire: a four-byte header, then little-endian fields, each aligned to its size.
 * Each type becomes a list of writers once. That is several times as fast as the library, which reads the definition
 * again for every message, and an hour's export has ten million.
 */
import type { RosMessage } from '../../core/ros/commands.ts';
import { definitionsOf, type Field } from './parsed.ts';

const HEADER = [0, 1, 0, 0];

/** Writes a value at an offset from the header's end, and returns the offset after it. Undefined is written as zero. */
type Writer<Value = never> = (value: Value | undefined, at: number) => number;

/** But for its lists, no type that Furrow speaks comes near this, once its strings are cut to MAX_STRING_BYTES. */
const ROOM_BYTES = 2 ** 16;
const MAX_STRING_BYTES = 2 ** 13;
let bytes = Buffer.from(HEADER);
let view: DataView;
grow();

function grow(): void {
  const larger = Buffer.alloc(2 * Math.max(bytes.length, ROOM_BYTES));
  larger.set(bytes);
  bytes = larger;
  view = new DataView(bytes.buffer, bytes.byteOffset + HEADER.length);
}

function align(at: number, size: number): number {
  while (at & (size - 1)) view.setUint8(at++, 0);
  return at;
}

const byte: Writer<number | boolean> = (value = 0, at) => (view.setUint8(at, Number(value)), at + 1);
const int16: Writer<number> = (value = 0, at) => (view.setInt16((at = align(at, 2)), value, true), at + 2);
const int32: Writer<number> = (value = 0, at) => (view.setInt32((at = align(at, 4)), value, true), at + 4);
const float32: Writer<number> = (value = 0, at) => (view.setFloat32((at = align(at, 4)), value, true), at + 4);
const float64: Writer<number> = (value = 0, at) => (view.setFloat64((at = align(at, 8)), value, true), at + 8);
const time: Writer<{ sec: number; nanosec: number }> = (value, at) => int32(value?.nanosec, int32(value?.sec, at));

/** Its length comes first, and counts a closing zero. */
const string: Writer<string> = (value, at) => {
  const start = align(at, 4) + 4;
  const length = value ? bytes.write(value, HEADER.length + start, MAX_STRING_BYTES) : 0;
  int32(length + 1, at);
  return byte(0, start + length);
};

/** Signed and unsigned integers have the same bits. */
// prettier-ignore
const PRIMITIVES: Readonly<Record<string, Writer>> = {
  bool: byte, int8: byte, uint8: byte, int16, uint16: int16, int32, uint32: int32, float32, float64, string, time,
};

const writers = new Map<string, Writer<RosMessage>>();

function writerOf(type: string): Writer<RosMessage> {
  let writer = writers.get(type);
  if (!writer) writers.set(type, (writer = messageWriter(type)));
  return writer;
}

function messageWriter(type: string): Writer<RosMessage> {
  const fields = definitionsOf(type)[0].definitions.filter(({ isConstant }) => !isConstant);
  // ROS 2 gives a message with no fields one byte.
  if (fields.length === 0) return (_message, at) => byte(0, at);
  const [names, parts] = [fields.map(({ name }) => name), fields.map(fieldWriter)];
  return (message, at) => {
    for (let i = 0; i < parts.length; i++) at = parts[i](message?.[names[i]] as never, at);
    return at;
  };
}

function fieldWriter({ type, isComplex, isArray, arrayLength }: Field): Writer {
  const item: Writer = isComplex ? writerOf(type) : PRIMITIVES[type];
  if (!isArray) return item;
  const list: Writer<readonly never[]> = (items = [], at) => {
    if (arrayLength === undefined) at = int32(items.length, at);
    for (let i = 0; i < (arrayLength ?? items.length); i++) {
      if (at + ROOM_BYTES > bytes.length) grow();
      at = item(i < items.length ? items[i] : undefined, at);
    }
    return at;
  };
  return list;
}

/** A message of a known type. Missing fields are zero. The result is valid until the next call. */
export function serializeBriefly(type: string, message: RosMessage): Uint8Array {
  const length = HEADER.length + writerOf(type)(message, 0);
  return new Uint8Array(bytes.buffer, bytes.byteOffset, length);
}

/** The same, as a copy to keep. */
export function serialize(type: string, message: RosMessage): Uint8Array {
  return serializeBriefly(type, message).slice();
}
