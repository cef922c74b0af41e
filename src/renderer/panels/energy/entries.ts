import { call, workbench } from '../../hooks/workbench.ts';
import type { ShownRun } from '../../model/shown-runs.ts';
import { ACCOUNT_KEYS, DRAWBAR, type Account } from './ledger.ts';

export interface Entry {
  readonly run: ShownRun;
  readonly account: Account;
}

/** The ledger's channels are running totals, so a range is the difference of two steps. */
export async function loadEntry(run: ShownRun, from: number, to: number): Promise<Entry> {
  const [before, after] = await Promise.all(
    [from, to].map((step) =>
      call('data.values', {
        runId: run.id,
        step: Math.min(step, workbench.session.headOf(run.id)),
        keys: ACCOUNT_KEYS,
      }),
    ),
  );
  const account = Object.fromEntries(ACCOUNT_KEYS.map((key) => [key, after[key] - before[key]]));
  return { run, account: { ...account, [DRAWBAR]: (after[DRAWBAR] || 0) - (before[DRAWBAR] || 0) } };
}
