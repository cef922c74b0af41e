import { Option } from 'commander';
import {
  GROUPINGS,
  isSeeded,
  tableText,
  tabulate,
  type Grouping,
  type SweepRow,
} from '../core/analysis/sweep-table.ts';
import { variantAt } from '../core/analysis/sweep-plan.ts';
import { settingText, toMarkdown } from '../core/analysis/wording.ts';
import type { SavedSweep } from '../host/studies/sweep/saved-sweeps.ts';
import type { Cli } from './cli.ts';
import { plural, whole } from './format.ts';

/** The report explains this many failures. The JSON has the others. */
const EXPLAINED = 5;

export function rowsOption(): Option {
  return new Option('--rows <kind>', 'a row for each run, or the mean or the worst over the seeds').choices(
    Object.keys(GROUPINGS),
  );
}

/** Prints the results of a sweep, or `only` some of its variants, and returns how many of them failed. */
export function printSweep(
  cli: Cli,
  sweep: SavedSweep,
  { only, rows }: { only?: readonly number[]; rows?: Grouping } = {},
): number {
  const { axes } = sweep.plan;
  function* summaries(): Generator<object> {
    for (const [variant, result] of sweep.results(only))
      yield { id: null, ...result, variant, varied: variantAt(axes, variant) };
  }
  const runs = sweep.rows(only);
  const failures = runs.filter(({ failed }) => failed);
  cli.printEach(summaries(), () => {
    const { id, name, done, total } = sweep.info();
    const grouping = rows ?? (isSeeded(axes) ? 'mean' : 'runs');
    const extent = done < total ? `${whole(done)} of ${plural(total, 'run')}` : plural(total, 'run');
    const unexplained = failures.length - EXPLAINED;
    return [
      `${name}  (sweep ${id}, ${extent}${grouping === 'runs' ? '' : `; ${GROUPINGS[grouping].toLowerCase()}`})`,
      toMarkdown(tableText(tabulate(axes, runs, grouping))),
      [
        ...failures.slice(0, EXPLAINED).map(explain),
        ...(unexplained > 0 ? [`And ${whole(unexplained)} more failed; see --json.`] : []),
      ].join('\n'),
    ]
      .filter(Boolean)
      .join('\n\n');
  });
  return failures.length;
}

function explain({ variant, varied, problem }: SweepRow): string {
  const values = Object.entries(varied).map(([key, value]) => `${key}=${settingText(value)}`);
  return `Variant ${variant} (${values.join(', ')}) failed: ${problem}`;
}
