import { cos, log } from './elementary.ts';

/** MurmurHash3's finaliser: every input bit affects every output bit. */
export function avalanche(word: number): number {
  word = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  word = Math.imul(word ^ (word >>> 13), 0xc2b2ae35);
  return word ^ (word >>> 16);
}

export function hashText(text: string, hash = 1): number {
  for (let i = 0; i < text.length; i++) hash = avalanche(hash + text.charCodeAt(i));
  return hash;
}

/** Names one independent stream of random numbers. */
export function randomStream(seed: number, name: string): number {
  // Thirty bits, so that the engine holds it as a small integer on every platform.
  return hashText(name, avalanche(seed ^ 0x9e3779b9)) >> 2;
}

/**
 * Draw number `index` of a stream, uniform in (0, 1). A draw is a pure function of the two, so a stream has no
 * state to save, and skipping a draw does not shift the ones after it.
 */
export function uniform(stream: number, index: number): number {
  return ((avalanche(avalanche(index ^ stream) + stream) >>> 0) + 0.5) / 4294967296;
}

/** Draw number `index` of a stream, with mean 0 and deviation 1, by Box and Muller. */
export function normal(stream: number, index: number): number {
  return Math.sqrt(-2 * log(uniform(stream, 2 * index))) * cos(2 * Math.PI * uniform(stream, 2 * index + 1));
}
