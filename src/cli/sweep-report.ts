import { Option, type Command } from 'commander';
import {
  GROUPINGS,
  figuresNeeded,
  usualGrouping,
  type TableChoice,
  tableText,
  tabulate,
  type Grouping,
  type SweepRow,
} from '../core/analysis/sweep-table.ts';
import { variantAt, type Shard, type Varied } from '../core/analysis/sweep-plan.ts';
import { remarksOn } from '../core/analysis/sweep-remarks.ts';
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

export interface TableOptions extends TableChoice {
  readonly rows?: Grouping;
}

export function addTableOptions(command: Command): Command {
  const rows = new Option('--rows <kind>', 'a row for each run, or the mean, its spread or the worst over the seeds');
  return command
    .addOption(rows.choices(Object.keys(GROUPINGS)))
    .option('--columns <keys>', 'the figures to show, as in timing.timeoutCount,measures.rowError', (text) =>
      text.split(',').map((key) => key.trim()),
    )
    .option('--where <expression>', "print only some rows, as in 'link.delayMs >= 40 && failed > 0'");
}

export function outOption(): Option {
  const help =
    'also write the results: as a table to a .csv file or to -, or else to a file that "furrow import" merges';
  return new Option('--out <file>', help);
}

export function namesSweepFile(out: string): boolean {
  return out !== STANDARD_OUTPUT && !/\.csv$/i.test(out);
}

export function writeResults(
  cli: Cli,
  sweep: SavedSweep,
  variants: readonly number[],
  out: string,
  shard?: Shard,
): Promise<void> {
  if (namesSweepFile(out)) return writeShard(sweep, variants, out, shard);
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
  { only, rows, out, ...choice }: TableOptions & { only?: readonly number[]; out?: string } = {},
): number {
  const { axes } = sweep.plan;
  const runs = sweep.rows(only, figuresNeeded(choice));
  const grouping = rows ?? usualGrouping(axes);
  const table = tabulate(axes, runs, grouping, choice);
  function* summaries(): Generator<object> {
    for (const [variant, result] of sweep.results(table.runs.map((run) => run.variant))) {
      const summary = 'steps' in result ? judged(result, { strict: true }) : { ...result, passed: false };
      yield { id: null, ...summary, variant, varied: variantAt(axes, variant) };
    }
  }
  const failures = runs.filter(({ failed }) => failed);
  cli.warn(remarksOn(axes, runs).map((message) => ({ message })));
  if (out === STANDARD_OUTPUT) return failures.length;
  cli.printEach(summaries(), () => {
    const { id, name, done, total } = sweep.info();
    const extent = done < total ? `${whole(done)} of ${plural(total, 'run')}` : plural(total, 'run');
    const unexplained = failures.length - EXPLAINED;
    return [
      `${name}  (sweep ${id}, ${extent}${grouping === 'runs' ? '' : `; ${GROUPINGS[grouping].toLowerCase()}`})`,
      toMarkdown(tableText(table)),
      table.runs.length < runs.length && `The filter leaves out ${plural(runs.length - table.runs.length, 'run')}.`,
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
