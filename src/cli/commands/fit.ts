import { writeFile } from 'node:fs/promises';
import type { Command } from 'commander';
import type { Fit } from '../../core/analysis/fit/fit.ts';
import { figure } from '../../core/numbers.ts';
import { fitRun } from '../../host/studies/fit/fit-run.ts';
import { writeWhole } from '../../host/write-whole.ts';
import { amountUpTo, RUN_ARGUMENT } from '../arguments.ts';
import { Exit, type Cli } from '../cli.ts';
import { table, wrap } from '../format.ts';

interface Options {
  readonly vary?: string[];
  readonly from?: number;
  readonly to?: number;
  readonly out?: string;
}

export function define(command: Command, cli: Cli): void {
  command
    .argument('<id>', RUN_ARGUMENT)
    .option(
      '--vary <key=low..high>',
      'a vehicle parameter to fit, or the set "steering" or "speed" (default: both sets)',
      (text, earlier: string[] = []) => [...earlier, text],
    )
    .option('--from <s>', 'leave out what came before this time', amountUpTo(Infinity))
    .option('--to <s>', 'leave out what came after this time', amountUpTo(Infinity))
    .option('--out <file>', 'write a polaris.json with the fitted values')
    .addHelpText('after', '\nGive what is known with --set, such as world.surface=gravel or vehicle.occupants=1.')
    .action(async (id: string, { vary = [], from: fromS, to: toS, out }: Options) => {
      const { 'vehicle.file': file, ...settings } = cli.settings;
      const request = { vary, settings, fromS, toS, vehiclePath: file === undefined ? undefined : String(file) };
      const fit = await fitRun(cli.store().run(id), request, cli.progress('Fitting'));
      if (!fit) return void (cli.exitCode = Exit.interrupted);
      if (out !== undefined) await writeWhole(out, (handle) => writeFile(handle, fit.file));
      const { parameters, heldOut, warnings, simulations } = fit;
      cli.print({ parameters, heldOut, warnings, simulations }, () => report(fit));
      cli.warn(warnings.map((message) => ({ message })));
    });
}

function report({ parameters, heldOut, simulations }: Fit): string {
  const values = Object.entries(parameters).map(([key, { before, value, low, high, unit, determined }]) => [
    key,
    figure(before),
    figure(value, unit),
    determined ? `${figure(low)} to ${figure(high)}` : 'not determined',
  ]);
  const errors = Object.entries(heldOut).map(([key, { before, after }]) => [
    key,
    figure(before, '', 3),
    figure(after, '', 3),
  ]);
  const notes = Object.entries(parameters).flatMap(([key, { note }]) => (note ? [wrap(`${key}: ${note}`, '')] : []));
  return [
    table([['Parameter', 'Before', 'Fitted', 'Interval'], ...values]),
    table([['RMS error, held out', 'Before', 'After'], ...errors]),
    [...notes, `It took ${simulations} simulations.`].join('\n'),
  ].join('\n\n');
}
