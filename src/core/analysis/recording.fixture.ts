import type { Channel } from '../kernel/channel.ts';
import type { EventKind } from '../kernel/events.ts';
import type { Summary } from '../measure/summary.ts';
import type { Recording } from './recording.ts';

interface Extras {
  summary?: Partial<Summary>;
  channels?: Record<string, Partial<Channel>>;
  events?: [EventKind, number][];
  live?: boolean;
}

/** A run made of the given columns. Reading outside them throws, as a sign of wrong alignment. */
export function recordingOf(columns: Record<string, ArrayLike<number>>, extras: Extras = {}): Recording {
  const steps = Object.values(columns)[0].length - 1;
  return {
    summary: { steps, stepHz: 120, status: 'finished', modelVersion: 1, timing: {}, ...extras.summary } as Summary,
    channels: Object.keys(columns).map((key) => ({
      key,
      unit: '',
      meaning: '',
      aggregate: 'level',
      ...extras.channels?.[key],
    })),
    eventSteps: (wanted) => (extras.events ?? []).filter(([kind]) => kind === wanted).map(([, step]) => step),
    live: extras.live ?? false,
    read(key, first, last) {
      if (!Number.isInteger(first + last) || first < 0 || last > steps) throw new RangeError(`${first}..${last}`);
      return Float32Array.from({ length: last - first + 1 }, (_, row) => columns[key][first + row]);
    },
  };
}

export function rows(length: number, valueAt: (step: number) => number): number[] {
  return Array.from({ length }, (_, step) => valueAt(step));
}
