import type { Command } from 'commander';
import { parseInterval, parseSeeds } from '../../core/analysis/sweep-plan.ts';
import { InputError } from '../../core/errors.ts';
import { loadScenarioFile } from '../../host/scenario/load.ts';
import { findMargin } from '../../host/studies/sweep/margin.ts';
import { amountUpTo } from '../arguments.ts';
import { Exit, type Cli } from '../cli.ts';

interface Options {
  readonly vary: string;
  readonly resolution?: number;
  readonly criterion?: string;
  readonly seeds?: number;
}

export function define(command: Command, cli: Cli): void {
  command
    .argument('<scenario>', 'a scenario file')
    .requiredOption('--vary <key=low..high>', 'the --set key to bisect, and its range', onlyOne)
    .option(
      '--resolution <gap>',
      'how close the two answers must be (default: 1% of the range or less)',
      amountUpTo(Infinity),
    )
    .option('--criterion <rule>', 'expect, timeouts, or bounds such as "stop.distanceM<=9, vehicle.xM>=50"')
    .option('--seeds <n>', "a value passes only if it does with n seeds, from the scenario's own up", parseSeeds)
    .addHelpText(
      'after',
      '\nBy default a run fails if it breaks "expect", or without one if it times out. If every value fails, it exits with 1.',
    )
    .action(async (file: string, { vary, ...choices }: Options) => {
      const interval = parseInterval(vary);
      const { warnings, ...base } = await loadScenarioFile(file, cli.settings);
      cli.loaded({ setup: base.setup, warnings });
      const margin = await findMargin({ base, ...interval, ...choices }, cli.progress('Bisecting'));
      if (!margin) return void (cli.exitCode = Exit.interrupted);
      const { key, passesAt, failsAt, flips, criterion, text } = margin;
      cli.print({ key, passesAt, failsAt, flips, criterion }, () => `${text}\n${criterion}`);
      if (cli.json && (passesAt === null || failsAt === null || flips > 1)) cli.note(text);
      cli.exitCode = passesAt === null ? Exit.checkFailed : Exit.fine;
    });
}

function onlyOne(text: string, earlier?: string): string {
  if (earlier !== undefined)
    throw new InputError('A margin is of one key. Fix the others with --set, or use "furrow sweep".');
  return text;
}
