import { resolve } from 'node:path';
import type { Command } from 'commander';
import { salvageStore, type Salvaged } from '../../host/export/salvage.ts';
import { defaultStoreFile, settleStore } from '../../host/store/location.ts';
import { Exit, type Cli } from '../cli.ts';
import { plural, whole } from '../format.ts';

export function define(command: Command, cli: Cli): void {
  command.requiredOption('--out <file>', 'the new store').action(async ({ out }: { out: string }) => {
    const from = settleStore(resolve(cli.storeFile ?? defaultStoreFile()));
    const { runs, damagedTables } = await salvageStore(from, out, cli.progress('Salvaging'));
    const harmed = runs.filter(({ outcome }) => outcome !== 'whole');
    cli.print({ file: out, runs, damagedTables }, () =>
      [
        `Copied ${plural(runs.length - harmed.length, 'run')} whole to ${out}.`,
        ...harmed.map(describe),
        ...(damagedTables.length > 0 ? [`Some rows could not be read in: ${damagedTables.join(', ')}.`] : []),
        `${from} is unchanged. Use the new store with --store, or close Furrow and put it in the old one's place.`,
      ].join('\n'),
    );
    if (harmed.length > 0) cli.exitCode = Exit.checkFailed;
  });
}

function describe({ number, outcome, lastStep }: Salvaged): string {
  if (outcome === 'lost') return `Run #${number} is lost: what it was made from is damaged, or it no longer replays.`;
  const kept = lastStep < 0 ? 'its inputs' : `its steps up to ${whole(lastStep)}`;
  if (outcome === 'relisted') return `Run #${number} has ${kept}, but lost its id and labels.`;
  return `Run #${number} has ${kept}. Unless it was live, "furrow continue ${number}" simulates the rest again.`;
}
