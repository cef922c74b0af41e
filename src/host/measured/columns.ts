/** The signals of a measured run, each as a function of time. */
import { InputError } from '../../core/errors.ts';
import type { Channel } from '../../core/kernel/channel.ts';
import { didYouMean } from '../../core/suggest.ts';
import { KNOWN_CHANNELS, level } from './channels.ts';
import type { Gatherer, Source } from './gather.ts';
import type { Formula } from './mapping.ts';
import { samplerOf, type Sample, type Sampling } from './sampler.ts';

export interface Column {
  readonly channel: Channel;
  /** What it was made of, in words. */
  readonly origin: string;
  /** Each call begins afresh. Only one that is given `onGap` tells of gaps. */
  open(how?: { joins?: boolean; onGap?: (stream: string, fromNs: number, toNs: number) => void }): Sample;
  /** The log's time of its first sample. */
  readonly firstNs: number;
}

/** By key. */
export type Columns = Map<string, Column>;

/** What the log gives directly. A formula comes before any stream. */
export function columnsOf(gathered: Gatherer, file: string, endNs: number): Columns {
  const sample = ({ stream, track, holds }: Source, { joins, onGap }: Parameters<Column['open']>[0] = {}): Sample => {
    const sampling: Sampling = { holds, joins, endNs, onGap: onGap && ((...gap) => onGap(stream, ...gap)) };
    return samplerOf(track, sampling);
  };
  const columns: Columns = new Map();
  for (const [key, offers] of gathered.offers) {
    // A field that its sender never fills in is all zeros.
    const ranked = offers.toSorted((a, b) => a.rank - b.rank).filter(({ track }) => track.hasValue);
    const source = ranked.find(({ track, rank }) => track.largest > 0 || rank < 0) ?? ranked.at(0);
    if (!source || gathered.mapping[key] === '') continue;
    const channel = KNOWN_CHANNELS.get(key) ?? level(key, '', `The log's ${key}`);
    const firstNs = source.track.cursor().timeNs;
    columns.set(key, { channel, origin: source.stream, firstNs, open: (how) => sample(source, how) });
  }
  for (const formula of gathered.formulas) {
    const { channel, text, expression, scale } = formula;
    const sources = sourcesOf(formula, gathered, file);
    if (!sources) continue;
    const open: Column['open'] = (how) => {
      const samples = sources.map((source) => sample(source, formula.isUnasked ? {} : how));
      const [row, evaluate] = [
        new Float64Array(samples.length),
        expression.bind((name) => expression.names.indexOf(name)),
      ];
      return (timeNs) => {
        for (let i = 0; i < row.length; i++) row[i] = samples[i](timeNs);
        const value = scale * evaluate(row);
        return Number.isFinite(value) ? value : NaN;
      };
    };
    const firstNs = Math.max(...sources.map(({ track }) => track.cursor().timeNs));
    columns.set(channel.key, { channel, origin: text, firstNs, open });
  }
  return columns;
}

/** Undefined for an empty column that the user did not ask for. */
function sourcesOf({ channel: { key }, expression }: Formula, gathered: Gatherer, file: string): Source[] | undefined {
  const missing = expression.names.find((name) => !gathered.named.get(name)?.track.hasValue);
  if (missing === undefined) return expression.names.map((name) => gathered.named.get(name)!);
  if (!(key in gathered.mapping)) return undefined;
  const isEmpty = gathered.headings.length > 0 && gathered.named.has(missing);
  const message = isEmpty
    ? `The column "${missing}" holds no numbers.`
    : `The log has no ${gathered.headings.length > 0 ? 'column' : 'numeric field'} "${missing}". ${didYouMean(missing, gathered.fields)}`;
  throw new InputError([{ file, key, message }]);
}

/** A known channel that is worked out from others. */
export function derived(key: string, origin: string, open: Column['open'], firstNs = -Infinity): [string, Column] {
  return [key, { channel: KNOWN_CHANNELS.get(key)!, origin, open, firstNs }];
}

/** Its first value, looked for at intervals of a step. NaN if it has none. */
export function firstValue(column: Column | undefined, startNs: number, endNs: number): number {
  if (!column) return NaN;
  const sample = column.open();
  for (let timeNs = Math.max(startNs, column.firstNs); timeNs <= endNs; timeNs += 5e6) {
    const value = sample(timeNs);
    if (!Number.isNaN(value)) return value;
  }
  return NaN;
}
