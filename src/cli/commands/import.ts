import type { Command } from 'commander';
import { importBundle } from '../../host/export/bundle-reader.ts';
import type { Cli } from '../cli.ts';
import { runReport } from '../report.ts';

export function define(command: Command, cli: Cli): void {
  command.argument('<file>', 'a bundle').action(async (file: string) => {
    const id = await importBundle(file, () => cli.store(), cli.progress('Importing'));
    const info = cli.store().run(id).info();
    cli.print({ id, ...info.summary }, () => runReport(info.summary, info));
  });
}
