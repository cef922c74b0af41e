import type { Command } from 'commander';
import { policyTable } from '../../core/analysis/policies.ts';
import { tryPolicies } from '../../host/studies/compare/what-if.ts';
import { RUN_ARGUMENT } from '../arguments.ts';
import { Exit, type Cli } from '../cli.ts';
import { table } from '../format.ts';

export function define(command: Command, cli: Cli): void {
  command.argument('<id>', RUN_ARGUMENT).action(async (runId: string) => {
    const outcomes = await tryPolicies(cli.store(), { runId }, cli.progress('Replaying'));
    const saved = [
      'Saved as',
      ...outcomes.map(({ summary }) => (summary?.id ? `#${cli.store().run(summary.id).number}` : '–')),
    ];
    cli.print(outcomes, () => table([...policyTable(outcomes), saved], [1, 2, 3, 4]));
    for (const { delivery, error } of outcomes) if (error) cli.note(`${delivery} could not be tried. ${error}`);
    if (cli.interrupted) cli.exitCode = Exit.interrupted;
  });
}
