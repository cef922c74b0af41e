import type { Command } from 'commander';
import { importBundle } from '../../host/export/bundle-reader.ts';
import { importShard, isShardFile } from '../../host/studies/sweep/shard-file.ts';
import type { Cli } from '../cli.ts';
import { runReport } from '../report.ts';
import { printSweep } from '../sweep-report.ts';

export function define(command: Command, cli: Cli): void {
  command.argument('<file>', 'a bundle, or the results of a sweep').action(async (file: string) => {
    if (isShardFile(file))
      return void printSweep(
        cli,
        importShard(() => cli.store(), file),
      );
    const id = await importBundle(file, () => cli.store(), cli.progress('Importing'));
    const info = cli.store().run(id).info();
    cli.print({ id, ...info.summary }, () => runReport(info.summary, info));
  });
}
