/** A worker of the sweep pool. It is given the sweep once, and then only the numbers of variants. */
import { Tinypool } from 'tinypool';
import type { VariantResult } from '../../../core/analysis/sweep-table.ts';
import { checkSameCode } from '../../programs/launch.ts';
import { drive } from '../../run/drive.ts';
import { createSimulation } from '../../run/run.ts';
import { variantOf, type Sweep } from './sweep.ts';

export default function runVariant(variant: number): VariantResult {
  const base = variantOf(Tinypool.workerData as Sweep, variant);
  checkSameCode(base.setup);
  const sim = createSimulation(base);
  drive(sim);
  return sim.summary();
}
