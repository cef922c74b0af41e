import { decodeTile, type Tile } from '../../core/world/tile.ts';
import { useLoad } from '../hooks/use-query.ts';
import { call } from '../hooks/workbench.ts';
import type { Ground } from './use-ground.ts';

/** Ruts and crushed crop. The object is new whenever a tile is. */
export interface Marks {
  readonly tiles: ReadonlyMap<number, Tile>;
}

export const NO_MARKS: Marks = { tiles: new Map() };

/** The last answer, so that the service need send only the tiles that changed since. */
let held = { revision: null as string | null, marks: NO_MARKS };

async function loadMarks(runId: string, step: number): Promise<Marks> {
  const base = held;
  const { revision, whole, changed, removed } = await call('world.marks', { runId, step, since: base.revision });
  let marks = whole ? NO_MARKS : base.marks;
  if (changed.length + removed.length > 0) {
    const tiles = new Map(marks.tiles);
    for (const key of removed) tiles.delete(key);
    for (const page of changed) tiles.set(page.key, decodeTile(page));
    marks = { tiles };
  }
  held = { revision, marks };
  return marks;
}

function takesMarks({ scenario, world }: Ground): boolean {
  const { classes, fields } = world.map;
  return scenario.world.marks && (fields.length + world.plots.length > 0 || world.surfaces[classes[0]].soil !== null);
}

/** The marks on the ground at a step, and why they are missing if the run does not replay. */
export function useMarks(runId: string, step: number, ground: Ground): { marks: Marks; error: Error | undefined } {
  const key = takesMarks(ground) ? [runId, step] : null;
  const { data, error } = useLoad(key, () => loadMarks(runId, step), { subject: runId, intervalMs: 30 });
  return { marks: data ?? NO_MARKS, error };
}
