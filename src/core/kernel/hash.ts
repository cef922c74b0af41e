import { avalanche } from '../math/random.ts';
import type { Page } from './page.ts';

/** Two 32-bit multiply-rotate lanes. It detects divergence; it is no defence against forgery. */
class Hasher {
  high = 0x243f6a88;
  low = 0x13198a2e;

  add(word: number): void {
    const high = Math.imul(this.high ^ word, 0x9e3779b1);
    const low = Math.imul(this.low + word, 0x85ebca77);
    this.high = ((high << 13) | (high >>> 19)) ^ this.low;
    this.low = (low << 17) | (low >>> 15);
  }

  addNumber(value: number): void {
    // Engines choose the bits of a NaN freely, and both zeros are one value.
    if (Number.isNaN(value)) return this.add(0x7ff80000);
    bits.setFloat64(0, value + 0);
    this.add(bits.getInt32(0));
    this.add(bits.getInt32(4));
  }
}

const bits = new DataView(new ArrayBuffer(8));

/** Sixteen hexadecimal digits that are the same on every platform. */
export function hashState(words: readonly number[], pages: readonly Page[]): string {
  const hasher = new Hasher();
  for (const word of words) hasher.addNumber(word);
  for (const page of pages) {
    const { high, low } = (page.hash ??= hashPage(page));
    hasher.add(high);
    hasher.add(low);
  }
  const hex = (word: number): string => (avalanche(word) >>> 0).toString(16).padStart(8, '0');
  return hex(hasher.high) + hex(hasher.low);
}

function hashPage({ key, bytes }: Page): Hasher {
  const hasher = new Hasher();
  hasher.addNumber(key);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  for (let at = 0; at < view.byteLength; at += 4) hasher.add(view.getInt32(at, true));
  return hasher;
}
