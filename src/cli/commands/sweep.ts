import { Option, type Command } from 'commander';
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
import { InputError } from '../../core/errors.ts';
import { loadScenarioFile } from '../../host/scenario/load.ts';
import { mergeShards } from '../../host/studies/sweep/merge.ts';
import { runVariants } from '../../host/studies/sweep/pool.ts';
import { saveSweep, type SavedSweep } from '../../host/studies/sweep/saved-sweeps.ts';
import { checkShardFits } from '../../host/studies/sweep/shard-file.ts';
import { idleAxes, planSweep, type Loader } from '../../host/studies/sweep/sweep.ts';
import { parseWorkers } from '../arguments.ts';
import { Exit, type Cli } from '../cli.ts';
import { plural, whole } from '../format.ts';
import { junitOption, writeJunit } from '../junit.ts';
import {
  addTableOptions,
  namesSweepFile,
  outOption,
  printSweep,
  suitesOf,
  writeResults,
  type TableOptions,
} from '../sweep-report.ts';

interface Options extends TableOptions {
  readonly vary?: readonly Axis[];
  readonly seeds?: number;
  readonly workers?: number;
  readonly shard?: Shard;
  readonly out?: string;
  readonly junit?: string;
  readonly fresh?: boolean;
  readonly name?: string;
  readonly merge?: readonly string[];
}

export function define(command: Command, cli: Cli): void {
  const merge = new Option('--merge <files...>', 'run nothing, and join the files that the shards wrote with --out');
  addTableOptions(command)
    .argument('<scenario>', 'a scenario file')
    .option(
      '--vary <key=values>',
      'a --set key over a,b,c or LOW..HIGH:STEP; it repeats',
      (text, axes: Axis[] = []) => [...axes, parseAxis(text)],
    )
    .option('--seeds <n>', "run each variant with n seeds, from the scenario's own up", parseSeeds)
    .option('--workers <n>', 'threads to use (default: one for each processor)', parseWorkers)
    .option('--shard <i/n>', 'run only part i of n, counting from 1', parseShard)
    .addOption(merge.conflicts(['shard', 'fresh']))
    .option('--name <text>', "what to call it (default: the scenario's name)")
    .addOption(outOption())
    .addOption(junitOption())
    .option('--fresh', 'run every variant again, instead of resuming an unfinished sweep')
    .addHelpText('after', `\nA sweep holds at most ${whole(MAX_VARIANTS)} runs. It exits with 1 if any of them fails.`)
    .action((file: string, options: Options) => run(cli, file, options));
}

async function run(cli: Cli, file: string, options: Options): Promise<void> {
  const load: Loader = async (settings) => {
    const loaded = await loadScenarioFile(file, { ...cli.settings, ...settings });
    cli.loaded(loaded);
    return loaded;
  };
  const plan = await planSweep(load, options.vary ?? [], options.seeds);
  if (options.out !== undefined && namesSweepFile(options.out)) checkShardFits(plan, options.out);
  cli.warn(idleAxes(plan));
  const sweep = saveSweep(cli.store(), plan);
  if (options.name !== undefined) sweep.rename(options.name);
  if (!options.merge) return runShard(cli, sweep, options);

  const { variants, problems } = mergeShards(cli.store(), plan, options.merge);
  // A part of the results must not be taken for the whole, so it gets no table and no file.
  if (problems.length > 0) throw new InputError([...problems]);
  cli.exitCode = (await report(cli, sweep, variants, options)) > 0 ? Exit.checkFailed : Exit.fine;
}

async function runShard(cli: Cli, sweep: SavedSweep, options: Options): Promise<void> {
  const { workers, shard = WHOLE, out, fresh } = options;
  const variants = variantsOf(sweep.plan.axes, shard);
  const missing = sweep.missing(variants).length;
  // Whoever asks for a finished sweep wants to see it run on the present build.
  const again = fresh || missing === 0;
  if (!again && missing < variants.length)
    cli.note(`Resuming sweep ${sweep.id}, with ${plural(missing, 'run')} to go.`);

  const { left, remark } = await runVariants(sweep, variants, { ...cli.progress('Sweeping'), workers, again });
  if (remark) cli.note(remark);
  const failed = await report(cli, sweep, variants, options);
  if (out === undefined && shard.count > 1)
    cli.note(`To merge this shard elsewhere: furrow sweeps ${sweep.id} --out FILE`);
  if (left > 0) {
    const rest =
      sweep.missing(variants).length < left ? 'Their earlier results are kept.' : 'The same command resumes it.';
    cli.note(`Stopped with ${plural(left, 'run')} to go. ${rest}`);
  }
  cli.exitCode = left > 0 ? Exit.interrupted : failed > 0 ? Exit.checkFailed : Exit.fine;
}

/** The files come first, so that a slip in a filter does not cost them. Returns how many variants failed. */
async function report(cli: Cli, sweep: SavedSweep, variants: readonly number[], options: Options): Promise<number> {
  await writeJunit(options.junit, () => suitesOf(sweep, variants));
  if (options.out !== undefined) await writeResults(cli, sweep, variants, options.out, options.shard);
  return printSweep(cli, sweep, { ...options, only: variants });
}
