import type { Command } from 'commander';
import { scenarioAt } from '../../core/run/branch.ts';
import { noEffectWarnings, unknownParams } from '../../core/scenario/no-effect.ts';
import { sourceOf } from '../../core/scenario/traits.ts';
import { prepareBranch } from '../../host/run/prepare.ts';
import { runToEnd } from '../../host/run/run.ts';
import { parseWhole, RUN_ARGUMENT } from '../arguments.ts';
import type { Cli } from '../cli.ts';
import { printRun } from '../report.ts';

export function define(command: Command, cli: Cli): void {
  command
    .argument('<id>', RUN_ARGUMENT)
    .requiredOption('--step <n>', 'the steps to keep; --set applies from the next', parseWhole)
    .option('--same-arrivals', 'replay the recorded commands, instead of letting the controller react', false)
    .action(async (runId: string, options: { step: number; sameArrivals: boolean }) => {
      if (!options.sameArrivals && sourceOf(cli.store().run(runId).scenario()).live) {
        cli.note('No controller can react in a branch of a live run, so its recorded commands are replayed.');
      }
      const progress = cli.progress('Running');
      const prepared = prepareBranch(cli.store(), { runId, ...options, settings: cli.settings });
      const { setup, inputs } = prepared.start;
      const keys = Object.keys(cli.settings);
      cli.warn(noEffectWarnings(scenarioAt(setup, inputs, options.step), keys));
      cli.warn(unknownParams(scenarioAt(setup, cli.store().run(runId).inputs(), options.step), keys));
      printRun(cli, await runToEnd(prepared, progress));
    });
}
