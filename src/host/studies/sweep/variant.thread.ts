/** A worker of the sweep pool. It is given the sweep once, and then only the numbers of variants. */
import { Tinypool } from 'tinypool';
import type { VariantResult } from '../../../core/analysis/sweep-table.ts';
import { checkSameCode } from '../../programs/launch.ts';
import { drive, HEADLESS_SLICE_MS } from '../../run/drive.ts';
import { createSimulation } from '../../run/run.ts';
import { variantOf, type Sweep } from './sweep.ts';

export interface Assignment {
  readonly sweep: Sweep;
  /** Shared memory, which becomes 1 when the pool is to stop. A worker that is simulating reads no messages. */
  readonly stop: Int32Array;
}

/** Null if it was stopped. */
export default function runVariant(variant: number): VariantResult | null {
  const { sweep, stop } = Tinypool.workerData as Assignment;
  if (Atomics.load(stop, 0)) return null;
  const base = variantOf(sweep, variant);
  checkSameCode(base.setup);
  const sim = createSimulation(base);
  try {
    while (!sim.ending && !Atomics.load(stop, 0)) drive(sim, { forMs: HEADLESS_SLICE_MS });
    return sim.ending ? sim.summary() : null;
  } finally {
    sim.close();
  }
}
