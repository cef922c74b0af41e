import { Option, type Command } from 'commander';
import { InputError } from '../../core/errors.ts';
import type { LogOptions } from '../../core/scenario/outside.ts';
import { importBundle, receiveBundle } from '../../host/export/bundle-reader.ts';
import { kindOfContents, kindOfFile } from '../../host/file-kind.ts';
import { bagFolderOf } from '../../host/logs/bag-folder.ts';
import { importShard, isShardFile } from '../../host/studies/sweep/shard-file.ts';
import type { Cli } from '../cli.ts';
import { table } from '../format.ts';
import { withCsvOptions } from '../log-options.ts';
import { runReport } from '../report.ts';
import { printSweep } from '../sweep-report.ts';

interface Flags extends LogOptions {
  readonly copy?: boolean;
  readonly map?: string[];
}

export function define(command: Command, cli: Cli): void {
  withCsvOptions(command)
    .argument('<file>', 'a bag or a CSV log, a bundle, or the results of a sweep')
    .option('--copy', "add a bundle's run even if the store has it already")
    .option(
      '--map <channel=source>',
      "for a log: a column, a topic's field or an expression to take for a channel, or a field alone to add as a signal",
      (text, earlier: string[] = []) => [...earlier, text],
    )
    .option('--namespace <name>', 'for a log of several vehicles: which one, such as /vehicle')
    .addOption(
      new Option('--steering-unit <unit>', 'for CSV: the unit of steering that names none').choices(['deg', 'rad']),
    )
    .addOption(
      new Option('--pedal-unit <unit>', 'for CSV: the unit of pedals that name none').choices(['percent', 'fraction']),
    )
    .action(async (file: string, { copy, ...flags }: Flags) => {
      if (isLog(file)) return addLog(cli, file, flags);
      if (Object.keys({ ...flags, ...cli.settings }).length > 0)
        throw new InputError([{ file, message: 'This is not a log, so the only option that applies is --copy.' }]);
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

/** A bundle or a sweep file is known by its contents, whatever it is named. A table of positions with no times is refused as a log. */
function isLog(path: string): boolean {
  if (bagFolderOf(path) !== undefined) return true;
  return ['log', 'field'].includes(kindOfFile(path)) && kindOfContents(path) !== 'bundle' && !isShardFile(path);
}

async function addLog(cli: Cli, path: string, { map, ...options }: Flags): Promise<void> {
  const { importLog } = await import('../../host/measured/import.ts');
  const request = { path, options, map, settings: cli.settings };
  const imported = await importLog(cli.store(), request, cli.progress('Importing'));
  const { runId, mapping, sources, warnings } = imported;
  cli.warn(warnings);
  if (!map && Object.keys(mapping).length > 0)
    cli.note("The mapping that was last given for these headings is used. --map '' forgets it.");
  const info = cli.store().run(runId).info();
  const signals = Object.entries(sources).filter(([key, source]) => !source.startsWith(key));
  const uses = imported.table?.columns.map(({ heading, use }) => [heading, use]) ?? [];
  cli.print({ id: runId, ...info.summary, signals: sources, table: imported.table }, () =>
    [
      runReport(info.summary, info),
      uses.length > 0 && table([['Column', 'Read as'], ...uses]),
      signals.length > 0 && table([['Signal', 'From'], ...signals]),
    ]
      .filter(Boolean)
      .join('\n\n')
      .trim(),
  );
}
