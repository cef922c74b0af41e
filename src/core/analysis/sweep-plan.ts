/** What a sweep varies, and the numbering of its variants. */
import { z } from 'zod';
import { InputError } from '../errors.ts';
import { parseValue } from '../scenario/settings.ts';
import { tidy } from './ticks.ts';

/** Values times seeds. The window holds a row for each. */
export const MAX_VARIANTS = 20_000;

const axis = z.strictObject({ key: z.string().min(1).max(200), values: z.array(z.json()).min(1) });

/** Every combination of the axes' values is a variant. Seeds are the last axis, with the key `seed`. */
export const axesSchema = z.array(axis).min(1).max(32);
export type Axis = z.output<typeof axis>;

/** The values of one variant, by `--set` key. */
export type Varied = Readonly<Record<string, unknown>>;

const NUMBER = String.raw`\s*([-+]?\d*\.?\d+(?:e[-+]?\d+)?)\s*`;
const RANGE = new RegExp(String.raw`^${NUMBER}\.\.${NUMBER}(?::${NUMBER})?$`, 'i');

function refuse(key: string, message: string): never {
  throw new InputError([{ key, message }]);
}

function tooMany(count: number): string {
  return `That makes ${count} variants, and a sweep holds at most ${MAX_VARIANTS}. Use fewer values or seeds.`;
}

function splitVary(text: string, example: string): [key: string, values: string] {
  const at = text.indexOf('=');
  if (at < 1) throw new InputError(`"${text}" needs a key and its values, as in ${example}.`);
  return [text.slice(0, at).trim(), text.slice(at + 1)];
}

/** Reads `KEY=a,b,c`. An item may be a range, `LOW..HIGH` or `LOW..HIGH:STEP`, or JSON with commas of its own. */
export function parseAxis(text: string): Axis {
  const [key, list] = splitVary(text, 'link.delayMs=0,20,40');
  const values = splitItems(list).flatMap((item) => {
    if (item === '') refuse(key, 'A value is missing. Write the values as a,b,c or LOW..HIGH:STEP.');
    if (/^[\d.]+ *[-–] *[\d.]+$/.test(item))
      refuse(key, `Write a range with two dots, as in ${item.replace(/ *[-–] */, '..')}.`);
    const range = RANGE.exec(item);
    return range ? expandRange(key, Number(range[1]), Number(range[2]), Number(range[3] ?? 1)) : [parseValue(item)];
  });
  const distinct = new Map(values.map((value) => [JSON.stringify(value), value]));
  return { key, values: [...distinct.values()] as Axis['values'] };
}

/** The values as `parseAxis` reads them, in the shortest way that gives them back exactly. */
export function valuesText({ values }: Axis): string {
  const readsBack = (text: string, wanted: unknown): boolean => {
    try {
      return JSON.stringify(parseAxis(`key=${text}`).values) === JSON.stringify(wanted);
    } catch {
      return false;
    }
  };
  const [low, next, high] = [values[0], values[1], values.at(-1)].map((value) =>
    typeof value === 'number' ? value : NaN,
  );
  const step = tidy(next - low);
  const range = `${low}..${high}${step === 1 ? '' : `:${step}`}`;
  if (values.length > 3 && readsBack(range, values)) return range;
  const isPlain = (value: unknown): value is string =>
    typeof value === 'string' && readsBack(`${value}, 0`, [value, 0]);
  return values.map((value) => (isPlain(value) ? value : JSON.stringify(value))).join(', ');
}

/** Splits at the commas that lie outside brackets and quotes. */
function splitItems(list: string): string[] {
  const items = [''];
  let depth = 0;
  for (const [token] of list.matchAll(/"(?:[^"\\]|\\.)*"|./gs)) {
    if (token === '[' || token === '{') depth++;
    if (token === ']' || token === '}') depth--;
    if (token === ',' && depth === 0) items.push('');
    else items[items.length - 1] += token;
  }
  return items.map((item) => item.trim());
}

function expandRange(key: string, low: number, high: number, step: number): number[] {
  if (!(high >= low && step > 0)) refuse(key, 'A range runs upwards, with a step above 0, as in 0..100:20.');
  const count = Math.floor(tidy((high - low) / step)) + 1;
  if (!(count <= MAX_VARIANTS)) refuse(key, tooMany(count));
  if (count === 1 && high > low) refuse(key, `A step of ${step} passes ${high} at once. Write ${low}..${high}:STEP.`);
  // Rounding at the size of the ends makes -0.3 + 3 * 0.1 exactly 0.
  const scale = Math.abs(low) + Math.abs(high);
  return Array.from({ length: count }, (_, index) => low + index * step).map((value) =>
    tidy(scale + value) === tidy(scale) ? 0 : tidy(value),
  );
}

/** Reads `KEY=LOW..HIGH`. */
export function parseInterval(text: string): { key: string; low: number; high: number } {
  const [key, interval] = splitVary(text, 'link.delayMs=0..500');
  const range = RANGE.exec(interval);
  const [low, high] = [Number(range?.[1]), Number(range?.[2])];
  if (!(low < high && Number.isFinite(high - low)) || range?.[3] !== undefined) {
    refuse(key, `"${interval}" is not a range. Write two numbers, the lower first, as in 0..500.`);
  }
  return { key, low, high };
}

export function parseSeeds(text: string): number {
  const count = Number(text);
  if (!Number.isInteger(count) || count < 1)
    throw new InputError(`"${text}" is not a number of seeds. Write one like 20.`);
  return count;
}

/** Adds the seeds, which count up from the scenario's own, and checks the size. */
export function planAxes(varied: readonly Axis[], seeds: number | undefined, firstSeed: number): Axis[] {
  const count = countVariants(varied) * (seeds ?? 1);
  if (count > MAX_VARIANTS) throw new InputError(tooMany(count));
  const seedValues = Array.from({ length: seeds ?? 0 }, (_, index) => firstSeed + index);
  const axes = seeds === undefined ? [...varied] : [...varied, { key: 'seed', values: seedValues }];
  if (axes.length === 0) throw new InputError('There is nothing to sweep. Vary a key, or ask for several seeds.');
  const repeated = axes.find(({ key }, index) => axes.findIndex((other) => other.key === key) < index);
  if (repeated) refuse(repeated.key, 'This key is varied twice. List all its values once.');
  return axes;
}

export function countVariants(axes: readonly Axis[]): number {
  return axes.reduce((count, { values }) => count * values.length, 1);
}

/** Variants count from 0, and the last axis changes fastest. */
export function variantAt(axes: readonly Axis[], variant: number): Varied {
  let stride = countVariants(axes);
  return Object.fromEntries(
    axes.map(({ key, values }) => {
      stride /= values.length;
      return [key, values[Math.floor(variant / stride) % values.length]];
    }),
  );
}

/** Part `index` of `count`, counting from 1. */
export interface Shard {
  readonly index: number;
  readonly count: number;
}

export const WHOLE: Shard = { index: 1, count: 1 };

export function parseShard(text: string): Shard {
  const [index, count] = /^(\d+)\/(\d+)$/.exec(text.trim())?.slice(1).map(Number) ?? [0, 0];
  if (index < 1 || index > count)
    refuse('--shard', `"${text}" is not a shard. Write i/n with i from 1 to n, as in 2/4.`);
  return { index, count };
}

/** Variants are dealt in turn, so each shard gets its share of the slow ones. */
export function variantsOf(axes: readonly Axis[], { index, count }: Shard): number[] {
  return Array.from({ length: countVariants(axes) }, (_, variant) => variant).filter(
    (variant) => variant % count === index - 1,
  );
}
