import { loadNode, saveTree, type SelfSaving } from './tree.ts';

/**
 * A queue of reused items. An item keeps its index for life: `first` is the oldest held, and `end` the next to be
 * pushed. It grows by doubling, so once it has met its deepest backlog it allocates nothing.
 */
export class Ring<Item> implements SelfSaving {
  readonly blank: () => Item;
  first = 0;
  end = 0;
  private slots: Item[];

  constructor(blank: () => Item) {
    this.blank = blank;
    this.slots = [blank()];
  }

  get length(): number {
    return this.end - this.first;
  }

  at(index: number): Item {
    return this.slots[index & (this.slots.length - 1)];
  }

  /** Adds an item, which still has the values of its last use. */
  push(): Item {
    if (this.length === this.slots.length) this.grow();
    return this.at(this.end++);
  }

  /** Takes the oldest item, which is valid until the next push. */
  shift(): Item {
    return this.at(this.first++);
  }

  swap(a: number, b: number): void {
    const mask = this.slots.length - 1;
    const item = this.at(a);
    this.slots[a & mask] = this.at(b);
    this.slots[b & mask] = item;
  }

  clear(): void {
    this.first = this.end;
  }

  /** Oldest first. */
  items(): Item[] {
    return Array.from({ length: this.length }, (_, i) => this.at(this.first + i));
  }

  save(words: number[]): void {
    words.push(this.first);
    saveTree(this.items(), words);
  }

  /** Into fresh items, since the old ones may share what they hold. */
  load(next: () => number): void {
    this.first = this.end = next();
    this.slots = [this.blank()];
    for (let count = next(); count > 0; count--) loadNode(this.push(), next);
  }

  private grow(): void {
    const slots = [...this.slots, ...this.slots];
    for (let index = this.end; index < this.first + slots.length; index++) {
      slots[index & (slots.length - 1)] = this.blank();
    }
    this.slots = slots;
  }
}
