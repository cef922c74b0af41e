import { extname } from 'node:path';
import { Option, type Command } from 'commander';
import { InputError } from '../../core/errors.ts';
import { exportRun } from '../../host/export/export.ts';
import {
  BAG_WARNING,
  CSV_TABLES,
  type CsvTable,
  EXPORT_EXTENSIONS,
  EXPORT_FORMATS,
  type ExportFormat,
} from '../../protocol/library.ts';
import { parseWhole, RUN_ARGUMENT } from '../arguments.ts';
import { STANDARD_OUTPUT, type Cli } from '../cli.ts';

interface Options {
  out: string;
  format?: ExportFormat;
  table?: CsvTable;
  from?: number;
  to?: number;
  channels?: string[];
  namespace?: string;
}

export function define(command: Command, cli: Cli): void {
  command
    .argument('<id>', RUN_ARGUMENT)
    .requiredOption('--out <file>', 'the file to write, or - for standard output')
    .addOption(new Option('--format <format>', "by default, that of the file's extension").choices(EXPORT_FORMATS))
    .addOption(new Option('--table <rows>', 'for CSV, what a row is (default: steps)').choices(CSV_TABLES))
    .option('--from <step>', 'for CSV, the first step', parseWhole)
    .option('--to <step>', 'for CSV, the last step', parseWhole)
    .option('--channels <a,b>', 'for CSV, the channels; * is a wildcard, as in "wheel.*.slip"', (text) =>
      text.split(',').map((key) => key.trim()),
    )
    .option('--namespace <name>', "for MCAP, in place of the real vehicle's /vehicle, such as /sim")
    .action(
      async (
        id: string,
        { out: path, format = formatOf(path), table, from, to, channels: keys, namespace }: Options,
      ) => {
        const run = cli.store().run(id);
        const request = { format, table, from, to, keys, namespace };
        await cli.output(path, (file) => exportRun(run, { ...request, path: file }, cli.progress('Exporting')));
        if (format === 'mcap' && /^\/?vehicle\/?$/.test(namespace ?? 'vehicle')) {
          cli.note(`Warning: ${BAG_WARNING} Add --namespace /sim to keep it off those topics.`);
        }
        if (path === STANDARD_OUTPUT || path === '/dev/stdout') return;
        cli.print({ id: run.id, format, file: path }, () => `Wrote run #${run.number} to ${path}.`);
      },
    );
}

function formatOf(path: string): ExportFormat {
  if (path === STANDARD_OUTPUT) return 'csv';
  const format = EXPORT_FORMATS.find((name) => `.${EXPORT_EXTENSIONS[name]}` === extname(path).toLowerCase());
  if (format) return format;
  throw new InputError(`The name ${path} does not tell the format. Add --format ${EXPORT_FORMATS.join('|')}.`);
}
