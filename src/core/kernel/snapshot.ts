import { hashText } from '../math/random.ts';
import { hashState } from './hash.ts';
import type { Page } from './page.ts';
import type { Part } from './part.ts';
import { loadTree, saveTree, shapeOf } from './tree.ts';

/** All that is needed to go on from a step, given the run's setup, inputs and tape. */
export interface Snapshot {
  readonly step: number;
  readonly stateHash: string;
  /** A section for each part: a stamp of its id, version and shape; a length; and that many words of its state. */
  readonly words: Float64Array;
  /** In order of key. */
  readonly pages: readonly Page[];
}

/** The state of a list of parts, as a whole. */
export class Sections {
  private readonly parts: readonly Part[];
  private readonly stamps: readonly number[];

  constructor(parts: readonly Part[]) {
    if (new Set(parts.map(({ id }) => id)).size < parts.length) throw new RangeError('Two parts have the same id.');
    this.parts = parts;
    this.stamps = parts.map(({ id, version, state }) => hashText(`${id} ${version} ${shapeOf(state)}`));
  }

  /** Equal for two runs, or two builds, whose hashes are made of the same things. */
  get layout(): string {
    const hashed = this.stamps.filter((_, i) => this.parts[i].role !== 'account');
    return (hashText(hashed.join()) >>> 0).toString(16).padStart(8, '0');
  }

  save(): Pick<Snapshot, 'words' | 'pages'> {
    const words: number[] = [];
    this.parts.forEach(({ state }, i) => {
      const start = words.push(this.stamps[i], 0);
      saveTree(state, words);
      words[start - 1] = words.length - start;
    });
    return { words: Float64Array.from(words), pages: this.pages() };
  }

  /** Whether these parts saved it. One from a build with other parts does not fit, and has to be made again. */
  fit({ words }: Pick<Snapshot, 'words'>): boolean {
    return this.split(words) !== null;
  }

  /** A snapshot that does not fit changes nothing. */
  load({ words }: Pick<Snapshot, 'words'>): void {
    const sections = this.split(words);
    if (!sections) throw new RangeError('This snapshot was made of other parts than the run has. Simulate up to it.');
    this.parts.forEach(({ state }, i) => loadTree(state, sections[i]));
  }

  hash(withTransit: boolean): string {
    const hashed = this.parts.filter(({ role }) => role === 'physical' || (role === 'transit' && withTransit));
    return hashState(Object.fromEntries(hashed.map(({ id, state }) => [id, state])), this.pages());
  }

  private pages(): readonly Page[] {
    return this.parts.flatMap((part) => part.savePages?.() ?? []);
  }

  private split(words: Float64Array): Float64Array[] | null {
    const sections: Float64Array[] = [];
    let at = 0;
    for (const stamp of this.stamps) {
      if (words[at] !== stamp) return null;
      const start = at + 2;
      sections.push(words.subarray(start, (at = start + words[at + 1])));
    }
    return at === words.length ? sections : null;
  }
}
