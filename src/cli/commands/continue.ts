import type { Command } from 'commander';
import { prepareContinue } from '../../host/run/prepare.ts';
import { runToEnd } from '../../host/run/run.ts';
import { RUN_ARGUMENT } from '../arguments.ts';
import type { Cli } from '../cli.ts';
import { printRun } from '../report.ts';

export function define(command: Command, cli: Cli): void {
  command.argument('<id>', RUN_ARGUMENT).action(async (id: string) => {
    const progress = cli.progress('Running');
    printRun(cli, await runToEnd(prepareContinue(cli.store(), id), progress));
  });
}
