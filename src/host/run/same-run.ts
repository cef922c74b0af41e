/** Finds the finished run in the list that simulating again would only copy. */
import { isDeepStrictEqual } from 'node:util';
import type { Summary } from '../../core/measure/summary.ts';
import { modelVersionOf, type RunSetup } from '../../core/run/setup.ts';
import { upgradeSetup } from '../../core/run/upgrade.ts';
import { piecesOf } from '../logs/tape.ts';
import { withPresentCode } from '../programs/launch.ts';
import type { RunKey } from '../store/run-rows.ts';
import { SavedRun } from '../store/saved-run.ts';
import { fromText, toText } from '../store/serialize.ts';
import type { Store } from '../store/store.ts';
import { CHUNK_ROWS } from '../store/table.ts';
import { planBranch, type Branch } from './prepare.ts';
import type { Progress } from './progress.ts';
import { runUnsaved, type UnsavedRun } from './run.ts';

/**
 * For `prepareRun`: the same setup, inputs and tape, and the program's code as it is now. A program may also read what
 * no digest covers, such as a table of gains, so it must first come to the same end again.
 */
export async function findSameRun(store: Store, given: UnsavedRun, progress?: Progress): Promise<SavedRun | undefined> {
  const present = withPresentCode(given);
  const candidates = runsOf(store, present);
  if (candidates.length === 0 || !present.setup.code) return candidates[0];
  const endOf = ({ stateHash, measures }: Summary): unknown => [stateHash, measures];
  const end = endOf(await runUnsaved(present, progress));
  return candidates.find((run) => isSame(endOf(run.summary()), end));
}

function runsOf(store: Store, { setup, tape, inputs = [] }: UnsavedRun): SavedRun[] {
  const { name, seed } = setup.scenario;
  const alike = "parent_id ISNULL AND body ->> '$.scenario.name' = ? AND body ->> '$.scenario.seed' = ?";
  return finishedRuns(store, alike, name, seed).filter(
    (run) => isSame(run.inputs(), inputs) && isSame(essenceOf(run.setup()), essenceOf(setup)) && hasTape(run, tape),
  );
}

function hasTape({ tables: { tapeMessages } }: SavedRun, tape: UnsavedRun['tape']): boolean {
  if (tapeMessages.length() !== (tape?.count ?? 0)) return false;
  let first = 0;
  for (const rows of tape ? piecesOf(tape) : []) {
    if (!isDeepStrictEqual(tapeMessages.rows(first, CHUNK_ROWS), rows)) return false;
    first += CHUNK_ROWS;
  }
  return true;
}

/** For `prepareBranch`. The setup and the tape are the parent's, so the inputs tell its branches apart. */
export function findSameBranch(store: Store, branch: Branch): SavedRun | undefined {
  const { parent, step, inputs } = planBranch(store, branch);
  const siblings = finishedRuns(store, 'parent_id = ? AND parent_step = ?', parent.id, step);
  return siblings.find((run) => isSame(run.inputs(), inputs));
}

function finishedRuns({ db }: Store, condition: string, ...values: (string | number)[]): SavedRun[] {
  const sql = `SELECT number, id FROM runs JOIN setups ON run = number
    WHERE status = 'finished' AND hidden_at ISNULL AND json_valid(body) AND ${condition} ORDER BY number`;
  return db.all<RunKey>(sql, ...values).map((key) => new SavedRun(db, key));
}

/** A commit that leaves the program's files alone makes no other run. */
function essenceOf(setup: RunSetup): unknown {
  return { ...upgradeSetup(setup), modelVersion: modelVersionOf(setup), code: setup.code?.digest };
}

/** As the store would give them back, whatever the order of their keys. */
function isSame(a: unknown, b: unknown): boolean {
  return isDeepStrictEqual(fromText(toText(a)), fromText(toText(b)));
}
