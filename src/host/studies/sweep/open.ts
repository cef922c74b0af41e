/** One run of a sweep or a margin search, saved in full. */
import { countVariants, variantAt } from '../../../core/analysis/sweep-plan.ts';
import { InputError } from '../../../core/errors.ts';
import type { Summary } from '../../../core/measure/summary.ts';
import { metricsOf, worstStepOf } from '../../../core/measure/figures.ts';
import { verdictOf } from '../../../core/measure/verdict.ts';
import type { Opened } from '../../../protocol/sweep.ts';
import { checkSameCode } from '../../programs/launch.ts';
import { prepareRun } from '../../run/prepare.ts';
import type { Progress } from '../../run/progress.ts';
import { runToEnd, type UnsavedRun } from '../../run/run.ts';
import { findSameRun } from '../../run/same-run.ts';
import type { Store } from '../../store/store.ts';
import { findSweep } from './saved-sweeps.ts';
import { checkModel, named, variantOf } from './sweep.ts';

/** Where it came to grief, or was worst by the figure that is `shown`, or broke a bound, or waited longest for a command. */
function stepToOpen(summary: Summary, shown?: string): number {
  const { failures } = verdictOf(summary, { strict: true });
  const metric = metricsOf([summary]).find(({ key }) => key === shown);
  if (metric && !failures[0]?.mishap) return worstStepOf(summary, metric.key, metric.lowIsBad ? 'low' : 'high');
  return failures[0]?.step ?? worstStepOf(summary, 'timing.timeoutCount', 'high');
}

/** A finished run in the list with the same setup, inputs, tape and code is opened instead of a copy. */
export async function saveInFull(store: Store, run: UnsavedRun, progress?: Progress, shown?: string): Promise<Opened> {
  const same = await findSameRun(store, run, progress);
  const summary = same?.summary() ?? (await runToEnd(prepareRun(store, run), progress));
  return { runId: summary.id!, step: stepToOpen(summary, shown) };
}

/** A variant that was opened before is found again by its name and its state hash, even if its program has changed since. */
export async function openVariant(
  store: Store,
  { sweepId, variant, metric }: { sweepId: string; variant: number; metric?: string },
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
    if (earlier) return { runId: earlier.id, step: stepToOpen(result, metric) };
  }
  checkSameCode(base.setup);
  const opened = await saveInFull(store, base, progress, metric);
  const run = store.run(opened.runId);
  if (!base.setup.code || !result || !('stateHash' in result) || result.stateHash === run.summary().stateHash)
    return opened;
  throw new InputError(
    `This variant ended differently from its row, as run #${run.number} shows. A file that the program reads may have changed. Run the sweep again.`,
  );
}
