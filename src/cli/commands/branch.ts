import type { Command } from 'commander';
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
      const progress = cli.progress('Running');
      printRun(
        cli,
        await runToEnd(prepareBranch(cli.store(), { runId, ...options, settings: cli.settings }), progress),
      );
    });
}
