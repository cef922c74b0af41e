import { Option } from 'commander';
import {
  GROUPINGS,
  isSeeded,
  tableText,
  tabulate,
  type Grouping,
  type SweepRow,
} from '../core/analysis/sweep-table.ts';
import { variantAt, type Varied } from '../core/analysis/sweep-plan.ts';
import { settingText, toMarkdown } from '../core/analysis/wording.ts';
import { judged } from '../core/measure/verdict.ts';
import type { SavedSweep } from '../host/studies/sweep/saved-sweeps.ts';
import { writeShard } from '../host/studies/sweep/shard-file.ts';
import { writeSweepCsv } from '../host/studies/sweep/sweep-csv.ts';
import { writeWhole } from '../host/write-whole.ts';
import { STANDARD_OUTPUT, type Cli } from './cli.ts';
import { RUNS_TO_END, suiteOf, type Suite } from './junit.ts';
import { plural, whole } from './format.ts';

/** The report explains this many failures. The JSON has the others. */
const EXPLAINED = 5;

export function rowsOption(): Option {
  return new Option('--rows <kind>', 'a row for each run, or the mean or the worst over the seeds').choices(
    Object.keys(GROUPINGS),
  );
}

export function outOption(): Option {
  const help =
    'also write the results: as a table to a .csv file or to -, or else to a file that "furrow import" merges';
  return new Option('--out <file>', help);
}

export function writeResults(cli: Cli, sweep: SavedSweep, variants: readonly number[], out: string): Promise<void> {
  if (out !== STANDARD_OUTPUT && !/\.csv$/i.test(out)) return writeShard(sweep, variants, out);
  return cli.output(out, (path) => writeWhole(path, (file) => writeSweepCsv(sweep, file, variants)));
}

export function suitesOf(sweep: SavedSweep, only?: readonly number[]): Suite[] {
  return Array.from(sweep.results(only), ([variant, result]) => {
    const name = `${sweep.plan.name}, ${describeValues(variantAt(sweep.plan.axes, variant))}`;
    if ('steps' in result) return suiteOf(name, result, { strict: true });
    return { name, cases: [{ name: RUNS_TO_END, outcome: 'error', message: result.error }] };
  });
}

/** Prints the results of a sweep, or `only` some of its variants, and returns how many of them failed. */
export function printSweep(
  cli: Cli,
  sweep: SavedSweep,
  { only, rows, out }: { only?: readonly number[]; rows?: Grouping; out?: string } = {},
): number {
  const { axes } = sweep.plan;
  function* summaries(): Generator<object> {
    for (const [variant, result] of sweep.results(only)) {
      const summary = 'steps' in result ? judged(result, { strict: true }) : { ...result, passed: false };
      yield { id: null, ...summary, variant, varied: variantAt(axes, variant) };
    }
  }
  const runs = sweep.rows(only);
  const failures = runs.filter(({ failed }) => failed);
  if (out === STANDARD_OUTPUT) return failures.length;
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
  return `Variant ${variant} (${describeValues(varied)}) failed: ${problem}`;
}

function describeValues(varied: Varied): string {
  return Object.entries(varied)
    .map(([key, value]) => `${key}=${settingText(value)}`)
    .join(', ');
}
