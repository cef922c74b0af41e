/**
 * A state's hash is the sum of a term for each number in it that is not zero, made from its name and its value. So
 * fields may be reordered, and one that a run never uses may be added, and the hash stands. It detects divergence; it
 * is no defence against forgery.
 */
import { avalanche, hashText } from '../math/random.ts';
import type { Page } from './page.ts';
import { isSequence, savesItself } from './tree.ts';

const bits = new DataView(new ArrayBuffer(8));

/** Two 32-bit lanes. */
class Sum {
  high = 0;
  low = 0;

  addTerm(name: number, upper: number, lower: number): void {
    const high = avalanche(avalanche(name ^ upper) + lower);
    this.high = (this.high + high) | 0;
    this.low = (this.low + avalanche(avalanche(high ^ upper) + name)) | 0;
  }

  addNumber(name: number, value: number): void {
    if (value === 0) return;
    // Engines choose the bits of a NaN freely.
    if (Number.isNaN(value)) return this.addTerm(name, 0x7ff80000, 0);
    bits.setFloat64(0, value);
    this.addTerm(name, bits.getInt32(0), bits.getInt32(4));
  }

  addTree(name: number, node: unknown): void {
    if (typeof node !== 'object') {
      this.addNumber(name, Number(node));
    } else if (savesItself(node)) {
      const words: number[] = [];
      node.save(words);
      this.addTree(name, words);
    } else if (isSequence(node)) {
      this.addNumber(name, node.length);
      for (let i = 0; i < node.length; i++) this.addTree(avalanche(name + i + 1), node[i]);
    } else {
      for (const key in node) this.addTree(avalanche(name ^ hashText(key)), (node as Record<string, unknown>)[key]);
    }
  }
}

/** Sixteen hexadecimal digits that are the same on every platform. */
export function hashState(state: object, pages: readonly Page[]): string {
  const sum = new Sum();
  sum.addTree(0, state);
  for (const page of pages) {
    const { high, low } = (page.hash ??= hashPage(page));
    sum.addTerm(0, high, low);
  }
  const hex = (word: number): string => (word >>> 0).toString(16).padStart(8, '0');
  return hex(sum.high) + hex(sum.low);
}

/** Pages are most of a state, so they get a cheaper chain of multiplies and rotations. */
function hashPage({ key, bytes }: Page): Sum {
  const sum = new Sum();
  sum.addNumber(0, key);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  for (let at = 0; at < view.byteLength; at += 4) {
    const word = view.getInt32(at, true);
    const high = Math.imul(sum.high ^ word, 0x9e3779b1);
    const low = Math.imul(sum.low + word + 1, 0x85ebca77);
    sum.high = ((high << 13) | (high >>> 19)) ^ sum.low;
    sum.low = (low << 17) | (low >>> 15);
  }
  return sum;
}
