import type { Command } from 'commander';
import { prepareReplay } from '../../host/measured/replay.ts';
import { runToEnd } from '../../host/run/run.ts';
import { amountUpTo, RUN_ARGUMENT } from '../arguments.ts';
import type { Cli } from '../cli.ts';
import { printRun } from '../report.ts';

export function define(command: Command, cli: Cli): void {
  command
    .argument('<id>', RUN_ARGUMENT)
    .option('--from <s>', 'start from the state that was logged at this time', amountUpTo(Infinity))
    .option('--to <s>', 'end at this time', amountUpTo(Infinity))
    .addHelpText('after', '\nGive what is known with --set, such as world.surface=gravel or vehicle.file=fitted.json.')
    .action(async (runId: string, times: { from?: number; to?: number }) => {
      const store = cli.store();
      const { stepHz } = store.run(runId).outline().summary;
      const [from, to] = [times.from, times.to].map((timeS) => timeS && Math.round(timeS * stepHz));
      const { 'vehicle.file': file, ...settings } = cli.settings;
      const vehiclePath = file === undefined ? undefined : String(file);
      const prepared = await prepareReplay(store, { runId, from, to, settings, vehiclePath });
      cli.warn(prepared.warnings);
      await runToEnd(prepared, cli.progress('Replaying'));
      const [measured, replayed] = [store.run(prepared.measuredId), store.run(prepared.writer.id)];
      printRun(cli, replayed.summary());
      cli.note(`"furrow compare ${measured.number} ${replayed.number}" sets it against the log.`);
    });
}
