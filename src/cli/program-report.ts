/** What the command line says of a run's program. */
import { costOf, describeCost } from '../core/control/program/cost.ts';
import type { Summary } from '../core/measure/summary.ts';
import { finalScenario } from '../host/scenario/draft-of-run.ts';
import type { SavedRun } from '../host/store/saved-run.ts';
import type { Cli } from './cli.ts';
import { fixed, plural, table, wrap } from './format.ts';

/** Only a saved run knows what its cycles cost, and what it printed. */
export function programReport({ program }: Summary, run?: SavedRun): string {
  if (!program) return '';
  const { cycles, digest, commit, notes } = program;
  const edited = commit?.endsWith('+') ? ', with uncommitted changes' : '';
  const cost = run && costOf(run.transcript.costsMs());
  const printed = run && !run.transcript.log().next().done;
  return [
    `The program ran ${plural(cycles, 'cycle')}, as code ${digest}${commit ? ` at commit ${commit.slice(0, 10)}${edited}` : ''}.`,
    cost && describeCost(cost, finalScenario(run).controller.workMs),
    ...notes,
    printed && `"furrow show ${run.number} --log" has what it printed.`,
  ]
    .flatMap((text) => (text ? wrap(text, '') : []))
    .join('\n');
}

export function printLog(cli: Cli, run: SavedRun): void {
  const { stepHz, program } = run.summary();
  const lines = [...run.transcript.log()];
  const rows = lines.map(({ step, text }) => [`${step}`, `${fixed(step / stepHz, 3)} s`, text]);
  const nothing = program ? 'Its program printed nothing.' : 'Its controller is not a program, so it has no log.';
  cli.printEach(lines, () => table(rows, [0, 1]) || nothing);
}
