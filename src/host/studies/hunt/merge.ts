/** Joins the shards of a hunt, from what each printed under --json. */
import { z } from 'zod';
import { InputError } from '../../../core/errors.ts';
import { parseJsonc } from '../../../core/jsonc.ts';
import { listed, plural } from '../../../core/wording.ts';
import type { HuntResult } from '../../../protocol/hunt.ts';
import { readTextFile } from '../../text.ts';

const varied = z.record(z.string(), z.number());
const shardResult = z.object({
  hunt: z.string(),
  build: z.string(),
  shard: z.object({ index: z.int().min(1), count: z.int().min(1) }),
  runs: z.int(),
  shrinkRuns: z.int(),
  approach: z.number(),
  varied,
  text: z.string(),
  findings: z.array(
    z.object({ key: z.string(), varied, text: z.string(), note: z.string().optional(), harshness: z.number() }),
  ),
  ranges: z.array(z.object({ key: z.string(), low: z.number(), high: z.number() })),
  criterion: z.string(),
  warnings: z.array(z.string()),
});

/** `expected` is what this machine would have printed. A shard that is missing, or was made otherwise, refuses them all. */
export function mergeShards(files: readonly string[], expected: { hunt: string; build: string }): HuntResult {
  const shards = files.map((file) => {
    const refuse = (message: string): never => {
      throw new InputError([{ file, message: `${message} Nothing was merged.` }]);
    };
    const shard =
      shardResult.safeParse(parseJsonc(readTextFile(file), file).value).data ??
      refuse('This is not what "furrow hunt --shard I/N --json" prints. Run that shard again.');
    if (shard.hunt !== expected.hunt)
      refuse(
        'This shard hunted with another scenario, other controller code or other options. Run it again as the others were run.',
      );
    if (shard.build !== expected.build)
      refuse(
        `This shard was made by Furrow ${shard.build}, and this is ${expected.build}. Run every shard on one build.`,
      );
    return { ...shard, file };
  });
  const { count } = shards[0].shard;
  const stray = shards.find(
    ({ shard }, i) => shard.count !== count || shards.findIndex((other) => other.shard.index === shard.index) < i,
  );
  if (stray)
    throw new InputError([
      {
        file: stray.file,
        message: `Shard ${stray.shard.index}/${stray.shard.count} is given twice, or is not one of ${count}. Nothing was merged.`,
      },
    ]);
  const missing = Array.from({ length: count }, (_, i) => i + 1).filter(
    (index) => !shards.some(({ shard }) => shard.index === index),
  );
  if (missing.length > 0)
    throw new InputError(
      `These shards are missing: ${listed(missing.map((index) => `${index}/${count}`))}. Run them, and merge again.`,
    );

  const all = shards.flatMap(({ findings }) => findings).sort((a, b) => a.harshness - b.harshness);
  const [mildest] = shards.flatMap(({ findings }) => findings.slice(0, 1)).sort((a, b) => a.harshness - b.harshness);
  const findings = [...(mildest ? [mildest] : []), ...all].filter(
    ({ key }, i, list) => list.findIndex((other) => other.key === key) === i,
  );
  const sum = (key: 'runs' | 'shrinkRuns'): number => shards.reduce((total, shard) => total + shard[key], 0);
  const [{ hunt, ranges, criterion, warnings, ...nearest }] = shards.toSorted((a, b) => b.approach - a.approach);
  const text = mildest?.text ?? nearest.text.replace(/ in [\d,]+ runs?/, ` in ${plural(sum('runs'), 'run')}`);
  return {
    hunt,
    found: !!mildest,
    runs: sum('runs'),
    shrinkRuns: sum('shrinkRuns'),
    approach: nearest.approach,
    varied: (mildest ?? nearest).varied,
    text,
    findings,
    ranges,
    criterion,
    warnings,
  };
}
