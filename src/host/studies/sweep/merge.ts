/** Joins the shards of one sweep, and names each that is missing or does not belong. */
import { variantsOf, WHOLE, type Shard } from '../../../core/analysis/sweep-plan.ts';
import { InputError, type Problem } from '../../../core/errors.ts';
import { plural } from '../../../core/wording.ts';
import { digest } from '../../store/serialize.ts';
import type { Store } from '../../store/store.ts';
import { readShard, takeShard } from './shard-file.ts';
import { sweepIdOf, type KeptSweep, type Sweep } from './sweep.ts';

export interface Merged {
  /** Those that the files gave. What the store held before does not make up for a shard that is missing. */
  readonly variants: readonly number[];
  readonly problems: readonly Problem[];
}

/** `wanted` is the sweep as the scenario and the program make it now. The files that belong to it are imported. */
export function mergeShards(store: Store, wanted: Sweep, files: readonly string[]): Merged {
  const [id, merged, counts] = [sweepIdOf(wanted), new Set<number>(), new Set<number>()];
  const problems: Problem[] = [];
  for (const file of files) {
    try {
      const found = readShard(file);
      if (sweepIdOf(found.sweep) !== id) {
        problems.push({ file, message: `Not merged: ${whyForeign(found.sweep, wanted)}. Run that shard again.` });
        continue;
      }
      takeShard(store, found);
      for (const variant of found.variants) merged.add(variant);
      if (found.shard) counts.add(found.shard.count);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.push(...error.problems.map((problem) => ({ file, ...problem })));
    }
  }
  // Files that do not agree on how the sweep was dealt can be checked only as a whole.
  const count = counts.size === 1 ? [...counts][0] : 1;
  for (let index = 1; index <= count; index++) problems.push(...lackOf(wanted, { index, count }, merged));
  return { variants: variantsOf(wanted.axes, WHOLE).filter((variant) => merged.has(variant)), problems };
}

function lackOf({ axes }: Sweep, { index, count }: Shard, merged: ReadonlySet<number>): Problem[] {
  const variants = variantsOf(axes, { index, count });
  const lacking = variants.filter((variant) => !merged.has(variant)).length;
  if (lacking === 0) return [];
  const extent = `lacks ${lacking} of its ${plural(variants.length, 'run')}`;
  if (count === 1) return [{ message: `The sweep ${extent}. Give --merge the file of every shard.` }];
  const state = lacking === variants.length ? 'is missing' : extent;
  return [{ message: `Shard ${index}/${count} ${state}. Run it with --shard ${index}/${count}, and merge again.` }];
}

function whyForeign(found: KeptSweep, wanted: Sweep): string {
  if (found.modelVersion !== wanted.modelVersion)
    return `it was made by a Furrow with model version ${found.modelVersion}, and this one has ${wanted.modelVersion}`;
  if (digest(found.axes) !== digest(wanted.axes)) return 'it varies other keys, values or seeds';
  const [theirs, ours] = [found, wanted].map(codesOf);
  if (theirs && ours && theirs !== ours) return `it was made by other code (${theirs}; the program here is ${ours})`;
  return 'it was made from another scenario, other settings or other files';
}

function codesOf({ bases }: KeptSweep): string {
  return [...new Set(bases.flatMap((base) => (typeof base === 'object' && base.setup.code?.digest) || []))].join(', ');
}
