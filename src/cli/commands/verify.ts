import type { Command } from 'commander';
import { MODEL_VERSION } from '../../core/run/setup.ts';
import { verifyRun } from '../../host/run/verify.ts';
import { RUN_ARGUMENT } from '../arguments.ts';
import { Exit, type Cli } from '../cli.ts';
import { plural } from '../format.ts';

export function define(command: Command, cli: Cli): void {
  command.argument('<id>', RUN_ARGUMENT).action(async (id: string) => {
    const run = cli.store().run(id);
    const { summary, runtime } = run.info();
    const result = await verifyRun(run, cli.progress('Verifying'));
    const difference = result.firstDivergence;
    cli.print(result, () =>
      difference
        ? `Run #${run.number} does not replay: ${difference.channel} first differs at step ${difference.step}.\n` +
          `It was made by model version ${summary.modelVersion} on ${runtime}. This is model version ${MODEL_VERSION}.`
        : `Replay verified: run #${run.number} gives the same result at each of its ${plural(summary.steps, 'step')}.`,
    );
    if (!result.verified) cli.exitCode = Exit.checkFailed;
  });
}
