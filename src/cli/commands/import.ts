import type { Command } from 'commander';
import { importBundle, receiveBundle } from '../../host/export/bundle-reader.ts';
import { importShard, isShardFile } from '../../host/studies/sweep/shard-file.ts';
import type { Cli } from '../cli.ts';
import { runReport } from '../report.ts';
import { printSweep } from '../sweep-report.ts';

export function define(command: Command, cli: Cli): void {
  command
    .argument('<file>', 'a bundle, or the results of a sweep')
    .option('--copy', "add a bundle's run even if the store has it already")
    .action(async (file: string, { copy }: { copy?: boolean }) => {
      if (isShardFile(file))
        return void printSweep(
          cli,
          importShard(() => cli.store(), file),
        );
      const from = [file, () => cli.store(), cli.progress('Importing')] as const;
      const { id, remark } = copy ? { id: await importBundle(...from), remark: null } : await receiveBundle(...from);
      if (remark) cli.note(remark);
      const info = cli.store().run(id).info();
      cli.print({ id, ...info.summary }, () => runReport(info.summary, info));
    });
}
