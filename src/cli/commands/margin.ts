import type { Command } from 'commander';
import { parseInterval } from '../../core/analysis/sweep-plan.ts';
import { InputError } from '../../core/errors.ts';
import { loadScenarioFile } from '../../host/scenario/load.ts';
import { findMargin } from '../../host/studies/sweep/margin.ts';
import { amountUpTo } from '../arguments.ts';
import { Exit, type Cli } from '../cli.ts';

export function define(command: Command, cli: Cli): void {
  command
    .argument('<scenario>', 'a scenario file')
    .requiredOption('--vary <key=low..high>', 'the --set key to bisect, and its range', onlyOne)
    .option(
      '--resolution <gap>',
      'how close the two answers must be (default: 1% of the range or less)',
      amountUpTo(Infinity),
    )
    .addHelpText(
      'after',
      '\nA run fails if it breaks "expect", or without one if it times out. If both ends fail, it exits with 1.',
    )
    .action(async (file: string, { vary, resolution }: { vary: string; resolution?: number }) => {
      const interval = parseInterval(vary);
      const { warnings, ...base } = await loadScenarioFile(file, cli.settings);
      cli.loaded({ setup: base.setup, warnings });
      const margin = await findMargin({ base, ...interval, resolution }, cli.progress('Bisecting'));
      if (!margin) return void (cli.exitCode = Exit.interrupted);
      const { key, passesAt, failsAt, text } = margin;
      cli.print({ key, passesAt, failsAt }, () => text);
      if (cli.json && (passesAt === null || failsAt === null)) cli.note(text);
      cli.exitCode = passesAt === null ? Exit.checkFailed : Exit.fine;
    });
}

function onlyOne(text: string, earlier?: string): string {
  if (earlier !== undefined)
    throw new InputError('A margin is of one key. Fix the others with --set, or use "furrow sweep".');
  return text;
}
