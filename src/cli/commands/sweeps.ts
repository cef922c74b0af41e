import type { Command } from 'commander';
import { variantsOf, WHOLE } from '../../core/analysis/sweep-plan.ts';
import { InputError } from '../../core/errors.ts';
import { openVariant } from '../../host/studies/sweep/open.ts';
import { runVariants } from '../../host/studies/sweep/pool.ts';
import { findSweep, listSweeps } from '../../host/studies/sweep/saved-sweeps.ts';
import { parseWhole } from '../arguments.ts';
import { Exit, type Cli } from '../cli.ts';
import { table, whole } from '../format.ts';
import { printRun } from '../report.ts';
import { junitOption, writeJunit } from '../junit.ts';
import { addTableOptions, outOption, printSweep, suitesOf, writeResults, type TableOptions } from '../sweep-report.ts';

interface Options extends TableOptions {
  readonly name?: string;
  readonly out?: string;
  readonly junit?: string;
  readonly save?: number;
  readonly resume?: boolean;
  readonly delete?: boolean;
}

export function define(command: Command, cli: Cli): void {
  addTableOptions(command)
    .argument('[id]', "a sweep's id, or the start of it")
    .option('--name <text>', 'rename it')
    .addOption(outOption())
    .addOption(junitOption())
    .option('--save <variant>', 'run one variant again and save it in full', parseWhole)
    .option('--resume', 'first run what is left of it, by the model that began it')
    .option('--delete', 'delete the sweep and its results')
    .action(async (id: string | undefined, options: Options) => {
      if (id !== undefined) return act(cli, id, options);
      if (Object.keys(options).length > 0) throw new InputError('Name a sweep. "furrow sweeps" lists them.');
      list(cli);
    });
}

function list(cli: Cli): void {
  const sweeps = listSweeps(cli.store());
  const rows = sweeps.map(({ id, done, total, createdAt, name, axes }) => [
    id,
    `${whole(done)} of ${whole(total)}`,
    createdAt.slice(0, 16).replace('T', ' '),
    name,
    axes.map(({ key }) => key).join(', '),
  ]);
  const none = 'There are no sweeps yet. "furrow sweep SCENARIO --vary KEY=a,b,c" makes one.';
  cli.print(sweeps, () =>
    rows.length > 0 ? table([['ID', 'RUNS', 'MADE (UTC)', 'NAME', 'VARIED'], ...rows], [1]) : none,
  );
}

async function act(cli: Cli, id: string, options: Options): Promise<void> {
  const sweep = findSweep(cli.store(), id);
  const variants = variantsOf(sweep.plan.axes, WHOLE);
  if (options.name !== undefined) sweep.rename(options.name);
  if (options.resume) await runVariants(sweep, variants, cli.progress('Sweeping'));
  if (options.out !== undefined) await writeResults(cli, sweep, variants, options.out);
  await writeJunit(options.junit, () => suitesOf(sweep));
  if (options.save !== undefined) {
    const { runId } = await openVariant(
      cli.store(),
      { sweepId: sweep.id, variant: options.save },
      cli.progress('Running'),
    );
    printRun(cli, cli.store().run(runId).summary());
  } else if (options.delete) {
    sweep.delete();
    cli.print({ deleted: [sweep.id] }, () => `Deleted sweep ${sweep.id}.`);
  } else {
    const failed = printSweep(cli, sweep, options);
    if (!options.resume) return;
    cli.exitCode = sweep.missing(variants).length > 0 ? Exit.interrupted : failed > 0 ? Exit.checkFailed : Exit.fine;
  }
}
