/** What `compare` and `baselines` share: the tolerance options, and a verdict in words. */
import type { Command } from 'commander';
import type { Comparison } from '../core/analysis/compare.ts';
import { MAX_TIME_TOLERANCE_S, withTolerance, type Tolerances } from '../core/analysis/tolerance.ts';
import { readTolerances, savedTolerances, saveTolerances } from '../host/studies/compare/tolerances.ts';
import { amountUpTo } from './arguments.ts';
import type { Cli } from './cli.ts';
import { whole } from './format.ts';

export interface ToleranceOptions {
  readonly absolute?: number;
  readonly relative?: number;
  readonly time?: number;
  readonly tolerances?: string;
  readonly saveTolerances?: boolean;
}

export function addToleranceOptions(command: Command): Command {
  return command
    .option('--absolute <amount>', "allow this difference, in each channel's own unit", amountUpTo(Infinity))
    .option('--relative <share>', "allow this share of the baseline's value: 0.01 is 1%", amountUpTo(Infinity))
    .option('--time <seconds>', 'allow values to come this much earlier or later', amountUpTo(MAX_TIME_TOLERANCE_S))
    .option('--tolerances <file>', 'a JSON file of tolerances by channel, in place of the saved ones')
    .option('--save-tolerances', 'keep these tolerances, for later commands and the window');
}

export function tolerancesFrom(cli: Cli, options: ToleranceOptions): Tolerances {
  const base =
    options.tolerances === undefined ? savedTolerances(cli.store()) : readTolerances(options.tolerances, cli.store());
  const { absolute = base['*']?.absolute, relative = base['*']?.relative, time = base['*']?.timeS } = options;
  const tolerances = withTolerance(base, '*', { absolute, relative, timeS: time });
  if (options.saveTolerances) saveTolerances(cli.store(), tolerances);
  return tolerances;
}

/** Where the runs part, and the notes. */
export function findings(found: Pick<Comparison, 'firstDivergence' | 'firstViolation' | 'notes'>): string[] {
  const { firstDivergence: differs, firstViolation: outside, notes } = found;
  return [
    ...(differs ? [`First differs at step ${whole(differs.step)}, in ${differs.channel}.`] : []),
    ...(outside && outside.step !== differs?.step
      ? [`First outside at step ${whole(outside.step)}, in ${outside.channel}.`]
      : []),
    ...notes,
  ];
}
