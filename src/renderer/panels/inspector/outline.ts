/** The Inspector's readings as groups that fold. */
import type { Inspection } from '../../../protocol/data.ts';

export type Reading = Inspection['readings'][number];

export interface Filter {
  readonly search: string;
  readonly changedOnly: boolean;
  /** The groups that are unfolded. A search unfolds them all. */
  readonly open: readonly string[];
}

export type Line =
  | { readonly group: string; readonly open: boolean; readonly changed: number }
  | { readonly name: string; readonly reading: Reading };

export function hasChanged({ value, before }: Reading): boolean {
  return before !== null && !Object.is(value, before);
}

export type QueueRow = Readonly<Record<string, Reading['value']>>;

const QUEUED = /^state\.queue\[(\d+)\]\.(\w+)$/;

export function queueOf(readings: readonly Reading[]): QueueRow[] {
  const rows: Record<string, Reading['value']>[] = [];
  for (const { key, value } of readings) {
    const found = QUEUED.exec(key);
    if (found) (rows[Number(found[1])] ??= {})[found[2]] = value;
  }
  return rows;
}

/** The queue has a table of its own, so only a search lists it here. */
export function outline(readings: readonly Reading[], { search, changedOnly, open }: Filter): Line[] {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const kept = readings.filter(
    (reading) =>
      (words.length > 0 || !QUEUED.test(reading.key)) &&
      (!changedOnly || hasChanged(reading)) &&
      words.every((word) => reading.key.toLowerCase().includes(word)),
  );
  return [...Map.groupBy(kept, ({ key }) => groupOf(key))].flatMap(([group, members]) => {
    const unfolded = words.length > 0 || open.includes(group);
    const heading = { group, open: unfolded, changed: members.filter(hasChanged).length };
    return [
      heading,
      ...(unfolded ? members.map((reading) => ({ name: reading.key.slice(group.length + 1), reading })) : []),
    ];
  });
}

/** The first part of a channel's key, or the first two of a path into the state that has more. */
function groupOf(key: string): string {
  return /^(?:state\.[^.]+(?=\.)|[^.]+)/.exec(key)![0];
}
