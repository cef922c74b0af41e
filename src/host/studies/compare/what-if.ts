import { greatestDriftM, type PolicyOutcome } from '../../../core/analysis/policies.ts';
import { InputError } from '../../../core/errors.ts';
import { DELIVERIES } from '../../../core/scenario/schema.ts';
import { prepareBranch } from '../../run/prepare.ts';
import { partOf, type Progress } from '../../run/progress.ts';
import { runToEnd } from '../../run/run.ts';
import { findSameBranch } from '../../run/same-run.ts';
import type { Store } from '../../store/store.ts';
import { recordingOf } from './saved.ts';

/** Replays a run's arrivals under each delivery policy, as far as the run went, and saves each as a branch, once. */
export async function tryPolicies(
  store: Store,
  { runId }: { runId: string },
  progress: Progress = {},
): Promise<PolicyOutcome[]> {
  const original = recordingOf(store.run(runId));
  const { name, steps, stepHz } = original.summary;
  if (steps === 0) throw new InputError('This run has no steps yet, so there is nothing to replay. Let it run first.');
  const outcomes: PolicyOutcome[] = [];
  for (const [index, delivery] of DELIVERIES.entries()) {
    try {
      const settings = { delivery, durationS: steps / stepHz };
      const branch = { runId, step: 0, settings, sameArrivals: true, name: `${name.slice(0, 180)}, ${delivery}` };
      const summary =
        findSameBranch(store, branch)?.summary() ??
        (await runToEnd(prepareBranch(store, branch), partOf(progress, index, DELIVERIES.length)));
      if (summary.status === 'interrupted') store.discard([summary.id!]);
      else
        outcomes.push({
          delivery,
          summary,
          driftM: greatestDriftM(original, recordingOf(store.run(summary.id!))),
          error: null,
        });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      outcomes.push({ delivery, summary: null, driftM: null, error: error.message });
    }
    if (progress.signal?.aborted) break;
  }
  return outcomes;
}
