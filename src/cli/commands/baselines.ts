import type { Command } from 'commander';
import { isPass, VERDICTS } from '../../core/analysis/compare.ts';
import { acceptBaseline, checkBaselines } from '../../host/studies/compare/baselines.ts';
import { titleOf } from '../../host/studies/compare/tables.ts';
import type { BaselineCheck } from '../../protocol/compare.ts';
import { Exit, type Cli } from '../cli.ts';
import { plural } from '../format.ts';
import { junitOption, writeJunit, type Case, type Suite } from '../junit.ts';
import { addToleranceOptions, findings, tolerancesFrom, type ToleranceOptions } from '../verdicts.ts';

interface Options extends ToleranceOptions {
  readonly vehicle?: string;
  readonly accept?: boolean;
  readonly junit?: string;
}

export function define(command: Command, cli: Cli): void {
  addToleranceOptions(command)
    .argument('[id...]', 'the runs to check (default: every pinned run)')
    .option('--vehicle <file>', "a polaris.json to use in place of each run's own")
    .option('--accept', 'make each re-run that differs the new baseline, unless it fails or faults')
    .addOption(junitOption())
    .action(async (runIds: string[], options: Options) => {
      const request = { runIds, vehicleFile: options.vehicle, tolerances: tolerancesFrom(cli, options) };
      const checks = await checkBaselines(cli.store(), request, cli.progress('Re-running'));
      const isSound = ({ rerunId, passed }: BaselineCheck): boolean => rerunId !== null && passed !== false;
      const accepted = options.accept && !cli.interrupted ? checks.filter(isSound) : [];
      for (const { baseline, rerunId } of accepted) acceptBaseline(cli.store(), baseline.id, rerunId!);
      const matches = (check: BaselineCheck): boolean => isPass(check.verdict) || accepted.includes(check);
      const failed = checks.filter((check) => !matches(check) || check.passed === false).length;
      const total = `${plural(checks.length, 'baseline')}, ${failed} failed${options.accept ? `, ${accepted.length} accepted` : ''}.`;
      cli.print(checks, () => [...checks.map(report), total].join('\n'));
      await writeJunit(options.junit, () => checks.map((check) => suiteOf(check, matches(check))));
      cli.exitCode = cli.interrupted ? Exit.interrupted : failed > 0 ? Exit.checkFailed : Exit.fine;
    });
}

function suiteOf(check: BaselineCheck, matches: boolean): Suite {
  const { baseline, passed, failures } = check;
  const cases: Case[] = [
    { name: 'matches its baseline', ...(!matches && { outcome: 'failure', message: report(check) }) },
    {
      name: 'passes',
      ...(!passed && { outcome: passed === null ? 'skipped' : 'failure', message: failures.join(' ') }),
    },
  ];
  return { name: titleOf(baseline), cases };
}

function report(check: BaselineCheck): string {
  const { baseline, verdict, changes, rerunId } = check;
  const details = [
    ...check.failures.map((failure) => `FAILED  ${failure}`),
    ...findings(check),
    ...(changes.length > 0 ? [`Changed: ${changes.map(({ key }) => key).join(', ')}.`] : []),
    ...(rerunId ? [`See more with: furrow compare ${baseline.id} ${rerunId}`] : []),
  ];
  return [`${titleOf(baseline)}: ${VERDICTS[verdict].toLowerCase()}.`, ...details].join('\n  ');
}
