import type { SelfSaving } from './tree.ts';

/** Three UTF-16 units fit a word exactly. */
const UNITS = 3;
const RADIX = 0x10000;

/** State that is not numbers, such as names or messages. A snapshot has it as JSON, so keep it out of hashed parts. */
export class Kept<Value> implements SelfSaving {
  value: Value;

  constructor(value: Value) {
    this.value = value;
  }

  save(words: number[]): void {
    const text = JSON.stringify(this.value);
    const unit = (at: number): number => (at < text.length ? text.charCodeAt(at) : 0x20);
    words.push(Math.ceil(text.length / UNITS));
    for (let at = 0; at < text.length; at += UNITS)
      words.push(unit(at) + RADIX * (unit(at + 1) + RADIX * unit(at + 2)));
  }

  load(next: () => number): void {
    let text = '';
    for (let count = next(); count > 0; count--) {
      const word = next();
      text += String.fromCharCode(word, word / RADIX, word / RADIX / RADIX);
    }
    this.value = JSON.parse(text) as Value;
  }
}
