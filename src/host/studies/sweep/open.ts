/** One run of a sweep or a margin search, saved in full. */
import { countVariants, variantAt } from '../../../core/analysis/sweep-plan.ts';
import { InputError } from '../../../core/errors.ts';
import type { Summary } from '../../../core/measure/summary.ts';
import type { Opened } from '../../../protocol/sweep.ts';
import { prepareRun } from '../../run/prepare.ts';
import type { Progress } from '../../run/progress.ts';
import { runToEnd } from '../../run/run.ts';
import type { Store } from '../../store/store.ts';
import { findSweep } from './saved-sweeps.ts';
import { checkModel, named, variantOf, type Base } from './sweep.ts';

/** Where it faulted, or where its longest timeout tripped, or else waited longest for a command. */
function worstStepOf({ status, steps, timing }: Summary): number {
  const longest = timing.timeouts.toSorted((a, b) => b.durationS - a.durationS).at(0);
  return status === 'faulted' ? steps : (longest?.step ?? timing.worstStep);
}

export async function saveInFull(store: Store, base: Base, progress?: Progress): Promise<Opened> {
  const summary = await runToEnd(prepareRun(store, base), progress);
  return { runId: summary.id!, step: worstStepOf(summary) };
}

/** A variant that was opened before is found again by its name and its state hash. */
export async function openVariant(
  store: Store,
  { sweepId, variant }: { sweepId: string; variant: number },
  progress?: Progress,
): Promise<Opened> {
  const saved = findSweep(store, sweepId);
  const total = countVariants(saved.plan.axes);
  if (!(variant >= 0 && variant < total)) {
    throw new InputError(`The sweep has no variant ${variant}. Choose one from 0 to ${total - 1}.`);
  }
  checkModel(saved.plan);
  const base = named(variantOf(saved.load(), variant), variantAt(saved.plan.axes, variant));
  const result = saved.result(variant);
  if (result && 'stateHash' in result) {
    const { name } = base.setup.scenario;
    const earlier = store.list().find((run) => run.name === name && run.summary.stateHash === result.stateHash);
    if (earlier) return { runId: earlier.id, step: worstStepOf(result) };
  }
  return saveInFull(store, base, progress);
}
