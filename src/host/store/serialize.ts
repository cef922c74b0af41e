/** JSON that also keeps typed arrays, NaN, the infinities and -0. A replay depends on every bit of its inputs. */

import { hash } from 'node:crypto';

const ARRAYS = { Float64Array, Float32Array, Int32Array, Uint32Array, Int16Array, Uint16Array, Int8Array, Uint8Array };

export function toText(value: unknown): string {
  return JSON.stringify(value, (_key, item: unknown) => {
    if (typeof item === 'number' && Object.is(item, -0)) return { $number: '-0' };
    if (typeof item === 'number' && !Number.isFinite(item)) return { $number: String(item) };
    if (!ArrayBuffer.isView(item)) return item;
    return { $array: item.constructor.name, base64: bytesOf(item).toString('base64') };
  });
}

export function fromText<Value>(text: string): Value {
  // A reviver is ten times slower, and most texts do not need one.
  return JSON.parse(text, text.includes('{"$') ? revive : undefined) as Value;
}

/** A short name for a value's contents. */
export function digest(value: unknown): string {
  return hash('sha256', toText(value)).slice(0, 12);
}

/** The same memory as a Buffer. */
export function bytesOf(view: ArrayBufferView): Buffer {
  return Buffer.from(view.buffer, view.byteOffset, view.byteLength);
}

/** A copy that owns its whole buffer, and so is aligned for any element. */
export function ownBuffer(bytes: Uint8Array): ArrayBuffer {
  return new Uint8Array(bytes).buffer;
}

function revive(_key: string, item: unknown): unknown {
  if (typeof item !== 'object' || item === null) return item;
  const { $number, $array, base64 } = item as Record<string, unknown>;
  if (typeof $number === 'string') return Number($number);
  if (typeof $array !== 'string' || typeof base64 !== 'string' || !Object.hasOwn(ARRAYS, $array)) return item;
  return new ARRAYS[$array as keyof typeof ARRAYS](ownBuffer(Buffer.from(base64, 'base64')));
}
