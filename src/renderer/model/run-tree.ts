/** The run list's rows: branches under their parents, searched and sorted. */
import { matchesRun, type RunInfo } from '../../protocol/library.ts';

type Order = (a: RunInfo, b: RunInfo) => number;

const LEAD_CHARACTERS = 6;

const names = new Intl.Collator('en', { numeric: true, sensitivity: 'base' });

export const SORTS = {
  newest: { label: 'Newest first', order: (a, b) => b.number - a.number },
  oldest: { label: 'Oldest first', order: (a, b) => a.number - b.number },
  name: { label: 'By name', order: (a, b) => names.compare(a.name, b.name) },
  timeouts: {
    label: 'Most timeouts first',
    order: (a, b) => (b.summary.timing.timeoutCount || 0) - (a.summary.timing.timeoutCount || 0),
  },
  size: { label: 'Largest first', order: (a, b) => b.bytes - a.bytes },
} as const satisfies Record<string, { label: string; order: Order }>;
export type Sort = keyof typeof SORTS;

export interface TreeRow {
  readonly run: RunInfo;
  readonly depth: number;
  /** Its name, less the part that only repeats the parent's above it. */
  readonly title: string;
}

/**
 * A family stays together and takes the place of its best member, so a new branch of an old run comes to the top.
 * Pinned runs come first. A run with no ancestor left, or whose parent does not match, stands on its own.
 */
export function treeRows(runs: readonly RunInfo[], search: string, sort: Sort): TreeRow[] {
  const sorted = runs
    .filter((run) => matchesRun(run, search))
    .sort((a, b) => Number(b.pinned) - Number(a.pinned) || SORTS[sort].order(a, b) || b.number - a.number);
  const byId = new Map(sorted.map((run) => [run.id, run]));
  const parentOf = parentsAmong(byId);

  const children = new Map<RunInfo | undefined, Set<RunInfo>>();
  for (const run of sorted) {
    for (let member: RunInfo | undefined = run; member; member = parentOf.get(member)) {
      const siblings = children.get(parentOf.get(member)) ?? new Set();
      if (siblings.has(member)) break;
      children.set(parentOf.get(member), siblings.add(member));
    }
  }

  const rowsUnder = (parent: RunInfo | undefined, depth: number): TreeRow[] =>
    [...(children.get(parent) ?? [])].flatMap((run) => {
      const repeats = parent && run.name.startsWith(`${parent.name}, `);
      const title = repeats ? run.name.slice(parent.name.length + 2) : run.name;
      return [{ run, depth, title }, ...rowsUnder(run, depth + 1)];
    });
  return rowsUnder(undefined, 0);
}

/** The nearest run below one that passes a test, or else the nearest above. */
export function neighbourOf(
  rows: readonly TreeRow[],
  runId: string,
  test: (run: RunInfo) => boolean,
): RunInfo | undefined {
  const runs = rows.map(({ run }) => run);
  const index = runs.findIndex(({ id }) => id === runId);
  return index < 0 ? undefined : (runs.slice(index).find(test) ?? runs.slice(0, index).findLast(test));
}

/** The line of a run's notes or bookmarks in which a search found a word, from just before that word. */
export function matchingNote({ notes, bookmarkNotes = [] }: RunInfo, search: string): string | undefined {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  for (const line of [notes, ...bookmarkNotes].flatMap((note) => note.split('\n'))) {
    const at = Math.min(...words.map((word) => line.toLowerCase().indexOf(word)).filter((index) => index >= 0));
    if (at === Infinity) continue;
    const start = at > LEAD_CHARACTERS ? line.lastIndexOf(' ', at - LEAD_CHARACTERS) + 1 : 0;
    return start > 0 ? `…${line.slice(start)}` : line;
  }
  return undefined;
}

/** Imported runs may name any parent, so a link that would close a loop is left out. */
function parentsAmong(byId: ReadonlyMap<string, RunInfo>): Map<RunInfo, RunInfo> {
  const parentOf = new Map<RunInfo, RunInfo>();
  for (const run of byId.values()) {
    const parent = byId.get(run.parent?.id ?? '');
    let ancestor = parent;
    while (ancestor && ancestor !== run) ancestor = parentOf.get(ancestor);
    if (parent && !ancestor) parentOf.set(run, parent);
  }
  return parentOf;
}
