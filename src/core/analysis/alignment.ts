/** Which row of a run stands beside each row of its baseline. Results are always given in the baseline's steps. */
import { z } from 'zod';
import type { Channel } from '../kernel/channel.ts';
import { lerp } from '../math/scalar.ts';
import { EVENT_KINDS, type EventKind } from '../kernel/events.ts';
import type { Recording, Span } from './recording.ts';

export const alignmentSchema = z.discriminatedUnion('by', [
  z.strictObject({ by: z.literal('step') }),
  z.strictObject({ by: z.literal('time') }),
  z.strictObject({
    by: z.literal('event'),
    event: z.enum(Object.keys(EVENT_KINDS) as EventKind[]),
    /** 1 is the first event of that kind. */
    occurrence: z.int().min(1).default(1),
  }),
]);
export type Alignment = z.output<typeof alignmentSchema>;

/** The two steps that are made to coincide. Both are 0 unless an event aligns the runs. */
export interface Anchor {
  readonly baselineStep: number;
  readonly runStep: number;
  /** How much later the anchor comes in the run. */
  readonly offsetS: number;
}

/** The step of the event that aligns a run, 0 if none is asked for, or undefined if the run lacks it. */
export function anchorStep(recording: Recording, alignment: Alignment): number | undefined {
  if (alignment.by !== 'event') return 0;
  return recording.eventSteps(alignment.event).at(alignment.occurrence - 1);
}

/** Two runs side by side, or the reason why they cannot be. */
export function align(baseline: Recording, run: Recording, alignment: Alignment): AlignedPair | string {
  const [baselineHz, runHz] = [baseline.summary.stepHz, run.summary.stepHz];
  if (alignment.by === 'step' && baselineHz !== runHz) {
    return `The step sizes differ: ${baselineHz} Hz in the baseline, ${runHz} Hz in the run. Align by time.`;
  }
  const [baselineStep, runStep] = [anchorStep(baseline, alignment), anchorStep(run, alignment)];
  if (baselineStep !== undefined && runStep !== undefined) {
    const offsetS = runStep / runHz - baselineStep / baselineHz;
    return new AlignedPair(baseline, run, { baselineStep, runStep, offsetS });
  }
  const lacking =
    baselineStep !== undefined ? 'The run has no' : runStep !== undefined ? 'The baseline has no' : 'Neither run has a';
  return `${lacking} ${describeAlignment(alignment)} to align on. Choose another event, or align by time.`;
}

/** `step`, `time`, or an event as in `"Brake onset" number 2`. */
export function describeAlignment(alignment: Alignment): string {
  if (alignment.by !== 'event') return alignment.by;
  return `"${EVENT_KINDS[alignment.event]}"${alignment.occurrence > 1 ? ` number ${alignment.occurrence}` : ''}`;
}

export class AlignedPair {
  readonly baseline: Recording;
  readonly run: Recording;
  readonly anchor: Anchor;
  /** The baseline's steps that the run covers too. It holds the anchor, so it is never empty. */
  readonly overlap: Span;
  /** The step sizes differ, so the run is read between its rows. */
  readonly resampled: boolean;

  constructor(baseline: Recording, run: Recording, anchor: Anchor) {
    this.baseline = baseline;
    this.run = run;
    this.anchor = anchor;
    this.resampled = baseline.summary.stepHz !== run.summary.stepHz;
    this.overlap = {
      first: Math.max(0, Math.ceil(this.baselineStepAt(0))),
      last: Math.min(baseline.summary.steps, Math.floor(this.baselineStepAt(run.summary.steps))),
    };
  }

  /** Whether each run lies wholly beside the other. */
  get coextensive(): boolean {
    const slack = this.resampled ? Math.max(1, this.baseline.summary.stepHz / this.run.summary.stepHz) : 1;
    const overhang = Math.abs(this.baselineStepAt(this.run.summary.steps) - this.baseline.summary.steps);
    return Math.abs(this.baselineStepAt(0)) < slack && overhang < slack;
  }

  /** Multiplying before dividing keeps the result exact wherever two rows coincide. */
  runStepAt(baselineStep: number): number {
    const { anchor, baseline, run } = this;
    return anchor.runStep + ((baselineStep - anchor.baselineStep) * run.summary.stepHz) / baseline.summary.stepHz;
  }

  baselineStepAt(runStep: number): number {
    const { anchor, baseline, run } = this;
    return anchor.baselineStep + ((runStep - anchor.runStep) * baseline.summary.stepHz) / run.summary.stepHz;
  }

  /** The run's values at the baseline's steps, which must lie in the overlap. */
  readRun({ key, aggregate }: Channel, { first, last }: Span): Float32Array {
    if (!this.resampled) return this.run.read(key, this.runStepAt(first), this.runStepAt(last));
    const start = Math.max(0, Math.floor(this.runStepAt(first - 1)));
    const rows = this.run.read(key, start, Math.ceil(this.runStepAt(last)));
    const values = new Float32Array(last - first + 1);
    for (let i = 0; i < values.length; i++) {
      const at = this.runStepAt(first + i) - start;
      const row = Math.floor(at);
      if (aggregate === 'count') {
        // Whatever happened since the baseline's previous row.
        const since = Math.max(0, Math.floor(this.runStepAt(first + i - 1)) - start + 1);
        for (let j = since; j <= row; j++) values[i] += rows[j];
      } else {
        values[i] = aggregate === 'state' || at === row ? rows[row] : lerp(rows[row], rows[row + 1], at - row);
      }
    }
    return values;
  }
}
