/**
 * State is a tree of objects, arrays, numbers and booleans. Walking it in key order turns it into a flat list of
 * words and back, so no part keeps a save list and a load list that could drift apart.
 */

/** A node whose storage is not its value, such as a ring with spare room, says what its words are. */
export interface SelfSaving {
  save(words: number[]): void;
  load(next: () => number): void;
  /** Makes one of the items that it holds. */
  readonly blank?: () => unknown;
}

type Branch = Record<string, unknown>;

const blanks = new WeakMap<unknown[], () => unknown>();

/** An array whose length changes. Loading fills it with fresh items, so items may be shared with other lists. */
export function listOf<Item>(blank: () => Item): Item[] {
  const list: Item[] = [];
  blanks.set(list, blank);
  return list;
}

export function saveTree(node: unknown, words: number[]): void {
  if (typeof node !== 'object') {
    words.push(Number(node));
  } else if (savesItself(node)) {
    node.save(words);
  } else if (isSequence(node)) {
    words.push(node.length);
    for (let i = 0; i < node.length; i++) saveTree(node[i], words);
  } else {
    for (const key in node) saveTree((node as Branch)[key], words);
  }
}

/** Overwrites `root` in place, which keeps every reference into it, and the engine's optimised code, valid. */
export function loadTree(root: object, words: Float64Array): void {
  let read = 0;
  loadNode(root, () => {
    if (read === words.length) throw new RangeError('The snapshot is shorter than the state.');
    const word = words[read++];
    // Counters go back as small integers. As doubles they would slow every use as an index.
    return Object.is(word | 0, word) ? word | 0 : word;
  });
  if (read < words.length) throw new RangeError('The snapshot is longer than the state.');
}

/** Returns the node, or for a number or a boolean its new value. */
export function loadNode(node: unknown, next: () => number): unknown {
  if (typeof node === 'boolean') return next() !== 0;
  if (typeof node !== 'object') return next();
  if (savesItself(node)) {
    node.load(next);
  } else if (isSequence(node)) {
    const length = next();
    const blank = blanks.get(node);
    if (blank) node.length = 0;
    else if (length !== node.length) throw new RangeError('The snapshot has another shape than the state.');
    for (let i = 0; i < length; i++) node[i] = loadNode(blank ? blank() : node[i], next);
  } else {
    for (const key in node) {
      const branch = node as Branch;
      const value = loadNode(branch[key], next);
      if (typeof value !== 'object') branch[key] = value;
    }
  }
  return node;
}

/** The names and nesting of a tree, whatever its values. Words can be loaded only into the shape that saved them. */
export function shapeOf(node: unknown): string {
  if (typeof node !== 'object') return '';
  const blank = savesItself(node) ? (node.blank ?? Number) : blanks.get(node as unknown[]);
  if (blank) return `(${shapeOf(blank())})`;
  if (isSequence(node)) return `[${Array.from(node, shapeOf).join()}]`;
  return `{${Object.entries(node!).map(([key, child]) => key + shapeOf(child))}}`;
}

/** Every number and boolean under `node`, with its path. Nodes that save themselves are passed over. */
export function* leaves(node: unknown, path: string): Generator<[path: string, value: number | boolean]> {
  if (typeof node === 'number' || typeof node === 'boolean') {
    yield [path, node];
  } else if (isSequence(node)) {
    for (let i = 0; i < node.length; i++) yield* leaves(node[i], `${path}[${i}]`);
  } else if (typeof node === 'object' && !savesItself(node)) {
    for (const key in node) yield* leaves((node as Branch)[key], `${path}.${key}`);
  }
}

export function savesItself(node: object | null): node is SelfSaving {
  return node !== null && 'save' in node;
}

export function isSequence(node: unknown): node is unknown[] {
  return Array.isArray(node) || ArrayBuffer.isView(node);
}
