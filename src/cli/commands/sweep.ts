import type { Command } from 'commander';
import {
  MAX_VARIANTS,
  parseAxis,
  parseSeeds,
  parseShard,
  variantsOf,
  WHOLE,
  type Axis,
  type Shard,
} from '../../core/analysis/sweep-plan.ts';
import type { Grouping } from '../../core/analysis/sweep-table.ts';
import { loadScenarioFile } from '../../host/scenario/load.ts';
import { runVariants } from '../../host/studies/sweep/pool.ts';
import { saveSweep } from '../../host/studies/sweep/saved-sweeps.ts';
import { idleAxes, planSweep, type Loader } from '../../host/studies/sweep/sweep.ts';
import { parseWorkers } from '../arguments.ts';
import { Exit, type Cli } from '../cli.ts';
import { plural, whole } from '../format.ts';
import { junitOption, writeJunit } from '../junit.ts';
import { outOption, printSweep, rowsOption, suitesOf, writeResults } from '../sweep-report.ts';

interface Options {
  readonly vary?: readonly Axis[];
  readonly seeds?: number;
  readonly workers?: number;
  readonly shard?: Shard;
  readonly out?: string;
  readonly junit?: string;
  readonly fresh?: boolean;
  readonly rows?: Grouping;
}

export function define(command: Command, cli: Cli): void {
  command
    .argument('<scenario>', 'a scenario file')
    .option(
      '--vary <key=values>',
      'a --set key over a,b,c or LOW..HIGH:STEP; it repeats',
      (text, axes: Axis[] = []) => [...axes, parseAxis(text)],
    )
    .option('--seeds <n>', "run each variant with n seeds, from the scenario's own up", parseSeeds)
    .option('--workers <n>', 'threads to use (default: one for each processor)', parseWorkers)
    .option('--shard <i/n>', 'run only part i of n, counting from 1', parseShard)
    .addOption(outOption())
    .addOption(junitOption())
    .option('--fresh', 'start again, instead of resuming an unfinished sweep')
    .addOption(rowsOption())
    .addHelpText('after', `\nA sweep holds at most ${whole(MAX_VARIANTS)} runs. It exits with 1 if any of them fails.`)
    .action((file: string, options: Options) => run(cli, file, options));
}

async function run(
  cli: Cli,
  file: string,
  { vary = [], seeds, workers, shard = WHOLE, out, junit, fresh, rows }: Options,
): Promise<void> {
  const load: Loader = async (settings) => {
    const loaded = await loadScenarioFile(file, { ...cli.settings, ...settings });
    cli.loaded(loaded);
    return loaded;
  };
  const plan = await planSweep(load, vary, seeds);
  cli.warn(idleAxes(plan));
  const sweep = saveSweep(cli.store(), plan);
  const variants = variantsOf(plan.axes, shard);
  sweep.reopen(variants, { fresh });
  const left = (): number => sweep.missing(variants).length;
  if (left() < variants.length) cli.note(`Resuming sweep ${sweep.id}, with ${plural(left(), 'run')} to go.`);

  await runVariants(sweep, variants, { ...cli.progress('Sweeping'), workers });
  const failed = printSweep(cli, sweep, { only: variants, rows, out });
  await writeJunit(junit, () => suitesOf(sweep, variants));
  if (out !== undefined) await writeResults(cli, sweep, variants, out);
  else if (shard.count > 1) cli.note(`To merge this shard elsewhere: furrow sweeps ${sweep.id} --out FILE`);
  if (left() > 0) cli.note(`Stopped with ${plural(left(), 'run')} to go. The same command resumes it.`);
  cli.exitCode = left() > 0 ? Exit.interrupted : failed > 0 ? Exit.checkFailed : Exit.fine;
}
