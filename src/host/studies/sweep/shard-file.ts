/** Results of a sweep, or of one shard, as a JSON file that any store can take in. It holds data only. */
import { statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { z } from 'zod';
import { axesSchema, countVariants, MAX_VARIANTS, type Shard } from '../../../core/analysis/sweep-plan.ts';
import { InputError } from '../../../core/errors.ts';
import { MESSAGE_WIDTH } from '../../../core/link/message.ts';
import { checkRecord, JSON_LIMITS, recordsOfJson } from '../../export/bounded-json.ts';
import { setupSchema, summarySchema } from '../../export/bundle-format.ts';
import { withoutPaths } from '../../export/foreign.ts';
import { isSound } from '../../logs/tape.ts';
import { writeWhole } from '../../write-whole.ts';
import { digest, fromText, toText } from '../../store/serialize.ts';
import type { Store } from '../../store/store.ts';
import { decodeText, readBytes, readStart } from '../../text.ts';
import { saveSweep, type SavedSweep } from './saved-sweeps.ts';
import { bytesOf, fileAxesOf, sweepIdOf, USE_LESS, type KeptSweep, type Sweep } from './sweep.ts';

const NAME = 'furrow-sweep';
/** Rises when an older reader would misread the file. */
const FORMAT = 2;
const MAX_BYTES = 256 * 2 ** 20;
const SNIFF_BYTES = 256;

const header = z.object({ file: z.literal(NAME), format: z.int() });

const tape = z.union([
  z.instanceof(Float64Array).refine(({ length }) => length % MESSAGE_WIDTH === 0),
  z.object({ count: z.int().min(0), blocks: z.array(z.instanceof(Uint8Array)) }).refine(isSound),
]);

const contents = z.object({
  id: z.string(),
  shard: z.object({ index: z.int().min(1), count: z.int().min(1).max(MAX_VARIANTS) }).optional(),
  sweep: z.object({
    name: z.string().max(200),
    modelVersion: z.int(),
    axes: axesSchema.refine((axes) => countVariants(axes) <= MAX_VARIANTS),
    bases: z.array(z.union([z.string(), z.object({ setup: setupSchema, tape: tape.nullable() })])),
  }),
  results: z.tuple([]),
});

const entry = z.object({
  variant: z.int().min(0),
  digest: z.string(),
  result: z.union([summarySchema, z.strictObject({ status: z.literal('faulted'), error: z.string() })]),
});

export interface ShardFile {
  readonly path: string;
  readonly sweep: KeptSweep;
  /** Which part of it the file was meant to hold, if it says. */
  readonly shard?: Shard;
  readonly variants: readonly number[];
  /** Parses one at a time. */
  results(): Generator<z.output<typeof entry>>;
}

export async function writeShard(
  saved: SavedSweep,
  variants: readonly number[],
  path: string,
  shard?: Shard,
): Promise<void> {
  const sweep = { ...portable(saved.original()), name: saved.info().name };
  const part = shard && shard.count <= MAX_VARIANTS ? `"shard":${toText(shard)},` : '';
  function* pieces(): Generator<string> {
    yield `{"file":"${NAME}","format":${FORMAT},"id":"${sweepIdOf(sweep)}",${part}\n"sweep":${toText(sweep)},\n"results":[`;
    let separator = '\n';
    for (const [variant, result] of saved.results(variants)) {
      yield separator + toText({ variant, digest: digest([variant, result]), result });
      separator = ',\n';
    }
    yield '\n]}\n';
  }
  await writeWhole(path, async (file) => {
    await writeFile(file, pieces());
    checkReadable(path, statSync(file).size);
  });
}

/** For before the sweep is run. Its files are written in base64. */
export function checkShardFits({ bases }: Sweep, path: string): void {
  checkReadable(path, (4 / 3) * bases.reduce((sum, base) => sum + (typeof base === 'string' ? 0 : bytesOf(base)), 0));
}

function checkReadable(file: string, bytes: number): void {
  if (bytes <= MAX_BYTES) return;
  const message = `The sweep file would take more than ${MAX_BYTES / 2 ** 20} MB, which is the limit. ${USE_LESS} A .csv file has no limit.`;
  throw new InputError([{ file, message }]);
}

/** Tells a shard from a bundle by how it begins. */
export function isShardFile(path: string): boolean {
  return decodeText(readStart(path, SNIFF_BYTES)).includes(`"${NAME}"`);
}

/** Adds the file's results to its sweep, which is made if it is new. A refused file leaves the store untouched. */
export function importShard(open: () => Store, path: string): SavedSweep {
  const file = readShard(path);
  return takeShard(open(), file);
}

export function takeShard(store: Store, { path, sweep, results }: ShardFile): SavedSweep {
  return store.db.transaction(() => {
    const saved = saveSweep(store, portable(sweep));
    for (const { variant, result } of results()) {
      if (saved.contradicts(variant, result)) {
        refuse(
          path,
          `Variant ${variant} ended differently from the one in the store, so another build ran it. Run every shard on one build, or delete sweep ${saved.id} first.`,
        );
      }
      saved.put(variant, result);
    }
    return saved;
  });
}

function portable({ bases, ...plan }: KeptSweep): KeptSweep {
  return {
    ...plan,
    bases: bases.map((base) => (typeof base === 'string' ? base : { ...base, setup: withoutPaths(base.setup) })),
  };
}

function refuse(file: string, message: string): never {
  throw new InputError([{ file, message: `${message} Nothing was imported.` }]);
}

/** The file's bytes, in an encoding in which each mark of JSON is one byte. */
function readNarrow(path: string): Buffer {
  const bytes = readBytes(path, MAX_BYTES);
  return bytes.subarray(0, SNIFF_BYTES).includes(0) ? Buffer.from(decodeText(bytes)) : bytes;
}

/** Checks the whole file. */
export function readShard(path: string): ShardFile {
  const damaged = (reason: string): never =>
    refuse(path, `This sweep file is damaged: ${reason}. Copy it again, or run its shard again.`);
  const parse = (bytes: Buffer): unknown => {
    try {
      return fromText(decodeText(bytes));
    } catch {
      return damaged('it is cut short, or is not JSON');
    }
  };
  // The digests cover the values as they were written, and the schemas would put their keys in another order.
  const checked = <Value>(schema: z.ZodType<Value>, value: unknown, ...place: (string | number)[]): Value => {
    const found = checkRecord(schema, value);
    return 'data' in found ? (value as Value) : damaged(`${[...place, ...found.path].join('.') || 'it'} is not valid`);
  };

  const { rest, items } =
    recordsOfJson(readNarrow(path), 'results') ?? refuse(path, `This sweep file is too large. ${JSON_LIMITS}`);
  const document = parse(Buffer.concat(rest));
  const format =
    header.safeParse(document).data?.format ??
    refuse(path, 'This is not a sweep file. Make one with "furrow sweep --out".');
  if (format > FORMAT) refuse(path, `It has format ${format}, and this version reads up to ${FORMAT}. Update Furrow.`);
  const { id, shard, sweep } = checked(contents, document);
  const variants = countVariants(sweep.axes);
  if (sweepIdOf(sweep) !== id || sweep.bases.length !== countVariants(fileAxesOf(sweep.axes)))
    damaged('its plan was altered');
  if (items.length > variants) damaged('it has more results than variants');

  function* results(): Generator<z.output<typeof entry>> {
    for (const [index, item] of items.entries()) {
      const found = checked(entry, parse(item), 'results', index);
      const { variant, result } = found;
      if (variant >= variants || digest([variant, result]) !== found.digest) damaged(`variant ${variant} was altered`);
      yield found;
    }
  }
  return { path, sweep, shard, variants: Array.from(results(), ({ variant }) => variant), results };
}
