/** Dotted keys as a tree, flattened to the lines that are in sight. */
import type { Signal } from '../../../core/analysis/chart-layout.ts';

export interface Leaf {
  /** Its groups, and then its own name. */
  readonly path: readonly string[];
  readonly signal: Signal;
  readonly unit: string;
  readonly meaning: string;
}

export type Line = { readonly depth: number; readonly name: string } & (
  { readonly leaf: Leaf } | { readonly group: string; readonly open: boolean; readonly count: number }
);

/** Every word of a search must be in a signal's key or meaning. Searching opens every group. */
export function linesOf(leaves: readonly Leaf[], search: string, opened: readonly string[]): Line[] {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = ({ path, meaning }: Leaf): boolean =>
    words.every((word) => `${path.join('.')} ${meaning}`.toLowerCase().includes(word));
  const branch = (members: readonly Leaf[], depth: number): Line[] =>
    [...Map.groupBy(members, (leaf) => (leaf.path.length > depth + 1 ? leaf.path[depth] : leaf))].flatMap(
      ([name, inside]): Line[] => {
        if (typeof name !== 'string') return [{ depth, name: name.path[depth], leaf: name }];
        const group = inside[0].path.slice(0, depth + 1).join('.');
        const open = words.length > 0 || opened.includes(group);
        return [{ depth, name, group, open, count: inside.length }, ...(open ? branch(inside, depth + 1) : [])];
      },
    );
  return branch(leaves.filter(matches), 0);
}
